"""Reading a folder of runs."""

import math
import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.results import store
from pipeline.results.ranking import verdict
from pipeline.results.store import read_log
from pipeline.results.tables import EPISODES, GENERATIONS, MATCHES
from sim.errors import InputError
from sim.references import is_reference

CURVE_POINTS = 400  # of a run's generations that are kept in memory
_TEST_COLUMNS = ["score", "dot_score", "ceiling", "ticks", "first_death_tick", "end", "stacking", "board"]
_MEAN_COLUMNS = ["score", "dot_score", "ceiling"]
_MATCH_COLUMNS = ["pair", "side", "score", "result", "forfeit", "match_seed", "actions"]

Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class StoredRun:
    """A finished run, with the columns of its logs that the analysis needs."""

    folder: Path
    record: store.RunRecord
    tests: Columns  # of the test episodes, or of the matches. Unless it learns, `game` is a hash of how each went
    history: Columns  # of some of the generations, with `ticks` as a running total; empty if nothing evolved
    links: int = 0  # the champion's, if that is a network
    validation_ceilings: Sequence[int] = ()  # of the champion's episodes on the mazes that it was trained on
    validation_score: float = math.nan  # the mean over those
    has_network: bool = False  # a user's learner need not

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that could affect the run, by dotted key."""
        return self.record.settings

    @property
    def is_capture(self) -> bool:
        """Whether its game is capture the flag."""
        return self.settings["game"] == "capture"

    def path_of(self, role: str) -> str | None:
        """A user's agent or team as it was typed, with its folders."""
        if not is_reference(self.settings.get(role)):
            return None
        try:
            return str(msgspec.yaml.decode((self.folder / store.CONFIG).read_bytes())[role]["name"])
        except (OSError, msgspec.DecodeError, KeyError, TypeError):
            return None  # namesakes are then told apart by their digests


class Results:
    """The finished runs below a folder. Each frame has `run`, `setup`, `seed` and the settings as columns."""

    def __init__(self, stored: Sequence[StoredRun], left_out: dict[Path, str]) -> None:
        self.stored = list(stored)
        self.left_out = left_out  # the folders that do not count, each with the reason

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with its mean test results, and the `validation_score` of one that learns."""
        means = []
        for run in self.stored:
            row = {name: run.tests[name].mean() for name in _MEAN_COLUMNS if name in run.tests}
            if run.is_capture:
                row["wins"] = (run.tests["result"] == "win").mean()
            else:
                row["validation_score"] = run.validation_score
            means.append(row)
        return pd.concat([self._labels, pd.DataFrame(means)], axis=1)

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each logged episode of every phase. The `actions` stay in the files."""
        return self._tidy(store.EPISODES_FILE, EPISODES)

    @cached_property
    def generations(self) -> pd.DataFrame:
        """A row for each generation of each run that learns."""
        return self._tidy(store.GENERATIONS_FILE, GENERATIONS)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each match. Its `result` is the verdict for `team`: a loss, if both forfeit."""
        matches = self._tidy(store.MATCHES_FILE, MATCHES)
        return matches.assign(result=list(map(verdict, matches["result"], matches["forfeit"])))

    @cached_property
    def _labels(self) -> pd.DataFrame:
        rows = [
            {"run": str(run.folder), "setup": run.record.setup, "seed": run.record.seed}
            | {key: str(value) if isinstance(value, list) else value for key, value in run.settings.items()}
            for run in self.stored
        ]
        return pd.DataFrame(rows).convert_dtypes()

    def _tidy(self, name: str, schema: pa.Schema) -> pd.DataFrame:
        """One log of all runs as a frame, with each run's labels on its rows."""
        columns = [column for column in schema.names if column not in ("actions", "map")]
        empty = schema.empty_table().select(columns)
        tables = [read_log(run.folder / name, columns) if name in run.record.logs else empty for run in self.stored]
        log = pa.concat_tables(tables).to_pandas()
        labels = self._labels.drop(columns=[column for column in log if column in self._labels])
        labels = labels.astype(
            {column: "category" for column in labels if not pd.api.types.is_numeric_dtype(labels[column])}
        )
        owners = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        labels = labels.dropna(axis=1, how="all").iloc[owners].reset_index(drop=True)
        return pd.concat([labels.dropna(axis=1, how="all") if len(log) else labels, log], axis=1)


