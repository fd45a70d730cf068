"""Final test scores."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns

from analysis.figures.canvas import PALETTE, Picture, draw_ceilings, label_rows, legend_beside, rows_axes, series_panels
from analysis.scores import score_interval
from analysis.setups import Setup


def final_scores(setups: Sequence[Setup]) -> Picture:
    names = [setup.name for setup in setups]
    figure, axes = rows_axes(names)
    for row, setup in enumerate(setups):
        scores, mean, (low, high) = setup.run_means("score"), setup.sample().mean(), score_interval(setup)
        spread = row + (np.linspace(-0.3, 0.3, len(scores)) if len(scores) > 1 else 0 * scores)
        sns.scatterplot(
            x=scores,
            y=spread,
            ax=axes,
            color=PALETTE[0],
            alpha=0.75,
            label="a seed" if row == 0 else None,
            legend=False,
        )
        axes.plot([low, high], [row, row], color=PALETTE[3], linewidth=2)
        axes.plot(mean, row, "D", color=PALETTE[3], markersize=5, label="mean, 95% interval" if row == 0 else None)
    draw_ceilings(axes, setups, vertical=True)
    label_rows(axes, names)
    axes.set(xlabel="mean test score")
    legend_beside(axes)
    return Picture("final_scores", "Final scores", "Each point is one seed's mean over its test episodes.", figure)


def performance_profiles(setups: Sequence[Setup]) -> Picture:
    figure, groups = series_panels(setups)
    for axes, series in groups:
        for setup, label, style in series:
            looks = {"color": style.colour, "linestyle": style.dashes, "label": label, "legend": False}
            sns.ecdfplot(x=setup.sample(), complementary=True, ax=axes, **looks)
        draw_ceilings(axes, [setup for setup, _, _ in series], vertical=True)
        axes.set(xlabel="test score", ylabel="share that scored more", ylim=(-0.02, 1.02))
        axes.use_sticky_edges = False
        axes.autoscale(axis="x")
        legend_beside(axes)
    note = "The share of each set-up's runs, or of its episodes if it does not learn, that are above a score."
    return Picture("profiles", "Performance profiles", note, figure)
