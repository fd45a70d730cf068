"""Curves over the course of evolution."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.figures.canvas import Picture, draw_ceilings, legend_beside, series_panels
from analysis.setups import Setup

POINTS = 400
LOG_RATIO = 10  # between budgets, past which the shortest curve could not be read on a linear axis
NOTE = "The median run, and the range of the runs. A run that stopped early keeps its last value."
OWN_LEARNERS = "The curve of a user's learner has the ticks and the scores that it logged."


def learning_curves(setups: Sequence[Setup]) -> Picture:
    """The champion's validation score by generation."""
    return Picture("learning", "Learning curves", NOTE, _curves(setups, "generation", "champion_score"))


def learning_by_ticks(setups: Sequence[Setup]) -> Picture:
    """The champion's validation score by ticks simulated."""
    note = NOTE if all(setup.has_generations for setup in setups) else f"{NOTE} {OWN_LEARNERS}"
    return Picture("learning_by_ticks", "Learning by ticks simulated", note, _curves(setups, "ticks", "champion_score"))


def species_curves(setups: Sequence[Setup]) -> Picture:
    """The number of species by generation."""
    return Picture("species", "Species over time", NOTE, _curves(setups, "generation", "species"))


def _curves(setups: Sequence[Setup], along: str, column: str) -> Figure:
    """Each set-up's median and range of one column of its history, along another."""
    figure, groups = series_panels(setups)
    for axes, series in groups:
        for setup, label, style in series:
            histories = [run.history[along] / (1e6 if along == "ticks" else 1) for run in setup.runs]
            first = max(history[0] for history in histories)
            last = max(history[-1] for history in histories)
            steps = first + (last - first) * np.linspace(0, 1, POINTS) ** 2
            values = [
                run.history[column][np.searchsorted(history, steps, "right") - 1]
                for run, history in zip(setup.runs, histories)
            ]
            low, middle, high = np.percentile(values, (0, 50, 100), axis=0)
            looks = {"color": style.colour, "linestyle": style.dashes, "marker": style.marker, "markevery": [-1]}
            sns.lineplot(x=steps, y=middle, ax=axes, estimator=None, label=label, legend=False, **looks)
            axes.fill_between(steps, low, high, color=style.colour, alpha=0.15, linewidth=0)
        if column == "species":
            axes.set(ylabel="species", ylim=(0, None))
            axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        else:
            ceilings = [np.concatenate([run.validation_ceilings for run in setup.runs]) for setup, _, _ in series]
            draw_ceilings(axes, ceilings)
            axes.set(ylabel="the champion's validation score")
        axes.set(xlabel="millions of ticks simulated" if along == "ticks" else along)
        budgets = [max(run.history[along][-1] for run in setup.runs) for setup, _, _ in series]
        if along == "ticks" and 0 < LOG_RATIO * min(budgets) < max(budgets):
            axes.set_xscale("log", nonpositive="mask")
            axes.xaxis.set_major_formatter("{x:g}")
        legend_beside(axes)
    return figure
