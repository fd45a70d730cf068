"""Maps of where Pac-Man went, where he died and which dots he left."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from analysis.figures.canvas import Picture, panels, wrapped
from analysis.setups import Setup
from analysis.traces import MAX_EPISODES, Footprints, footprints
from sim.mazes.layout import GATE, TILE, WALL


def maze_maps(setups: Sequence[Setup], note: str) -> Picture:
    """Three maps for each set-up: ticks spent, deaths, and dots left."""
    figure, grid = panels(3 * len(setups), (3.9, 3.6), columns=3)
    for row, setup in enumerate(setups):
        found = footprints(setup)
        went, died, left = grid[3 * row : 3 * row + 3]
        for axes, counts, title in ((went, found.visits, "ticks spent"), (died, found.deaths, "deaths")):
            _draw(axes, found, np.reshape(list(counts), (-1, 2)) / TILE, np.array(list(counts.values())), title)
        foods = found.world.maze.foods[0][found.left > 0]
        _draw(left, found, np.column_stack([foods["column"], foods["row"]]), found.left[found.left > 0], "dots left")
        went.set_ylabel(wrapped(setup.name, 36))
    figure.set_layout_engine("constrained", w_pad=0.12)
    text = f"Per episode, over up to {MAX_EPISODES} test episodes on each set-up's first maze. {note}"
    return Picture("maps", "Maze maps", text, figure)


def _draw(axes: Axes, found: Footprints, tiles: np.ndarray, counts: np.ndarray, title: str) -> None:
    walls = found.layout.tiles(WALL + GATE)
    axes.imshow(walls, cmap=ListedColormap(["white", ".82"]), interpolation="nearest")
    if len(tiles):
        order = np.argsort(counts)
        size = (150 / max(walls.shape)) ** 2
        xs, ys = tiles[order].T + 0.5
        dots = axes.scatter(xs, ys, c=counts[order] / found.episodes, s=size, cmap="viridis_r", vmin=0, linewidths=0)
        axes.figure.colorbar(dots, ax=axes, fraction=0.05, pad=0.02)
    axes.set(xticks=[], yticks=[], xlim=(-0.5, walls.shape[1] - 0.5))
    axes.set_title(title if len(tiles) else f"{title}: none", fontsize=9)
