"""Reading a folder of runs."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.results import store
from pipeline.results.store import read_log
from pipeline.results.tables import EPISODES, GENERATIONS, Labels
from sim.errors import InputError


@dataclass(frozen=True, eq=False)
class StoredRun:
    folder: Path
    record: store.RunRecord
    tests: dict[str, np.ndarray]  # the test episodes' columns
    generations: pa.Table | None

    @property
    def settings(self) -> dict[str, Any]:
        return self.record.settings


class Results:
    """The finished runs below a folder. Each frame has `run`, `setup`, `seed` and the settings as columns."""

    def __init__(self, stored: Sequence[StoredRun], left_out: dict[Path, str]) -> None:
        self.stored = list(stored)
        self.left_out = left_out  # the folders that do not count, each with the reason

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with its mean test results."""
        means = [{name: run.tests[name].mean() for name in ("score", "dot_score", "ceiling")} for run in self.stored]
        return pd.concat([self._labels, pd.DataFrame(means)], axis=1)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each logged episode of every phase. The `actions` stay in the files."""
        columns = [name for name in EPISODES.names if name != "actions"]
        return self._tidy([read_log(run.folder / store.EPISODES_FILE, columns) for run in self.stored])

    @cached_property
    def generations(self) -> pd.DataFrame:
        return self._tidy([run.generations or GENERATIONS.empty_table() for run in self.stored])

    @cached_property
    def _labels(self) -> pd.DataFrame:
        rows = [
            {"run": str(run.folder), "setup": run.record.setup, "seed": run.record.seed}
            | {key: str(value) if isinstance(value, list) else value for key, value in run.settings.items()}
            for run in self.stored
        ]
        return pd.DataFrame(rows).convert_dtypes()

    def _tidy(self, tables: list[pa.Table]) -> pd.DataFrame:
        log = pa.concat_tables(tables).to_pandas()
        labels = self._labels.drop(columns=[name for name in log if name in self._labels])
        labels = labels.astype({name: "category" for name in labels if name != "seed"})
        owners = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        return pd.concat([labels.iloc[owners].reset_index(drop=True), log], axis=1)


def load(folder: str | Path = "outputs") -> Results:
    """Read every finished run in or below `folder`."""
    folder = Path(folder).expanduser()
    stored: dict[tuple[str, int], StoredRun] = {}
    left_out = {}
    for path in _run_folders(folder):
        try:
            run = _read_run(path)
        except InputError as error:
            left_out[path] = str(error)
            continue
        if (first := stored.setdefault((run.record.setup, run.record.seed), run)) is not run:
            left_out[path] = f"it is the same run as {first.folder}"
    if not stored:
        reasons = "".join(f"\n  {path}: {reason}" for path, reason in left_out.items())
        out = "" if folder == Path("outputs") else f" {shlex.quote(f'out={folder}')}"
        raise InputError(
            f"there are no finished runs in {folder}.{reasons}\n"
            f"To make some: python -m pipeline agent=neat ai=vector -m seed=0-9{out}"
        )
    return Results(sorted(stored.values(), key=lambda run: run.record.seed), left_out)


def _run_folders(folder: Path) -> Iterator[Path]:
    for path, _, files in sorted(os.walk(folder)):
        if {store.RECORD, store.EPISODES_FILE} & set(files):
            yield Path(path)


def _read_run(folder: Path) -> StoredRun:
    record = store.read_record(folder)
    if record.status != "finished":
        raise InputError(f"it failed; see {store.TRACEBACK}" if record.status == "failed" else "it is not finished")
    log = read_log(
        folder / store.EPISODES_FILE,
        [name for name in EPISODES.names if name not in (*Labels._fields, "actions")],
    )
    tests = log.filter(pc.equal(log["phase"], "test"))
    learns = "ai" in record.settings
    generations = read_log(folder / store.GENERATIONS_FILE, GENERATIONS.names) if learns else None
    return StoredRun(folder, record, {name: tests[name].to_numpy() for name in tests.column_names}, generations)
