"""Runs grouped into set-ups, and named by the settings in which they differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.loading import StoredRun

BARE_KEYS = ("agent", "ai")  # their values speak for themselves


@dataclass(frozen=True, eq=False)
class Setup:
    """Runs that differ in nothing but their seed."""

    name: str
    runs: list[StoredRun]

    @property
    def settings(self) -> dict[str, Any]:
        return self.runs[0].settings

    @property
    def learns(self) -> bool:
        return self.runs[0].generations is not None

    @property
    def has_ghosts(self) -> bool:
        return self.settings["ghosts"] != "none"

    @property
    def by_run(self) -> bool:
        """Whether a run's episodes share something that the seed drew: a champion, or a maze."""
        return self.learns or self.settings.get("test_maze", self.settings["maze"]) == "random"

    @cached_property
    def ceiling(self) -> float:
        return float(self.run_means("ceiling").mean())

    def run_means(self, column: str) -> np.ndarray:
        return np.array([run.tests[column].mean() for run in self.runs])

    def pooled(self, column: str) -> np.ndarray:
        return np.concatenate([run.tests[column] for run in self.runs])

    def sample(self, column: str = "score") -> np.ndarray:
        """The independent observations of a column: run means, or else episodes."""
        return self.run_means(column) if self.by_run else self.pooled(column).astype(float)


def group_runs(runs: Sequence[StoredRun]) -> list[Setup]:
    groups: dict[str, list[StoredRun]] = {}
    for run in runs:
        groups.setdefault(run.record.setup, []).append(run)
    keys = telling_keys([members[0].settings for members in groups.values()])
    ordered = sorted(groups.values(), key=lambda members: [_sortable(members[0].settings.get(key)) for key in keys])
    names = [_name(members[0].settings, keys) for members in ordered]
    repeated = {name for name, count in Counter(names).items() if count > 1}
    # What is left to tell them apart is a version, or the content of a file.
    return [
        Setup(f"{name} [{members[0].record.setup[:6]}]" if name in repeated else name, members)
        for name, members in zip(names, ordered)
    ]


def differing_keys(settings: Sequence[dict[str, Any]]) -> list[str]:
    """The settings that have more than one value, groups first."""
    keys = sorted(
        dict.fromkeys(key for each in settings for key in each),
        key=lambda key: ("." in key, key not in BARE_KEYS),
    )
    optional = {"test_maze", "experiment"}  # for these, being absent is a choice too
    return [
        key for key in keys if len({repr(each.get(key)) for each in settings if key in each or key in optional}) > 1
    ]


def telling_keys(settings: Sequence[dict[str, Any]]) -> list[str]:
    """The differing settings, less those that follow from the earlier ones, as a preset's do."""
    keys = [key for key in BARE_KEYS if any(key in each for each in settings)]

    def kinds(chosen: list[str]) -> int:
        return len({tuple(repr(each.get(key)) for key in chosen) for each in settings})

    for key in differing_keys(settings):
        if key not in keys and ("." not in key or kinds([*keys, key]) > kinds(keys)):
            keys.append(key)
    return keys


def spelt(value: Any) -> str:
    """A value as it is typed on the command line."""
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _name(settings: dict[str, Any], keys: list[str]) -> str:
    def short(key: str) -> str:
        return key.partition(".")[2] if key.startswith(("inputs.", "control.", "evolution.")) else key

    return " ".join(
        spelt(settings[key]) if key in BARE_KEYS else f"{short(key)}={spelt(settings[key])}"
        for key in keys
        if key in settings
    )


def _sortable(value: Any) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (-np.inf, spelt(value) if value else "")
