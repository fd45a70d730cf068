"""Estimates with their intervals, a row each: the effects of settings, and teams' ratings."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure

from analysis.contests import Contest
from analysis.effects import Effect
from analysis.figures.canvas import PALETTE, Picture, label_rows, rows_axes, wrapped

MAX_ROWS = 60


def flag_effects(found: Sequence[Effect]) -> Picture:
    """A forest plot of the effects of settings."""
    shown = found[:MAX_ROWS]
    names = [f"{each.change} ({each.before.name})" for each in shown]
    figure = _forest(
        names, [each.size for each in shown], [each.interval for each in shown], "change in mean test score"
    )
    note = "Each setting's effect, with its 95% interval, starting from the set-up in brackets."
    if len(found) > MAX_ROWS:
        note += f" The first {MAX_ROWS}."
    return Picture("flag_effects", "Effect of each flag", note, figure)


def ratings(contest: Contest, number: int) -> Picture:
    """A forest plot of the ratings in a contest. `number` tells its files from other contests'."""
    figure = _forest(contest.teams, list(contest.ratings), list(contest.intervals), "rating, with its 95% interval")
    figure.suptitle(wrapped(contest.title, 110), fontsize=9)
    return Picture(f"ratings_{number}", f"Ratings, {contest.title}", "400 points are odds of ten to one.", figure)


def _forest(names: Sequence[str], values: Sequence[float], intervals: Sequence[Sequence[float]], label: str) -> Figure:
    figure, axes = rows_axes(names)
    axes.axvline(0, color=".25", linewidth=1)
    axes.hlines(range(len(names)), *np.transpose(intervals), color=PALETTE[0], linewidth=2)
    sns.scatterplot(x=values, y=range(len(names)), ax=axes, color=PALETTE[0], s=45, zorder=3)
    label_rows(axes, names)
    axes.set(xlabel=label)
    return figure
