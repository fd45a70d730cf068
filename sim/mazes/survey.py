"""Where sprites can go in a layout, and whether it can be played."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.directions import OFFSETS
from sim.jit import Array
from sim.mazes.layout import DOT, GATE, STEP, TILE, WALL, Layout, Point


class Flaw(Exception):
    """Why a layout cannot be played, and the tile at fault. The reader adds the file and line."""

    def __init__(self, problem: str, column: int, row: int) -> None:
        super().__init__(problem)
        self.column, self.row = int(column), int(row)


class Cage(NamedTuple):
    """Where the ghosts' cage is, in pixels."""

    door: Point  # just above the gate
    inside_y: int
    left: int  # ghosts pace between these two x
    right: int


class Survey(NamedTuple):
    """What exploring a layout has found."""

    reachable: Array  # bool[y // STEP, x // STEP]
    depth: int  # ticks from the start to the farthest position
    cage: Cage | None


@lru_cache(maxsize=64)
def survey(layout: Layout) -> Survey:
    """Explore a layout from its start. Raises `Flaw`."""
    free = _free_positions(layout)
    start_x, start_y = layout.start
    if not free[start_y // STEP, start_x // STEP]:
        raise _flaw_at(layout.start, "the start needs 2 x 2 tiles of floor, with the mark at the top left")
    reachable, depth = _flood(free, start_x // STEP, start_y // STEP)
    if depth == 0:
        raise _flaw_at(layout.start, "the start is walled in")
    _check_edges(layout, reachable)
    _check_food(layout, reachable)
    for x, y in layout.ghost_marks:
        if not free[y // STEP, x // STEP]:  # one that has room but is walled off is merely harmless
            raise _flaw_at((x, y), "this ghost is cut off from Pac-Man")
    return Survey(reachable, depth, _find_cage(layout, reachable))


def _flaw_at(point: Point, problem: str) -> Flaw:
    return Flaw(problem, point[0] // TILE, point[1] // TILE)


def _free_positions(layout: Layout) -> Array:
    """Where a sprite fits, as bool[y // STEP, x // STEP]. It may stick out at the right, but not at the bottom."""
    half_tiles = layout.tiles(WALL + GATE).repeat(2, axis=0).repeat(2, axis=1)
    open_sided = np.pad(half_tiles, ((0, 0), (0, 3)), constant_values=False)
    floored = np.pad(open_sided, ((0, 3), (0, 0)), constant_values=True)
    return ~sliding_window_view(floored, (4, 4)).max(axis=(2, 3))


def _flood(free: Array, x: int, y: int) -> tuple[Array, int]:
    """The positions that can be reached from one, and the ticks to the farthest."""
    unseen = {(x, y) for y, x in np.argwhere(free).tolist()} - {(x, y)}
    reachable = np.zeros_like(free)
    frontier = {(x, y)}
    depth = -1
    while frontier:
        for x, y in frontier:
            reachable[y, x] = True
        frontier = {((x + dx) % free.shape[1], y + dy) for x, y in frontier for dx, dy in OFFSETS} & unseen
        unseen -= frontier
        depth += 1
    return reachable, depth


def _check_edges(layout: Layout, reachable: Array) -> None:
    for y in np.flatnonzero(reachable[:, 0] != reachable[:, -1]).tolist():
        column = 0 if reachable[y, 0] else layout.width - 1
        raise Flaw("this tunnel has only one end: the same rows are closed on the other side", column, y // 2)
    for row, y in ((0, 0), (layout.height - 1, 2 * layout.height - 4)):
        for x in np.flatnonzero(reachable[y]).tolist():
            raise Flaw("the outer wall is open here, and tunnels run only from side to side", x // 2, row)


def _check_food(layout: Layout, reachable: Array) -> None:
    def unreachable(food: str, hint: str, column: int, row: int) -> Flaw:
        problem = f"Pac-Man cannot reach this {food}"
        return Flaw(problem if layout.from_cells else f"{problem} ({hint})", column, row)

    corners = reachable.reshape(layout.height, 2, layout.width, 2).any(axis=(1, 3))
    in_a_block = sliding_window_view(np.pad(corners, ((1, 0), (1, 0))), (2, 2)).any(axis=(2, 3))
    for row, column in np.argwhere(layout.tiles(DOT) & ~in_a_block):
        raise unreachable("dot", "corridors are two tiles wide", column, row)
    taken: set[Point] = set()
    for x, y in layout.pellets:
        if not reachable[y // STEP, x // STEP]:
            raise unreachable("pellet", "its mark is the top left of 2 x 2 tiles", x // TILE, y // TILE)
        covered = {(x + dx, y + dy) for dx in range(0, 2 * TILE, STEP) for dy in range(0, 2 * TILE, STEP)}
        if covered & taken:
            raise _flaw_at((x, y), "this pellet overlaps another (a pellet fills 2 x 2 tiles)")
        taken |= covered
    if layout.ceiling == 0:
        raise _flaw_at(layout.start, "the maze has no dots or pellets")


def _find_cage(layout: Layout, reachable: Array) -> Cage | None:
    gate = np.argwhere(layout.tiles(GATE)).tolist()
    if not gate:
        return None
    (row, first), (last_row, last) = gate[0], gate[-1]
    if row != last_row or last - first + 1 != len(gate) or len(gate) < 2:
        raise Flaw("the gate must be one horizontal run of two or more tiles", last, last_row)
    door = ((first + last + 1) * TILE // 2 - TILE, (row - 2) * TILE)
    if row < 2 or not reachable[door[1] // STEP, door[0] // STEP]:
        raise Flaw("the gate needs a corridor right above it", first, row)
    blocked = layout.tiles(WALL)[row + 1 : row + 3].max(axis=0, initial=False)
    before, after = np.flatnonzero(blocked[:first]), np.flatnonzero(blocked[first:]) + first
    inside_y = (row + 1) * TILE
    if not (before.size and after.size and after[0] > last and row + 3 < layout.height):
        raise Flaw("the gate needs a walled cage below it, two tiles high and as wide as the gate", first, row)
    if reachable[inside_y // STEP, door[0] // STEP]:
        raise Flaw("the cage below this gate is open to Pac-Man", first, row)
    return Cage(door, inside_y, int(before[-1] + 1) * TILE, int(after[0] - 2) * TILE)
