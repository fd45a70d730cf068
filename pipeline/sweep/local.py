"""Runs a sweep on this machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from tqdm import tqdm

from pipeline.games import Worker
from pipeline.results.identity import Run
from pipeline.sweep.job import play_run

BAR = "{desc} |{bar}| {percentage:3.0f}%  {elapsed} gone, {remaining} left"
REFRESH_SECONDS = 0.2

Ending = tuple[Run, BaseException | None]

_shares: Any = None  # in a worker: how far each run of the sweep is


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(runs: Sequence[Run], command: str, cores: int, watcher: Any = None) -> Iterator[Ending]:
    """Yield each run as it ends, with its error if it failed."""
    with tqdm(total=len(runs), bar_format=BAR, disable=None, leave=False, smoothing=0, miniters=0) as bar:

        def show(share: float) -> None:
            bar.update(share - bar.n)

        worker = Worker(cores, show, watcher) if watcher else Worker(cores, show)
        endings = _alone(runs[0], command, worker) if len(runs) == 1 else _pooled(runs, command, cores, show)
        bar.set_description_str(f"0/{len(runs)} runs")
        for count, ending in enumerate(endings, 1):
            bar.set_description_str(f"{count}/{len(runs)} runs", refresh=False)
            yield ending


def _alone(run: Run, command: str, worker: Worker) -> Iterator[Ending]:
    try:
        play_run(run, command, worker)
    except Exception as error:
        yield run, error
    else:
        yield run, None


def _pooled(runs: Sequence[Run], command: str, cores: int, show: Any) -> Iterator[Ending]:
    from pebble import ProcessPool  # unlike the standard pool, it outlives a killed worker

    workers = min(cores, len(runs))
    shares = multiprocessing.RawArray("d", len(runs))
    waiting = list(enumerate(runs))[::-1]
    active: dict[Future[None], int] = {}
    pool, ended = ProcessPool(workers, initializer=_start_worker, initargs=[shares]), 0
    try:
        while waiting or active:
            while waiting and len(active) < 8 * workers:
                index, run = waiting.pop()
                active[pool.schedule(_work, [index, run, command, cores // workers])] = index
            for future in wait(active, REFRESH_SECONDS, FIRST_COMPLETED).done:
                ended += 1
                yield runs[active.pop(future)], future.exception()
            show(ended + sum(shares[index] for index in active.values()))
    finally:
        pool.stop()
        pool.join()


def _start_worker(shares: Any) -> None:
    global _shares
    _shares = shares
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _work(index: int, run: Run, command: str, threads: int) -> None:
    play_run(run, command, Worker(threads, lambda share: _shares.__setitem__(index, share)))
