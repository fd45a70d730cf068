"""Runs grouped into set-ups, and named by the settings in which they differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.loading import StoredRun
from pipeline.config.aipac_names import translate
from pipeline.config.overrides import parse_seeds
from sim.errors import InputError, unknown

BARE_KEYS = ("agent", "ai", "team", "opponent")  # their values speak for themselves
OPTIONAL_KEYS = ("experiment", "test_maze")  # for these, being absent is a choice too


@dataclass(frozen=True, eq=False)
class Setup:
    """Runs that differ in nothing but their seed."""

    name: str
    runs: list[StoredRun]

    @property
    def settings(self) -> dict[str, Any]:
        return self.runs[0].settings

    @property
    def is_capture(self) -> bool:
        return self.runs[0].is_capture

    @property
    def evolves(self) -> bool:
        return bool(self.runs[0].course)

    @property
    def has_ghosts(self) -> bool:
        return self.settings["ghosts"] != "none"

    @property
    def by_run(self) -> bool:
        """Whether a run's episodes share something that the seed drew: what it learnt, or its mazes."""
        if self.is_capture:
            return len(self.runs) > 1 and any(key.endswith(".training_matches") for key in self.settings)
        return self.evolves or (
            len(self.runs) > 1 and self.settings.get("test_maze", self.settings["maze"]) == "random"
        )

    @property
    def size(self) -> str:
        count = len(self.sample())
        return f"{count} {'run' if self.by_run else 'pair' if self.is_capture else 'episode'}{'s' * (count > 1)}"

    @cached_property
    def ceiling(self) -> float:
        return float(self.run_means("ceiling").mean())

    @property
    def best_run(self) -> StoredRun:
        return self.runs[int(self.run_means("score").argmax())]

    def run_means(self, column: str) -> np.ndarray:
        return np.array([_values(run, column).mean() for run in self.runs])

    def pooled(self, column: str) -> np.ndarray:
        return np.concatenate([_values(run, column) for run in self.runs])

    def sample(self, column: str = "score") -> np.ndarray:
        """The independent observations of a column: run means, or else episodes or the means of pairs of matches."""
        if self.by_run:
            return self.run_means(column)
        if not self.is_capture:
            return self.pooled(column).astype(float)
        pairs = ((run.tests["pair"], _values(run, column)) for run in self.runs)
        return np.concatenate([np.bincount(pair, values) / np.bincount(pair) for pair, values in pairs])


def _values(run: StoredRun, column: str) -> np.ndarray:
    return run.tests["result"] == column if column in ("win", "tie", "loss") else run.tests[column]


def group_runs(runs: Sequence[StoredRun], by: Sequence[str] = ()) -> list[Setup]:
    """Set-ups are named and ordered first by the keys `by`. No two are ever pooled; by `seed`, each is split."""
    by = [_known_key(key, runs) for key in by]
    groups: dict[tuple[str, int | None], list[StoredRun]] = {}
    for run in runs:
        groups.setdefault((run.record.setup, run.record.seed if "seed" in by else None), []).append(run)
    labelled = [
        (members[0].settings | ({"seed": seed} if "seed" in by else {}), members)
        for (_, seed), members in groups.items()
    ]
    keys = telling_keys([settings for settings, _ in labelled], by)
    labelled.sort(key=lambda pair: [_sortable(pair[0].get(key)) for key in keys])
    names = [
        name_by(settings, _needed(settings, keys, [other for other, _ in labelled], by)) for settings, _ in labelled
    ]
    repeated = {name for name, count in Counter(names).items() if count > 1}
    # What is left to tell them apart is a version, or the content of a file.
    return [
        Setup(f"{name} [{members[0].record.setup[:6]}]" if name in repeated else name, members)
        for name, (_, members) in zip(names, labelled)
    ]


def differing_keys(settings: Sequence[dict[str, Any]]) -> list[str]:
    """The settings that have more than one value, groups first."""
    keys = sorted(
        dict.fromkeys(key for each in settings for key in each), key=lambda key: ("." in key, key not in BARE_KEYS)
    )
    values = {key: {repr(each.get(key)) for each in settings if key in each or key in OPTIONAL_KEYS} for key in keys}
    return [key for key in keys if len(values[key]) > 1 and key != "game" and not key.endswith("maze.path")]


def telling_keys(settings: Sequence[dict[str, Any]], first: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys([*first, *BARE_KEYS, *differing_keys(settings)]))


def _needed(settings: dict[str, Any], keys: list[str], others: list[dict[str, Any]], first: list[str]) -> list[str]:
    """Every group, and each setting that parts it from others of the same groups, unless most share its value."""
    needed, rivals = [], others
    for key in keys:
        alike = [other for other in rivals if other.get(key) == settings.get(key)]
        if "." not in key or (len(alike) <= len(rivals) / 2) or (key in first and len(alike) < len(rivals)):
            needed.append(key)
        rivals = rivals if "." in key else alike
    return needed


def spelt(value: Any) -> str:
    """A value as it is typed on the command line."""
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def name_by(settings: dict[str, Any], keys: Sequence[str]) -> str:
    def part(key: str) -> str:
        short = key.partition(".")[2] if key.startswith(("inputs.", "control.", "evolution.")) else key
        return (
            "vs " * (key == "opponent") + spelt(settings[key])
            if key in BARE_KEYS
            else f"{short}={spelt(settings[key])}"
        )

    return " ".join(part(key) for key in keys if key in settings)


def _sortable(value: Any) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (-np.inf, spelt(value) if value else "")


def _known_key(name: str, runs: Sequence[StoredRun]) -> str:
    key, known = [*translate(name, 1)][-1], {"seed", *OPTIONAL_KEYS, *(key for run in runs for key in run.settings)}
    matches = [each for each in known if key in (each, each.partition(".")[2])]
    if key not in known and len(matches) != 1:
        raise unknown("setting", name, sorted(known))
    return key if key in known else matches[0]


def filter_runs(runs: Sequence[StoredRun], conditions: Sequence[str]) -> list[StoredRun]:
    """Those that meet all conditions, such as ai=vector,global or ghosts!=none."""
    chosen = list(runs)
    for condition in conditions:
        name, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} is not of the form key=value or key!=value.")
        key = _known_key(name.removesuffix("!"), runs)
        wanted = set(map(str, parse_seeds(text))) if key == "seed" else set(text.lower().split(","))
        values = [(run.settings | {"seed": run.record.seed}).get(key) for run in chosen]
        chosen = [run for run, value in zip(chosen, values) if bool(_spellings(value) & wanted) != name.endswith("!")]
        if not chosen:
            raise InputError(f"no run has {condition}. There are: {', '.join(sorted(set(map(spelt, values))))}.")
    return chosen


def _spellings(value: Any) -> set[str]:
    return {spelt(value).lower(), *([f"{value:g}"] if isinstance(value, int | float) else [])}
