"""The tables that compare capture teams."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.loading import StoredRun
from analysis.observations import RUN, pooled
from analysis.ratings import Encounter, encounter_of, rate
from analysis.setups import Setup
from analysis.statistics import Interval, share_interval
from analysis.tables import Table, span
from pipeline.results.labels import as_typed
from pipeline.results.ranking import ROLES, Meeting, Pairing, contests_of


class Contest(NamedTuple):
    """The meetings of some teams in one game. The strongest comes first."""

    title: str
    teams: list[str]
    wins: np.ndarray  # [team, opponent]: the share of matches won; NaN if they never met
    ratings: np.ndarray  # [team]
    intervals: np.ndarray  # [team, 2]


def result_interval(setup: Setup, result: str) -> Interval:
    """The interval of the share of a set-up's matches that end in a result: "win", "tie" or "loss"."""
    sample = setup.sample(result)
    if sample.unit == RUN or sample.is_exact:
        low, high = np.clip(sample.interval, 0, 1)
        return low, high
    return share_interval(sample.values)


def result_share(setup: Setup, result: str) -> float:
    """The share of a set-up's matches that end in a result."""
    return float(np.mean(setup.counted("result") == result))


def match_table(setups: Sequence[Setup]) -> Table:
    """The table of each capture set-up's wins, ties and losses."""
    rows = []
    for setup in setups:
        row = {"set-up": setup.name, "matches": str(len(pooled(setup.runs, "score"))), "n": setup.sample().size}
        for result, column in (("win", "wins"), ("tie", "ties"), ("loss", "losses")):
            row[column] = f"{result_share(setup, result):.1%} ({span(result_interval(setup, result), '{:.1%}')})"
        row["score"] = f"{setup.counted('score').mean():+.1f}"
        if forfeits := pd.notna(pooled(setup.runs, "forfeit")).sum():
            row["forfeits"] = str(forfeits)
        rows.append(row)
    note = (
        "From the first team's side, with 95% intervals. If both forfeit, both lose. The two matches of a pair share "
        "a map and count as one observation, and a pair that repeats exactly counts once. Where a team learns, a run "
        "is one observation. One run, and matches without chance, give no interval."
    )
    return Table("matches", "Matches", note, rows)


def contests(setups: Sequence[Setup]) -> list[Contest]:
    """A contest for each game that the capture set-ups played."""
    runs = [run for setup in setups for run in setup.runs]
    pairings: list[Pairing] = []
    for setup in setups:
        paths = {role: path for role in ROLES if (path := setup.runs[0].path_of(role))}
        for run in setup.runs:
            log = run.tests["result"].tolist(), run.tests["forfeit"].tolist()
            pairings.append(Pairing(run.settings, run.record.sources, run.record.seed, *log, paths))
    return [_contest(meetings, runs) for meetings in contests_of(pairings)]


def _contest(meetings: list[Meeting], runs: list[StoredRun]) -> Contest:
    teams = sorted({name for meeting in meetings for name in meeting.teams})
    met = defaultdict(list)
    for meeting in meetings:
        one, other = map(teams.index, meeting.teams)
        run = runs[meeting.number]
        met[min(one, other), max(one, other)].append(run if one < other else _from_other_side(run))
    wins = np.full((len(teams), len(teams)), np.nan)
    encounters: list[Encounter] = []
    for (one, other), between in met.items():
        encounters.append(encounter_of(one, other, between))
        wins[one, other], wins[other, one] = encounters[-1].wins
    ratings, intervals = rate(len(teams), encounters)
    order = np.argsort(-ratings, kind="stable")
    ordered = [teams[index] for index in order]
    return Contest(as_typed(meetings[0].game), ordered, wins[np.ix_(order, order)], ratings[order], intervals[order])


def _from_other_side(run: StoredRun) -> StoredRun:
    """The run with its opponent as `team`, in the columns that a rating reads."""
    sides = np.where(run.tests["side"] == "red", "blue", "red")
    swapped = {"result": run.tests["opponent_result"], "opponent_result": run.tests["result"], "side": sides}
    return dataclasses.replace(run, tests=run.tests | swapped)


def rating_table(found: Sequence[Contest]) -> Table:
    """The table of each team's rating in each contest."""
    rows = [
        {
            "contest": contest.title,
            "team": team,
            "rating": "-" if np.isnan(rating) else f"{rating:+.0f}",
            "95% interval": span(interval, "{:+.0f}"),
        }
        for contest in found
        for team, rating, interval in zip(contest.teams, contest.ratings, contest.intervals)
    ]
    note = (
        "Bradley-Terry ratings on the Elo scale, with a mean of 0 in each contest. A tie is half a win, and a match "
        "that both forfeit gives neither a point. Intervals are over pairs of matches, and over runs where a team "
        "learns; there are none if two teams have only one of those, or for a team that won or lost everything. "
        "Teams compare only within a contest, through opponents that link them."
    )
    return Table("ratings", "Ratings", note, rows)
