"""One run, from its settings to its folder."""

import traceback
from collections.abc import Callable

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from pipeline.games import Files, Worker, game_module
from pipeline.results import store
from pipeline.results.identity import Run


def play_run(run: Run, command: str, worker: Worker) -> None:
    perform(run, command, lambda: game_module(run.config).play(run, worker))


def perform(run: Run, command: str, produce: Callable[[], Files]) -> None:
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
        store.write_file(folder / store.RECORD, record)
        store.write_whole(folder / store.CONFIG, msgspec.yaml.encode(run.config))
        (folder / store.TRACEBACK).unlink(missing_ok=True)
        try:
            for name, content in produce().items():
                store.write_file(folder / name, content)
        except Exception:
            store.write_whole(folder / store.TRACEBACK, traceback.format_exc().encode())
            store.write_file(folder / store.RECORD, replace(record, status="failed"))
            raise
        store.write_file(folder / store.RECORD, replace(record, status="finished"))
