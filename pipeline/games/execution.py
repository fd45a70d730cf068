"""One run, from its settings to its folder."""

import contextlib
import shutil
import traceback
from collections.abc import Callable
from typing import Any

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from pipeline.config.schema import as_plain_data
from pipeline.games import game_module
from pipeline.results import store
from pipeline.results.checkpoint import Checkpoint
from pipeline.results.identity import Run
from pipeline.results.worker import Files, Worker
from pipeline.users.process import Unplanned

Ending = tuple[Run, BaseException | None]  # with its error, if it failed


def play_run(run: Run, command: str, threads: int, **callbacks: Any) -> None:
    """Play a run and write its folder. `callbacks` are those of a `Worker`."""

    def produce(checkpoint: Checkpoint) -> Files:
        return game_module(run.config).play(run, Worker(checkpoint, threads, **callbacks))

    execute(run, command, produce)


def execute(run: Run, command: str, produce: Callable[[Checkpoint], Files]) -> None:
    """Write the run's folder with what `produce` makes, unless another sweep has done so by now."""
    folder = run.folder
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if store.is_finished(folder):
            return
        record = store.RunRecord(
            format=store.FORMAT,
            status="running",
            setup=run.setup,
            seed=run.config.seed,
            settings=run.settings,
            sources=run.sources,
            command=command,
            versions=store.package_versions(),
            logs=run.logs,
            unit=run.unit,
        )
        store.write_record(folder, record)
        store.write_whole(folder / store.CONFIG, msgspec.yaml.encode(as_plain_data(run.config)))
        (folder / store.TRACEBACK).unlink(missing_ok=True)
        checkpoint = Checkpoint(folder / store.CHECKPOINT)
        try:
            files = produce(checkpoint)
            checksums = {name: store.write_file(folder / name, content) for name, content in files.items()}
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
        checkpoint.discard()
