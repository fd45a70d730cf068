"""What one independent observation of a set-up is: a run, an episode or a pair of matches."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.loading import StoredRun
from analysis.statistics import Sample
from sim.capture.driver import MatchDriver
from sim.capture.field import build_field, named_capture_rules
from sim.capture.maps import load_map

RUN = "run"
EPISODE = "episode"
PAIR = "pair"
REPEAT = -1  # in place of an observation, for a game that another stands for


class Observations(NamedTuple):
    """How the episodes or matches of a set-up fall into independent observations."""

    unit: str
    owners: np.ndarray  # for each test episode or match of the runs: the number of its observation, or REPEAT
    is_exact: bool = False  # chance plays no part, so they are all the games that there are

    def sample(self, values: np.ndarray) -> Sample:
        """Each observation's mean, from a value for each episode or match. One with nothing but NaN is left out."""
        means = pd.Series(values, dtype=float).groupby(self.owners).mean().drop(REPEAT, errors="ignore").dropna()
        return Sample(means.to_numpy(), self.unit, self.is_exact)


def pooled(runs: Sequence[StoredRun], column: str) -> np.ndarray:
    """A column of the test episodes or matches of all the runs, end to end."""
    return np.concatenate([run.tests[column] for run in runs])


def observe(runs: Sequence[StoredRun]) -> Observations:
    """The independent observations in runs that differ only in their seed."""
    first = runs[0]
    unit = first.record.unit
    if unit == RUN:
        return Observations(RUN, _run_numbers(runs))
    if not draws_mazes(first) and (distinct := _distinct_games(runs, unit)):
        return distinct
    if not first.is_capture:
        return Observations(unit, np.arange(len(pooled(runs, "score"))))
    pairs = pooled(runs, "pair")
    return Observations(unit, _run_numbers(runs) * (pairs.max() + 1) + pairs)


def as_runs(runs: Sequence[StoredRun], observations: Observations) -> Observations:
    """The same games with the run as the unit, for standing beside a set-up that has no other."""
    if observations.is_exact:  # every run is the same one
        return Observations(RUN, np.where(observations.owners == REPEAT, REPEAT, 0), is_exact=True)
    return Observations(RUN, _run_numbers(runs))


def draws_mazes(run: StoredRun) -> bool:
    """Whether it was tested on mazes that come from its seed."""
    group = "test_maze" if "test_maze" in run.settings else "maze"
    return run.settings[group] == "random" and not run.settings.get(f"{group}.path")


def _run_numbers(runs: Sequence[StoredRun]) -> np.ndarray:
    return np.repeat(np.arange(len(runs)), [len(run.tests["score"]) for run in runs])


def _distinct_games(runs: Sequence[StoredRun], unit: str) -> Observations | None:
    """Each game once, if games were repeated and the same opening always led to the same game.

    An opening is a maze, or in capture the toss for the first move. If one opening led to two games then chance
    plays a part, and games that happen to be equal must all keep their weight.
    """
    games = pd.DataFrame({"game": pooled(runs, "game")})
    if games["game"].is_unique:
        return None
    if runs[0].is_capture:
        games = games.assign(opening=list(map(_first_mover, pooled(runs, "match_seed"))), side=pooled(runs, "side"))
    else:
        games = games.assign(opening=pooled(runs, "board"), side="")
    distinct = games.drop_duplicates()
    if len(distinct) == len(games) or distinct.duplicated(["opening", "side"]).any():
        return None
    # A maze that was played only once has not shown that it has no chance in it.
    is_exact = runs[0].is_capture or bool(games["opening"].duplicated(keep=False).all())
    if runs[0].is_capture and not distinct.groupby("side")["game"].nunique().gt(1).any():  # the toss changes nothing
        distinct = distinct.drop_duplicates("side").assign(opening=0)
    return Observations(unit, distinct["opening"].reindex(games.index, fill_value=REPEAT).to_numpy(), is_exact)


def _first_mover(match_seed: int) -> int:
    return _any_driver().reset(int(match_seed))[0]


@cache
def _any_driver() -> MatchDriver:
    """The toss depends on the seed alone, so any map serves."""
    return MatchDriver(build_field(load_map("default"), named_capture_rules()))
