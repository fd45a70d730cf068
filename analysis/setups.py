"""Runs grouped into set-ups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.loading import StoredRun
from analysis.naming import OPTIONAL_KEYS, name_setups
from analysis.observations import REPEAT, RUN, Observations, as_runs, observe, pooled
from analysis.statistics import Sample
from pipeline.config.aipac_names import translate
from pipeline.config.overrides import parse_seeds
from pipeline.results.labels import completed, to_text
from sim.errors import InputError, unknown


@dataclass(frozen=True, eq=False)
class Setup:
    """Runs that differ in nothing but their seed."""

    name: str
    settings: dict[str, Any]  # with namesakes told apart, and the defaults that its records lack
    game: str  # equal for those of one grouping that were tested on the same game
    runs: list[StoredRun]

    @property
    def is_capture(self) -> bool:
        """Whether its game is capture the flag."""
        return self.runs[0].is_capture

    @property
    def learns(self) -> bool:
        """Whether its runs have a history of generations."""
        return bool(self.runs[0].history)

    @property
    def has_generations(self) -> bool:
        """Whether paclab's own loop trained it. The history of a user's learner is only a curve over ticks."""
        return self.learns and not np.isnan(self.runs[0].history["species"][0])

    @property
    def has_ghosts(self) -> bool:
        """Whether a Pac-Man set-up is played with ghosts."""
        return self.settings["ghosts"] != "none"

    @cached_property
    def observations(self) -> Observations:
        """How its episodes or matches fall into independent observations."""
        return observe(self.runs)

    @property
    def best_run(self) -> StoredRun:
        """The run with the highest mean test score."""
        return max(self.runs, key=lambda run: run.tests["score"].mean())

    def counted(self, column: str) -> np.ndarray:
        """A column of the test episodes or matches, without those that only repeat another."""
        return pooled(self.runs, column)[self.observations.owners != REPEAT]

    def sample(self, column: str = "score", unit: str | None = None) -> Sample:
        """The independent observations of a column, or of "win", "tie" or "loss". `unit` is from `common_unit`."""
        is_result = column in ("win", "tie", "loss")
        values = pooled(self.runs, "result") == column if is_result else pooled(self.runs, column)
        observations = as_runs(self.runs, self.observations) if unit == RUN else self.observations
        return observations.sample(values)


def common_unit(setups: Sequence[Setup]) -> str:
    """The unit in which set-ups can stand side by side. One episode's best is not one run's best."""
    units = {setup.observations.unit for setup in setups}
    return units.pop() if len(units) == 1 else RUN


def group_runs(runs: Sequence[StoredRun], by: Sequence[str] = ()) -> list[Setup]:
    """Group runs into set-ups, named and ordered first by the keys `by`.

    No two set-ups are ever pooled; by `seed`, each is split.
    """
    by = [_known_key(key, runs) for key in by]
    games: dict[str, dict[Any, list[StoredRun]]] = {"pacman": defaultdict(list), "capture": defaultdict(list)}
    for run in runs:
        seed = run.record.seed if "seed" in by else None
        games[run.settings["game"]][run.record.setup, seed].append(run)
    return [Setup(*named) for groups in games.values() for named in name_setups(list(groups.values()), by)]


def _known_key(name: str, runs: Sequence[StoredRun]) -> str:
    """The dotted key that a name stands for. It may be AIPac's name, or lack its group."""
    key = [*translate(name, 1)][-1]
    known = {"seed", *OPTIONAL_KEYS, *(key for run in runs for key in run.settings)}
    matches = [each for each in known if key in (each, each.partition(".")[2])]
    if key not in known and len(matches) != 1:
        raise unknown("setting", name, sorted(known))
    return key if key in known else matches[0]


def filter_runs(runs: Sequence[StoredRun], conditions: Sequence[str]) -> list[StoredRun]:
    """The runs that meet all conditions, such as ai=vector,global or ghosts!=none."""
    chosen = list(runs)
    settings = dict(zip(runs, completed([run.settings for run in runs])))
    for condition in conditions:
        name, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} is not of the form key=value or key!=value.")
        key = _known_key(name.removesuffix("!"), runs)
        wanted = set(map(str, parse_seeds(text))) if key == "seed" else set(text.lower().split(","))
        values = {run: run.record.seed if key == "seed" else settings[run].get(key) for run in chosen}
        matching = {run for run in chosen if _spellings(values[run], run.path_of(key)) & wanted}
        if name.endswith("!"):
            chosen = [run for run in chosen if run not in matching]
        else:
            chosen = [run for run in chosen if run in matching]
        if not chosen:
            known = ", ".join(sorted(set(map(to_text, values.values()))))
            raise InputError(f"no run has {condition}. There are: {known}.")
    return chosen


def _spellings(value: Any, path: str | None) -> set[str]:
    """The ways to write a value in --where. A user's file may have any number of its folders in front."""
    folders = path.lower().split("/") if path else []
    spellings = {"/".join(folders[first:]) for first in range(len(folders))}
    spellings.add(to_text(value).lower())
    if isinstance(value, int | float):
        spellings.add(f"{value:g}")
    return spellings
