"""Final test scores."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from analysis.figures.canvas import (
    CEILING,
    PALETTE,
    Picture,
    ceiling_name,
    draw_ceilings,
    label_rows,
    legend_beside,
    rows_axes,
    series_panels,
)
from analysis.observations import RUN
from analysis.scores import score_interval
from analysis.setups import Setup, common_unit


def final_scores(setups: Sequence[Setup]) -> Picture:
    """A row for each set-up, with each run's mean test score, and the set-up's mean and interval."""
    names = [setup.name for setup in setups]
    figure, axes = rows_axes(names)
    for row, setup in enumerate(setups):
        scores = setup.sample("score", RUN).values
        mean = setup.sample().mean
        low, high = score_interval(setup)
        spread = np.linspace(-0.3, 0.3, len(scores)) if len(scores) > 1 else np.zeros(len(scores))
        sns.scatterplot(
            x=scores,
            y=row + spread,
            ax=axes,
            color=PALETTE[0],
            alpha=0.75,
            label="a run" if row == 0 else None,
            legend=False,
        )
        axes.plot([low, high], [row, row], color=PALETTE[3], linewidth=2)
        axes.plot(mean, row, "D", color=PALETTE[3], markersize=5, label="mean, 95% interval" if row == 0 else None)
    _draw_own_ceilings(axes, [setup.counted("ceiling") for setup in setups])
    label_rows(axes, names)
    axes.set(xlabel="mean test score")
    legend_beside(axes)
    return Picture("final_scores", "Final scores", "Each point is one run's mean over its test episodes.", figure)


def _draw_own_ceilings(axes: Axes, ceilings: list[np.ndarray]) -> None:
    means = [each.mean() for each in ceilings]
    rows = np.arange(len(ceilings))
    if np.ptp(means):
        axes.vlines(means, rows - 0.45, rows + 0.45, label=f"the row's {ceiling_name(ceilings)}", **CEILING)
    else:
        draw_ceilings(axes, ceilings, vertical=True)


def performance_profiles(setups: Sequence[Setup]) -> Picture:
    """The share of each set-up's runs or episodes that are above each score."""
    figure, groups = series_panels(setups)
    unit = common_unit(setups)
    for axes, series in groups:
        for setup, label, style in series:
            looks = {"color": style.colour, "linestyle": style.dashes, "label": label, "legend": False}
            sns.ecdfplot(x=setup.sample("score", unit).values, complementary=True, ax=axes, **looks)
        draw_ceilings(axes, [setup.counted("ceiling") for setup, _, _ in series], vertical=True)
        xlabel = "mean test score" if unit == RUN else "test score"
        axes.set(xlabel=xlabel, ylabel=f"share of {unit}s that scored more", ylim=(-0.02, 1.02))
        axes.use_sticky_edges = False
        axes.autoscale(axis="x")
        legend_beside(axes)
    note = f"The share of each set-up's {unit}s that are above a score."
    return Picture("profiles", "Performance profiles", note, figure)
