"""What all figures share: the look, the panels, and the ceiling."""

import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.setups import Setup

PALETTE = sns.color_palette("colorblind")
DASHES = ("-", "--", ":", "-.")
# With mathtext off, a $ in a user's name stays a $.
STYLE = sns.axes_style("whitegrid") | {
    "text.parse_math": False,
    "font.size": 9,
    "pdf.fonttype": 42,
    "grid.color": ".9",
}


@dataclass(frozen=True)
class Picture:
    name: str  # of its files
    title: str
    note: str
    figure: Figure

    def save(self, folder: Path) -> None:
        self.figure.savefig(folder / f"{self.name}.png", dpi=130)
        self.figure.savefig(folder / f"{self.name}.pdf", metadata={"CreationDate": None})


def styled() -> AbstractContextManager[None]:
    return mpl.rc_context(STYLE)


def wrapped(name: str, width: int = 40) -> str:
    return textwrap.fill(name, width, break_on_hyphens=False)


def rows_axes(names: Sequence[str]) -> tuple[Figure, Axes]:
    """Axes that are tall enough for a labelled row for each name."""
    lines = max(wrapped(name).count("\n") + 1 for name in names)
    figure = Figure((8, 1.3 + len(names) * max(0.38, 0.17 * lines + 0.1)), layout="constrained")
    return figure, figure.subplots()


def label_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [wrapped(name) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), ylabel=None)


def panels(count: int, size: tuple[float, float] = (8, 4), columns: int = 1) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False).flat)
    for spare in grid[count:]:
        spare.remove()
    return figure, grid[:count]


def legend_beside(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)


def draw_ceilings(axes: Axes, setups: Sequence[Setup], vertical: bool = False) -> None:
    ceilings = sorted({round(setup.ceiling) for setup in setups})
    label = f"ceiling {', '.join(map(str, ceilings))}" if len(ceilings) <= 3 else "ceilings"
    for ceiling in ceilings:
        (axes.axvline if vertical else axes.axhline)(ceiling, color=".25", linestyle="--", linewidth=1, label=label)
        label = "_"