def load(folder: str | Path | Iterable[str | Path] = "outputs") -> Results:
    """Read every finished run in or below a folder, or any of a list of folders, such as `pipeline.run` returns."""
    folders = [Path(each).expanduser() for each in ([folder] if isinstance(folder, str | os.PathLike) else folder)]
    if missing := [each for each in folders if len(folders) > 1 and not each.is_dir()]:
        raise InputError(f"there is no folder {missing[0]}.")
    results = load_runs(dict.fromkeys(run for each in folders for run in _run_folders(each)))
    if not results.stored:
        where = folders[0] if len(folders) == 1 else Path("outputs")
        reasons = "".join(f"\n  {path}: {reason}" for path, reason in results.left_out.items())
        out = "" if where == Path("outputs") else f" {shlex.quote(f'out={where}')}"
        raise InputError(
            f"there are no finished runs in {where if len(folders) == 1 else 'these folders'}.{reasons}\n"
            f"To make some: python -m pipeline agent=neat ai=vector -m seed=0-9{out}"
        )
    return results


def load_runs(folders: Iterable[Path]) -> Results:
    """Read the runs in these folders. One that is unfinished, damaged or a copy is left out."""
    stored: dict[tuple[str, int], StoredRun] = {}
    left_out = {}
    for folder in folders:
        try:
            run = _read_run(folder)
        except InputError as error:
            left_out[folder] = str(error)
            continue
        first = stored.setdefault((run.record.setup, run.record.seed), run)
        if first is not run:
            left_out[folder] = f"it is the same run as {first.folder}"
    return Results(sorted(stored.values(), key=lambda run: run.record.seed), left_out)


def _run_folders(folder: Path) -> Iterator[Path]:
    for path, _, files in sorted(os.walk(folder)):
        if {store.RECORD, store.EPISODES_FILE, store.MATCHES_FILE} & set(files):
            yield Path(path)


def _read_run(folder: Path) -> StoredRun:
    record = store.read_record(folder)
    if record.status != "finished":
        raise InputError(f"it failed; see {store.TRACEBACK}" if record.status == "failed" else "it is not finished")
    store.check_files(folder, record)
    logs = record.logs
    if store.MATCHES_FILE in logs:
        return StoredRun(folder, record, _matches(read_log(folder / store.MATCHES_FILE, _MATCH_COLUMNS)), {})
    # The actions of a run that learns are most of its log, and its episodes are never counted one by one.
    columns = _TEST_COLUMNS if store.GENERATIONS_FILE in logs else [*_TEST_COLUMNS, "actions"]
    log = read_log(folder / store.EPISODES_FILE, ["phase", "generation", *columns])
    tests = _episodes(log.filter(pc.equal(log["phase"], "test")).select(columns))
    if store.GENERATIONS_FILE not in logs:
        return StoredRun(folder, record, tests, {})
    history = _columns(read_log(folder / store.GENERATIONS_FILE, GENERATIONS.names))
    history["ticks"] = history["ticks"].cumsum()
    count = len(history["ticks"])
    validation = _columns(log.filter(pc.equal(log["phase"], "validation")).select(["generation", "ceiling", "score"]))
    links = history["links"][validation["generation"][0]]
    has_network = not np.isnan(links)
    # Curves are steepest at the start, so that is where most of the points go.
    kept = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 2 * (count - 1)).round().astype(int))
    history = {name: column[kept] for name, column in history.items()}
    ceilings, score = validation["ceiling"].tolist(), float(validation["score"].mean())
    return StoredRun(folder, record, tests, history, int(links) if has_network else 0, ceilings, score, has_network)


def _episodes(log: pa.Table) -> Columns:
    """The columns of test episodes, with each one's share of the ceiling, and a hash in place of its actions."""
    tests = _columns(log)
    if "actions" in tests:
        deaths = tests["first_death_tick"].astype(float)  # as it is in any run with an episode that has none
        tests["game"] = _hashes(tests.pop("actions"), tests["score"], tests["end"], deaths)
    return tests | {"share": tests["dot_score"] / tests["ceiling"]}


def _matches(log: pa.Table) -> Columns:
    """The columns of matches, with a verdict for each side. A match's hash is the same whichever is called `team`."""
    tests = _columns(log)
    results = tests["result"]
    forfeits = tests["forfeit"]
    reds_lead = np.where(tests["side"] == "red", tests["score"], -tests["score"])
    game = _hashes(tests.pop("actions"), reds_lead, pd.notna(forfeits))
    return tests | {
        "game": game,
        "result": np.array([verdict(*match, "team") for match in zip(results, forfeits)]),
        "opponent_result": np.array([verdict(*match, "opponent") for match in zip(results, forfeits)]),
    }


def _hashes(*columns: np.ndarray) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns))), index=False).to_numpy()


def _columns(table: pa.Table) -> Columns:
    if not len(table):
        raise InputError("its log has no rows")
    return {name: table[name].to_numpy() for name in table.column_names}
