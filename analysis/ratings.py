"""The ratings of the teams in a contest, and their intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from analysis.loading import StoredRun
from analysis.observations import REPEAT, RUN, observe, pooled
from analysis.statistics import TAIL, elo_ratings

RESAMPLES = 400


class Encounter(NamedTuple):
    """All that two teams played against each other."""

    one: int
    other: int
    wins: np.ndarray  # [2]: the share of the matches that each won
    points: np.ndarray  # [observation, 2]: each team's
    seeds: np.ndarray | None  # [observation], where those are runs
    is_exact: bool


def encounter_of(one: int, other: int, runs: Sequence[StoredRun]) -> Encounter:
    """The encounter of two teams, from runs with different seeds in which `one` is the team."""
    unit, owners, is_exact = observe(runs)
    counted = owners != REPEAT
    results = np.column_stack([pooled(runs, "result"), pooled(runs, "opponent_result")])[counted]
    points = pd.DataFrame((results == "win") + (results == "tie") / 2).groupby(owners[counted]).sum().to_numpy()
    seeds = np.array([run.record.seed for run in runs]) if unit == RUN else None
    return Encounter(one, other, (results == "win").mean(axis=0), points, seeds, is_exact)


def rate(teams: int, encounters: Sequence[Encounter]) -> tuple[np.ndarray, np.ndarray]:
    """Ratings [team] and intervals [team, 2]. A team has neither if both sides forfeited all its matches."""
    points = _table(teams, encounters, [each.points.sum(axis=0) for each in encounters])
    is_rated = (points + points.T).any(axis=1)
    ratings = elo_ratings(points)
    intervals = np.full((teams, 2), np.nan)
    # Ratings depend on each other, so one encounter whose error is unknown leaves all of theirs unknown.
    if all(len(each.points) > 1 or each.is_exact for each in encounters):
        intervals = _intervals(teams, encounters, ratings)
    # A team that won or lost everything could be any amount better or worse, which no resampling shows.
    is_bounded = points.any(axis=0) & points.any(axis=1)
    intervals[~is_bounded | np.isclose(*intervals.T)] = np.nan
    return np.where(is_rated, ratings, np.nan), intervals


def _intervals(teams: int, encounters: Sequence[Encounter], ratings: np.ndarray) -> np.ndarray:
    """The ratings' intervals [team, 2].

    They come from a bootstrap of the pairs of matches. Runs are too few for that, so their error comes from a
    jackknife.
    """
    random = np.random.default_rng(0)
    resampled = elo_ratings(_table(teams, encounters, [_resampled(each, random) for each in encounters]))
    by_run = [each.seeds for each in encounters if each.seeds is not None]
    if not by_run:
        return np.quantile(resampled, (TAIL, 1 - TAIL), axis=0).T
    # A seed's weights meet all opponents, so a seed is left out of all encounters at once.
    seeds = np.unique(np.concatenate(by_run))
    without = elo_ratings(_table(teams, encounters, [_without_each(seeds, each) for each in encounters]))
    variance = resampled.var(axis=0) + (len(seeds) - 1) * without.var(axis=0)
    reach = stats.t.isf(TAIL, min(map(len, by_run)) - 1) * np.sqrt(variance)
    return np.column_stack([ratings - reach, ratings + reach])


def _resampled(encounter: Encounter, random: np.random.Generator) -> np.ndarray:
    """Total points [resample, 2] in bootstrap resamples of the pairs."""
    if encounter.is_exact or encounter.seeds is not None:
        return np.tile(encounter.points.sum(axis=0), (RESAMPLES, 1))
    kinds, counts = np.unique(encounter.points, axis=0, return_counts=True)
    # Half a pair won and half a pair lost are added, or a few one-sided pairs would seem certain.
    full_points = max(encounter.points.sum(axis=1).max(), 1)
    kinds = np.vstack([kinds, full_points * np.eye(2)])
    weights = np.append(counts, (0.5, 0.5))
    return random.multinomial(counts.sum(), weights / weights.sum(), RESAMPLES) @ kinds


def _without_each(seeds: np.ndarray, encounter: Encounter) -> np.ndarray:
    """Total points [seed, 2], with each seed left out in turn."""
    if encounter.seeds is None:
        return np.tile(encounter.points.sum(axis=0), (len(seeds), 1))
    return (seeds[:, None] != encounter.seeds) @ encounter.points


def _table(teams: int, encounters: Sequence[Encounter], totals: Sequence[np.ndarray]) -> np.ndarray:
    """Points [..., team, opponent], from each encounter's totals [..., 2]."""
    points = np.zeros((*totals[0].shape[:-1], teams, teams))
    for each, total in zip(encounters, totals):
        points[..., [each.one, each.other], [each.other, each.one]] = total
    return points
