"""Finding a table's set-ups, and the verdicts that their intervals allow."""

from typing import NamedTuple

import numpy as np

from analysis.setups import Setup
from analysis.statistics import Interval, Sample, difference_interval
from analysis.tables import span
from pipeline.results.labels import to_text

Row = dict[str, str]


class Evidence(NamedTuple):
    """The set-ups that were played for one published table."""

    setups: list[Setup]

    def all(self, conditions: str) -> list[Setup]:
        """The set-ups with these settings, as in "ai=vector ghosts=none"; null stands for an absent one."""
        wanted = [condition.split("=") for condition in conditions.split()]
        return [
            setup for setup in self.setups if all(to_text(setup.settings.get(key)) == value for key, value in wanted)
        ]

    def one(self, conditions: str) -> Setup:
        """The only set-up with these settings."""
        [setup] = self.all(conditions)
        return setup


def against_figure(interval: Interval, published: float, estimate: float) -> str:
    """The verdict on our result beside a published figure. Without an interval, the estimate stands in for it."""
    low, high = (estimate, estimate) if np.isnan(interval).any() else interval
    if low > published:
        return "higher"
    if high < published:
        return "lower"
    return "agrees"


def on_claim(interval: Interval) -> str:
    """The verdict on a claim that something is above 0, from its interval."""
    low, high = interval
    if low > 0:
        return "holds"
    if high < 0:
        return "contradicted"
    return "undecided"


def claim_row(claim: str, more: Sample, less: Sample, pattern: str = "{:.0f}") -> Row:
    """A table's row for the claim that the first sample has the larger mean."""
    interval = difference_interval(more, less)
    return {
        "claim": claim,
        "ours": f"{pattern.format(more.mean)} against {pattern.format(less.mean)}",
        "n": f"{more.size}, {less.size}",
        "interval of the gap": span(interval, pattern.replace(":", ":+")),
        "verdict": on_claim(interval),
    }
