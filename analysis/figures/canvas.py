"""What all figures share: the look, the panels, and the ceiling."""

import io
import math
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.setups import Setup

PALETTE = sns.color_palette("colorblind")
# With mathtext off, a $ in a user's name stays a $.
STYLE = sns.axes_style("whitegrid") | {
    "text.parse_math": False,
    "font.size": 9,
    "pdf.fonttype": 42,
    "grid.color": ".9",
}
CEILING: dict[str, Any] = {"color": ".25", "linestyle": "--", "linewidth": 1}


@dataclass(frozen=True)
class Picture:
    """A figure, with its title and a note on how to read it."""

    name: str  # of its files
    title: str
    note: str
    figure: Figure

    def render(self) -> dict[str, bytes]:
        """The figure as PNG and as PDF, by file ending. It is then cleared."""
        png, pdf = io.BytesIO(), io.BytesIO()
        self.figure.savefig(png, format="png", dpi=120)
        self.figure.set_layout_engine("none")  # it is laid out now
        self.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        self.figure.clear()
        return {"png": png.getvalue(), "pdf": pdf.getvalue()}


class Style(NamedTuple):
    """The look of one series, which differs from the others in more than colour."""

    colour: tuple[float, float, float]
    dashes: Any
    marker: str


SERIES = [Style(*each) for each in zip(PALETTE, ("-", "--", ":", "-.", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1))), "osD^vP")]


def styled() -> AbstractContextManager[None]:
    """A context in which figures get the house style."""
    return mpl.rc_context(STYLE)


def wrapped(name: str, width: int = 40) -> str:
    """A name broken into lines of at most that width."""
    return textwrap.fill(name, width, break_on_hyphens=False)


def rows_axes(names: Sequence[str]) -> tuple[Figure, Axes]:
    """Axes that are tall enough for a labelled row for each name."""
    lines = max(wrapped(name).count("\n") + 1 for name in names)
    figure = Figure((9, 1.1 + len(names) * max(0.38, 0.17 * lines + 0.1)), layout="constrained")
    return figure, figure.subplots()


def label_rows(axes: Axes, names: Sequence[str]) -> None:
    """Name the rows of the axes, from the top down."""
    axes.set_yticks(range(len(names)), [wrapped(name) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), ylabel=None)


def panels(count: int, size: tuple[float, float] = (8, 4), columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of panels, each of `size` inches."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False).flat)
    for spare in grid[count:]:
        spare.remove()
    return figure, grid[:count]


def series_panels(setups: Sequence[Setup]) -> tuple[Figure, list[tuple[Axes, list[tuple[Setup, str, Style]]]]]:
    """A panel for every few set-ups, tall enough for its legend, and each set-up's label and style."""
    # The space keeps a name that begins with _ in a legend.
    labels = [f" {wrapped(setup.name, 38)}" for setup in setups]
    series = list(zip(setups, labels, SERIES * len(setups)))
    groups = [series[first : first + len(SERIES)] for first in range(0, len(series), len(SERIES))]
    lines = max(sum(label.count("\n") + 1.4 for _, label, _ in group) for group in groups)
    figure, grid = panels(len(groups), (9, max(3.6, 0.16 * lines + 0.9)))
    return figure, list(zip(grid, groups))


def legend_beside(axes: Axes) -> None:
    """Put the legend to the right of the axes."""
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)


def ceiling_name(ceilings: Sequence[np.ndarray]) -> str:
    """What to call the set-ups' ceilings in a legend. One whose mazes differ in theirs is drawn at their mean."""
    return "mean ceiling" if any(map(np.ptp, ceilings)) else "ceiling"


def draw_ceilings(axes: Axes, ceilings: Sequence[np.ndarray], vertical: bool = False) -> None:
    """Draw a line at each set-up's mean ceiling, with one entry in the legend for them all."""
    means = sorted({round(each.mean()) for each in ceilings})
    name = ceiling_name(ceilings)
    label = f"{name} {', '.join(map(str, means))}" if len(means) <= 3 else f"{name}s"
    draw_line = axes.axvline if vertical else axes.axhline
    for mean in means:
        draw_line(mean, label=label, **CEILING)
        label = "_"  # a legend leaves it out
