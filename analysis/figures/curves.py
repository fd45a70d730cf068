"""Curves over the course of evolution."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure

from analysis.figures.canvas import DASHES, PALETTE, Picture, draw_ceilings, legend_beside, panels, wrapped
from analysis.loading import StoredRun
from analysis.setups import Setup

POINTS = 300
PER_PANEL = 6


def learning_curves(setups: Sequence[Setup]) -> Picture:
    note = (
        "The champion's validation score: the median run, and the range of the runs. "
        "A run that stopped early keeps its last value."
    )
    return Picture(
        "learning",
        "Learning curves",
        note,
        _curves(setups, "generation", "champion_score", "champion's score"),
    )


def _course(run: StoredRun, along: str) -> np.ndarray:
    assert run.generations
    steps = run.generations[along].to_numpy()
    return steps.cumsum() / 1e6 if along == "ticks" else steps


def _curves(setups: Sequence[Setup], along: str, column: str, label: str) -> Figure:
    groups = [setups[first : first + PER_PANEL] for first in range(0, len(setups), PER_PANEL)]
    figure, grid = panels(len(groups), (9, 3.8))
    for axes, group in zip(grid, groups):
        for index, setup in enumerate(group):
            courses = [_course(run, along) for run in setup.runs]
            steps = np.linspace(max(course[0] for course in courses), max(course[-1] for course in courses), POINTS)
            values = [
                run.generations[column].to_numpy()[np.searchsorted(course, steps, "right") - 1]  # type: ignore[index]
                for run, course in zip(setup.runs, courses)
            ]
            low, middle, high = np.percentile(values, (0, 50, 100), axis=0)
            style = {
                "color": PALETTE[index],
                "linestyle": DASHES[index % len(DASHES)],
                "marker": "o" if steps[0] == steps[-1] else "",
            }
            sns.lineplot(x=steps, y=middle, ax=axes, estimator=None, label=f" {wrapped(setup.name, 32)}", **style)
            axes.fill_between(steps, low, high, color=PALETTE[index], alpha=0.15, linewidth=0)
        if column == "champion_score":
            draw_ceilings(axes, group)
        axes.set(xlabel="millions of ticks simulated" if along == "ticks" else along, ylabel=label)
        legend_beside(axes)
    return figure
