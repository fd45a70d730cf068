"""One run, from its settings to its folder."""

import contextlib
import shutil
import traceback
from collections.abc import Callable
from typing import Any

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from pipeline.games import Files, Worker, game_module
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.journal import Journal
from pipeline.users.process import Unplanned

Ending = tuple[Run, BaseException | None]  # with its error, if it failed


def play_run(run: Run, command: str, threads: int, **callbacks: Any) -> None:
    """`callbacks` are those of a `Worker`."""
    perform(run, command, lambda journal: game_module(run.config).play(run, Worker(journal, threads, **callbacks)))


def perform(run: Run, command: str, produce: Callable[[Journal], Files]) -> None:
    """Write the run's folder with what `produce` makes, unless another sweep has done so by now."""
    folder = run.folder
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if store.is_finished(folder):
            return
        versions = store.package_versions()
        record = store.RunRecord(
            store.FORMAT, "running", run.setup, run.config.seed, run.settings, run.sources, command, versions
        )
        store.write_record(folder, record)
        store.write_whole(folder / store.CONFIG, msgspec.yaml.encode(run.config))
        (folder / store.TRACEBACK).unlink(missing_ok=True)
        journal = Journal(folder / store.CHECKPOINT)
        try:
            checksums = {name: store.write_file(folder / name, content) for name, content in produce(journal).items()}
        except Unplanned:
            shutil.rmtree(folder)  # its identity is wrong, and the next plan gives it another
            raise
        except Exception:
            report = traceback.format_exc().encode()
            with contextlib.suppress(OSError):  # a full disk must not hide the first error
                store.write_whole(folder / store.TRACEBACK, report)
                store.write_record(folder, replace(record, status="failed"))
            raise
        store.write_record(folder, replace(record, status="finished", checksums=checksums))
        journal.discard()
