"""Runs a sweep on this machine's cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from pipeline.games.execution import Ending, play_run
from pipeline.results.identity import Run
from sim.program import die_with_parent

REFRESH_SECONDS = 0.2
RUNS_PER_WORKER = 8  # that the pool holds at a time

Show = Callable[[float], Any]

_shares: Any = None  # in a worker: how far each run of the sweep is


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(
    runs: Sequence[Run], command: str, cores: int, show: Show, **callbacks: Any
) -> Generator[Ending, None, None]:
    """Yield each run as it ends. `show` is told how many runs' worth is done. A lone run gets all cores as threads."""
    if len(runs) > 1:
        yield from _pooled(runs, command, cores, show)
        return
    try:
        play_run(runs[0], command, cores, progress=show, **callbacks)
    except Exception as error:
        yield runs[0], error
    else:
        yield runs[0], None


def _pooled(runs: Sequence[Run], command: str, cores: int, show: Show) -> Generator[Ending, None, None]:
    """Play the runs in a pool of processes, and yield each as it ends."""
    from pebble import ProcessPool  # unlike the standard pool, it outlives a killed worker

    workers = min(cores, len(runs))
    # A fork has the kernels already, and needs no `if __name__ == "__main__"` in a user's script.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    shares = context.RawArray("d", len(runs))
    waiting = list(enumerate(runs))[::-1]
    active: dict[Future[None], int] = {}
    pool = ProcessPool(workers, initializer=_start_worker, initargs=[shares], context=context)
    ended = 0
    try:
        while waiting or active:
            while waiting and len(active) < RUNS_PER_WORKER * workers:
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
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent()


def _work(index: int, run: Run, command: str, threads: int) -> None:
    def progress(share: float) -> None:
        _shares[index] = share

    play_run(run, command, threads, progress=progress)
