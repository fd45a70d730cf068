"""The window of tiles round Pac-Man, which the Windowed and Vector encodings share."""

from typing import NamedTuple

import numpy as np

from sim.errors import InputError
from sim.jit import Array, rule
from sim.mazes.tables import Maze
from sim.pacman.inputs.signals import Signals, emit

MAX_SIGHTINGS = 200_000_000


class Sightings(NamedTuple):
    """For each position, the things in its window: entries `starts[position]` to `starts[position + 1]`."""

    starts: Array  # uint32[position + 1]
    slots: Array  # uint16[entry]: the tile's place in the window
    things: Array  # uint16[entry]


def window_slots(radius: int) -> Array:
    """Each window tile's place among the inputs, as int[row, column]; -1 for Pac-Man's own block."""
    side = 2 * radius + 2
    shown = np.ones((side, side), bool)
    shown[radius : radius + 2, radius : radius + 2] = False
    return np.where(shown, shown.cumsum().reshape(shown.shape) - 1, -1)


def window_size(radius: int) -> int:
    """The number of tiles in a window, less Pac-Man's own block."""
    return (2 * radius + 2) ** 2 - 4


def tunnel_rows(maze: Maze) -> Array:
    """The rows on which the window wraps round, as bool[board, row]."""
    rows = np.zeros(maze.walls.shape[:2], bool)
    mouths = maze.spots[maze.spots["x"] == 0]
    rows[mouths["board"], mouths["row"]] = rows[mouths["board"], mouths["row"] + 1] = True
    return rows


def sightings(maze: Maze, things: Array, radius: int) -> Sightings:
    """What each position sees of `things`[board, row, column], in which 0 is nothing."""
    if len(maze.spots) * window_size(radius) > MAX_SIGHTINGS:
        raise InputError(f"positions times window tiles is more than the limit of {MAX_SIGHTINGS:,}. Lower the radius.")
    wraps = tunnel_rows(maze)
    is_shown = window_slots(radius) >= 0
    rows, columns = np.nonzero(is_shown)
    margin = (radius, radius + 1)
    views = []
    for index, board in enumerate(maze.boards):
        grid = things[index, :, : board.width].astype(np.uint16)
        sides = np.where(wraps[index, :, None], np.pad(grid, ((0, 0), margin), "wrap"), np.pad(grid, ((0, 0), margin)))
        spots = maze.spots[board.first : board.first + board.positions]
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(sides, (margin, (0, 0))), is_shown.shape)
        views.append(windows[spots["row"], spots["column"]][:, rows, columns])
    seen = np.concatenate(views)
    starts = np.concatenate([[0], np.count_nonzero(seen, axis=1).cumsum()])
    slots = np.broadcast_to(np.arange(seen.shape[1], dtype=np.uint16), seen.shape)
    return Sightings(starts.astype(np.uint32), slots[seen != 0], seen[seen != 0])


@rule
def emit_walls(walls: Sightings, position: int, first_slot: int, value: float, signals: Signals) -> None:
    """Emit `value` for each wall in a position's window."""
    for entry in range(walls.starts[position], walls.starts[position + np.uint32(1)]):
        emit(signals, first_slot + walls.slots[entry], value)
