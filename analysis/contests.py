"""The tables that compare capture teams."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.setups import Setup
from analysis.statistics import TAIL, Interval, elo_ratings, mean_interval, share_interval
from analysis.tables import Table, span
from pipeline.results.ranking import Pairing, contest_of, distinct_meetings

RESAMPLES = 400


class Contest(NamedTuple):
    """The meetings of some teams on the same maps under the same rules. The strongest comes first."""

    title: str
    teams: list[str]
    wins: np.ndarray  # [team, opponent]: the share of matches won; NaN if they never met
    ratings: np.ndarray  # [team]
    intervals: np.ndarray  # [team, 2]


def result_interval(setup: Setup, result: str) -> Interval:
    if setup.by_run:
        low, high = np.clip(mean_interval(setup.sample(result)), 0, 1)
        return low, high
    return share_interval(setup.sample(result))


def match_table(setups: Sequence[Setup]) -> Table:
    rows = []
    for setup in setups:
        row = {"set-up": setup.name, "matches": str(len(setup.pooled("score"))), "n": setup.size}
        for result, column in (("win", "wins"), ("tie", "ties"), ("loss", "losses")):
            row[column] = f"{setup.pooled(result).mean():.1%} ({span(result_interval(setup, result), '{:.1%}')})"
        row["score"] = f"{setup.pooled('score').mean():+.1f}"
        if forfeits := sum(isinstance(forfeit, str) for forfeit in setup.pooled("forfeit")):
            row["forfeits"] = str(forfeits)
        rows.append(row)
    note = (
        "From the first team's side, with 95% intervals. The two matches of a pair share a map and count as one "
        "observation. Where a team learns and there are several runs, a run is one observation."
    )
    return Table("matches", "Matches", note, rows)


def contests(setups: Sequence[Setup]) -> list[Contest]:
    pairings = [
        Pairing(run.settings, run.record.sources, run.record.seed, run.tests["result"], run.tests["forfeit"])  # type: ignore[arg-type]
        for setup in setups
        for run in setup.runs
    ]
    meetings = defaultdict(list)
    for names, pairing in distinct_meetings(pairings):
        meetings[contest_of(pairing)].append((names, pairing))
    return [_contest(group) for group in meetings.values()]


def _contest(meetings: list[tuple[tuple[str, str], Pairing]]) -> Contest:
    teams = sorted({name for names, _ in meetings for name in names})
    wins, played = np.zeros((2, len(teams), len(teams)))
    points, random = np.zeros((RESAMPLES + 1, len(teams), len(teams))), np.random.default_rng(0)
    for names, pairing in meetings:
        one, other = map(teams.index, names)
        results = np.asarray(pairing.results)
        halves = np.bincount(np.arange(len(results)) // 2, 2 * (results == "win") + (results == "tie")).astype(int)
        counts = np.bincount(halves, minlength=5)  # of pairs, by the half points won in them
        drawn = np.vstack([counts, random.multinomial(len(halves), counts / len(halves), RESAMPLES)]) @ np.arange(5) / 2
        points[:, one, other] += np.minimum(drawn, len(results))
        points[:, other, one] += np.maximum(len(results) - drawn, 0)
        wins[[one, other], [other, one]] += np.count_nonzero(results == "win"), np.count_nonzero(results == "loss")
        played[[one, other], [other, one]] += len(results)
    ratings, *resampled = elo_ratings(points)
    order, intervals = np.argsort(-ratings), np.quantile(resampled, (TAIL, 1 - TAIL), axis=0).T
    shares = (wins / np.where(played, played, np.nan))[np.ix_(order, order)]
    title = f"maze={meetings[0][1].settings['maze']} rules={meetings[0][1].settings['rules']}"
    return Contest(title, [teams[index] for index in order], shares, ratings[order], intervals[order])


def rating_table(found: Sequence[Contest]) -> Table:
    rows = [
        {"contest": contest.title, "team": team, "rating": f"{rating:+.0f}", "95% interval": span(interval, "{:+.0f}")}
        for contest in found
        for team, rating, interval in zip(contest.teams, contest.ratings, contest.intervals)
    ]
    note = (
        "Bradley-Terry ratings on the Elo scale, with a mean of 0 in each contest. A tie is half a win, and intervals "
        "resample pairs of matches. Teams compare only through opponents that link them."
    )
    return Table("ratings", "Ratings", note, rows)
