"""The champions' networks: their size against their score, and their wiring."""

from collections.abc import Sequence

import seaborn as sns
from matplotlib.collections import LineCollection

from analysis.figures.canvas import PALETTE, Picture, draw_ceilings, legend_beside, panels, series_panels, wrapped
from analysis.setups import Setup
from pipeline.learning.champion import read_champion
from pipeline.learning.diagram import MAX_LINKS, diagram_of
from pipeline.results.store import CHAMPION

MAX_NAMED_INPUTS = 24
LOG_SCALE_RATIO = 20  # of the most links to the fewest, past which their axis is logarithmic


def links_against_score(setups: Sequence[Setup]) -> Picture:
    """A scatter plot of each run's mean test score against its champion's links."""
    figure, groups = series_panels(setups)
    for axes, series in groups:
        for setup, label, style in series:
            links = [run.links for run in setup.runs]
            sns.scatterplot(
                x=links,
                y=setup.sample().values,
                ax=axes,
                color=style.colour,
                marker=style.marker,
                s=40,
                label=label,
                legend=False,
            )
        draw_ceilings(axes, [setup.counted("ceiling") for setup, _, _ in series])
        axes.set(xlabel="the champion's links", ylabel="mean test score")
        if axes.dataLim.x1 > LOG_SCALE_RATIO * max(axes.dataLim.x0, 1):
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
        legend_beside(axes)
    return Picture("links", "Links against score", "Each point is one run.", figure)


def champions(setups: Sequence[Setup], note: str) -> Picture:
    """A diagram of the champion's network in each set-up's best run."""
    figure, grid = panels(len(setups), (4.2, 4), columns=3)
    for axes, setup in zip(grid, setups):
        champion = read_champion(setup.best_run.folder / CHAMPION)
        diagram = diagram_of(champion)
        weights = [weight for _, _, weight in diagram.links]
        colours = [(*PALETTE[0 if weight > 0 else 1], 0.15 + 0.85 * abs(weight)) for weight in weights]
        lines = [(source, target) for source, target, _ in diagram.links]
        axes.add_collection(
            LineCollection(lines, colors=colours, linewidths=[0.4 + 1.4 * abs(weight) for weight in weights])
        )
        xs, ys = zip(*diagram.places.values())
        axes.scatter(xs, ys, s=[30 if x else 5 for x, _ in diagram.places.values()], color=".2", zorder=3)
        inputs = sum(x == 0 for x, _ in diagram.places.values())
        for number, name in diagram.names.items():
            x, y = diagram.places[number]
            if x > 0:
                axes.text(x + 0.03, y, name, ha="left", va="center", fontsize=7 + x)
            elif inputs <= MAX_NAMED_INPUTS:
                axes.text(-0.03, y, name, ha="right", va="center", fontsize=7)
        size = f"links: {len(champion.links)}, neurons: {len(champion.neurons)}"
        axes.set(xlim=(-0.13, 1.18), ylim=(1.02, -0.02))
        axes.set_title(f"{wrapped(setup.name, 50)}\n{size}", fontsize=9)
        axes.set_axis_off()
    text = f"Each set-up's best run: inputs at the left, and up to {MAX_LINKS} links, positive in blue. {note}"
    return Picture("champions", "Champions' networks", text, figure)
