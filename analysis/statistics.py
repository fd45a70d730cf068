"""Statistics of samples of independent observations. Intervals are 95%, and NaN where the sample gives none."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
ELO_SCALE = 400  # the gap in ratings that stands for odds of ten to one
NEWTON_STEPS = 40
RIDGE = 1e-6  # keeps Newton's equations solvable, though adding to all skills alike changes nothing

Interval = tuple[float, float]
NO_INTERVAL = np.nan, np.nan


class Sample(NamedTuple):
    """Observations, and what each of them is."""

    values: np.ndarray
    unit: str  # such as "run"
    is_exact: bool = False  # they are all the games that there are, so their mean has no error

    @property
    def mean(self) -> float:
        """The mean of the observations."""
        return float(self.values.mean())

    @property
    def size(self) -> str:
        """Their number and unit as text, such as "10 runs"."""
        return f"1 {self.unit}" if len(self.values) == 1 else f"{len(self.values)} {self.unit}s"

    @property
    def is_anecdote(self) -> bool:
        """Whether it is a single draw, which says nothing of the others."""
        return len(self.values) < 2 and not self.is_exact

    @property
    def interval(self) -> Interval:
        """The interval of the mean. An exact sample has none."""
        return NO_INTERVAL if self.is_exact else mean_interval(self.values)


def mean_interval(sample: np.ndarray) -> Interval:
    """Student's t interval, which holds for few runs where a bootstrap is too narrow.

    Equal values give none: an interval of no width would claim more than a few runs can show.
    """
    if len(sample) < 2 or np.ptp(sample) == 0:
        return NO_INTERVAL
    low, high = stats.t.interval(CONFIDENCE, len(sample) - 1, loc=sample.mean(), scale=stats.sem(sample))
    return float(low), float(high)


def difference_interval(one: Sample, other: Sample) -> Interval:
    """Welch's interval for the first mean less the second. It allows the two to differ in their unit."""
    drawn = [sample.values for sample in (one, other) if not sample.is_exact]
    if one.is_anecdote or other.is_anecdote or not any(map(np.ptp, drawn)):
        return NO_INTERVAL
    # SciPy warns of lost precision if a sample's values are all equal, as when every run reaches the ceiling.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        if one.is_exact:
            test = stats.ttest_1samp(one.mean - other.values, 0)
        elif other.is_exact:
            test = stats.ttest_1samp(one.values - other.mean, 0)
        else:
            test = stats.ttest_ind(one.values, other.values, equal_var=False)
    low, high = test.confidence_interval(CONFIDENCE)
    return float(low), float(high)


def share_interval(sample: np.ndarray) -> Interval:
    """Clopper and Pearson's interval for the mean of values from 0 to 1. It holds near 0% and 100% too."""
    # SciPy's binomtest takes only whole counts, and a pair of matches can be half won.
    hits = sample.sum()
    misses = len(sample) - hits
    low = stats.beta.ppf(TAIL, hits, misses + 1) if hits else 0.0
    high = stats.beta.isf(TAIL, hits + 1, misses) if misses else 1.0
    return float(low), float(high)


def interquartile_mean(sample: np.ndarray) -> float:
    """The mean of the middle half of the values."""
    return float(stats.trim_mean(sample, 0.25))


def chance_to_beat(one: np.ndarray, other: np.ndarray) -> float:
    """The probability that a value of the first is above one of the second, with a tie as half."""
    wins = stats.mannwhitneyu(one, other, method="asymptotic").statistic
    return float(wins / (len(one) * len(other)))


def elo_ratings(points: np.ndarray) -> np.ndarray:
    """Bradley-Terry ratings on the Elo scale, with a mean of 0, from points[..., team, opponent].

    Teams that met are given one tie besides, so that a team which won everything has a finite rating.
    """
    have_met = points + points.swapaxes(-1, -2) > 0
    points = np.where(have_met, points + 0.5, points)
    played = points + points.swapaxes(-1, -2)
    count = points.shape[-1]
    skills = np.zeros(points.shape[:-1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(skills[..., None, :] - skills[..., None]))
        weights = played * chances * (1 - chances)
        curvature = np.eye(count) * (weights.sum(axis=-1)[..., None] + RIDGE) - weights
        step = np.linalg.solve(curvature, (points - played * chances).sum(axis=-1)[..., None])[..., 0]
        skills += step.clip(-1, 1)
    return (skills - skills.mean(axis=-1, keepdims=True)) * ELO_SCALE / np.log(10)
