"""Layouts compiled to look-up tables, so that no pixel or wall test runs in a tick.

A `Maze` holds one or more boards, one for each layout. Positions are numbered across all of them, so any
table by position serves them all. Food is numbered within its board: 0 is nothing, then come the pellets,
then the dots.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from sim.directions import COUNT, OFFSETS
from sim.jit import Array, fields
from sim.mazes.layout import DOT, GATE, STEP, TILE, WALL, Layout
from sim.mazes.survey import survey

MAX_GHOSTS = 4
NOTHING = 0

# A position is a place where a sprite can be, and its spot is the record of what is there.
SPOT = fields(
    x="i2",  # pixels
    y="i2",
    column="i2",  # the tile of (x, y)
    row="i2",
    next="4u4",  # the position one step in each direction; this one where the step is blocked
    local="u4",  # its number within its board
    exits="u1",  # mask of the free directions
    junction="?",  # three or more exits
    board="u2",
    pellet="u2",  # the pellet that is eaten here
    block="4u2",  # the dots in a sprite's 2 x 2 tiles
    covered="9u2",  # the dots on any tile that it touches; the first `reach` are real
    reach="u1",
)
# A board is one layout's part of a maze.
BOARD = fields(
    start="u4",  # position
    first="u4",  # its positions are first .. first + positions - 1
    positions="i4",
    width="i4",  # tiles
    height="i4",
    pellets="i4",
    foods="i4",  # pellets and dots
    ceiling="i4",
)
FOOD = fields(column="i2", row="i2")
# Where one ghost waits, and its way in and out.
HOME = fields(
    door="u4",  # the position where a ghost enters and leaves play
    door_x="i2",  # pixels
    door_y="i2",
    start_x="i2",
    inside_y="i2",
    left="i2",  # it paces between these two x while it waits
    right="i2",
    walled_off="?",  # it never comes out; its door is then the position nearest to its mark
)


class Maze(NamedTuple):
    """One or more layouts compiled to look-up tables, which is the form that a Pac-Man game is played on.

    A board is the part that comes from one `Layout`. Episodes or levels take turns on the boards.
    """

    spots: Array  # SPOT[position]
    boards: Array  # BOARD[board]
    foods: Array  # FOOD[board, food]
    homes: Array  # HOME[board, ghost]
    walls: Array  # bool[board, row, column], the gate included


def compile_maze(layouts: Sequence[Layout]) -> Maze:
    """A maze with a board for each layout."""
    count = len(layouts)
    boards = np.zeros(count, BOARD)
    homes = np.zeros((count, MAX_GHOSTS), HOME)
    tiles = [_food_tiles(layout) for layout in layouts]
    foods = np.zeros((count, 1 + max(map(len, tiles))), FOOD)
    walls = np.zeros((count, max(each.height for each in layouts), max(each.width for each in layouts)), bool)
    spots = []
    first = 0
    for board, (layout, food) in enumerate(zip(layouts, tiles)):
        reachable = survey(layout).reachable
        size = int(reachable.sum())
        numbers = np.full(reachable.shape, -1)
        numbers[reachable] = first + np.arange(size)
        start = numbers[layout.start[1] // STEP, layout.start[0] // STEP]
        boards[board] = (
            start,
            first,
            size,
            layout.width,
            layout.height,
            len(layout.pellets),
            len(food),
            layout.ceiling,
        )
        foods[board, 1 : 1 + len(food)] = food
        homes[board] = _homes(layout, numbers)
        walls[board, : layout.height, : layout.width] = layout.tiles(WALL + GATE)
        spots.append(_spots(layout, food, numbers, board))
        first += size
    return Maze(np.concatenate(spots, dtype=SPOT), boards, foods, homes, walls)


def _food_tiles(layout: Layout) -> list[tuple[int, int]]:
    """The (column, row) of each food, in the order of their numbers."""
    pellets = [(x // TILE, y // TILE) for x, y in layout.pellets]
    return pellets + [(column, row) for row, column in np.argwhere(layout.tiles(DOT)).tolist()]


def _spots(layout: Layout, food: list[tuple[int, int]], numbers: Array, board: int) -> Array:
    """One board's SPOT records. `numbers` has the position at each [y // STEP, x // STEP], or -1."""
    ys, xs = np.nonzero(numbers >= 0)
    spots = np.zeros(len(xs), SPOT)
    spots["x"], spots["y"] = xs * STEP, ys * STEP
    spots["column"], spots["row"] = xs // 2, ys // 2
    spots["local"] = np.arange(len(xs))
    spots["board"] = board
    for direction, (dx, dy) in enumerate(OFFSETS):
        ahead = numbers[ys + dy, (xs + dx) % numbers.shape[1]]
        spots["next"][:, direction] = np.where(ahead >= 0, ahead, numbers[ys, xs])
        spots["exits"] |= (ahead >= 0).astype(np.uint8) << direction
    spots["junction"] = COUNT[spots["exits"]] > 2

    pellets = np.zeros(numbers.shape, int)
    for pellet, (x, y) in enumerate(layout.pellets, 1):
        pellets[y // STEP - 1 : y // STEP + 2, max(x // STEP - 1, 0) : x // STEP + 2] = pellet
    spots["pellet"] = pellets[ys, xs]

    dots = np.zeros((layout.height + 2, layout.width + 2), int)
    dots[:-2, :-2][layout.tiles(DOT)] = np.arange(len(layout.pellets), len(food)) + 1
    near = {(dx, dy): dots[ys // 2 + dy, xs // 2 + dx] for dy in range(3) for dx in range(3)}
    spots["block"] = np.transpose([near[dx, dy] for dy in range(2) for dx in range(2)])
    # A sprite that is half-way between two tiles touches a third column or row.
    covered = np.transpose([dot * (dx < 2 + xs % 2) * (dy < 2 + ys % 2) for (dx, dy), dot in near.items()])
    spots["covered"] = np.sort(covered)[:, ::-1]
    spots["reach"] = np.count_nonzero(covered, axis=1)
    return spots


def _homes(layout: Layout, numbers: Array) -> list[tuple[int, ...]]:
    """Each ghost's HOME record: in the cage, or else at the marks in turn."""
    if cage := survey(layout).cage:
        x, y = cage.door
        room = cage.right - cage.left
        # Evenly spread, and on even pixels, since a ghost crawls two at a time.
        starts = [cage.left + 2 * (room * ghost // (2 * (MAX_GHOSTS - 1))) for ghost in range(MAX_GHOSTS)]
        door = numbers[y // STEP, x // STEP]
        return [(door, x, y, start, cage.inside_y, cage.left, cage.right, False) for start in starts]
    homes: list[tuple[int, ...]] = []
    ys, xs = np.nonzero(numbers >= 0)
    for x, y in islice(cycle(layout.ghost_marks or [layout.start]), MAX_GHOSTS):
        gaps = abs(ys - y // STEP) + abs(xs - x // STEP)
        nearest = gaps.argmin()
        homes.append((numbers[ys[nearest], xs[nearest]], x, y, x, y, x, x, gaps[nearest] > 0))
    return homes


def food_grids(maze: Maze) -> tuple[Array, Array]:
    """The dot on each tile, and the pellet whose top left is there, as two uint16[board, row, column]. 0 is none."""
    dots, pellets = np.zeros((2, *maze.walls.shape), np.uint16)
    for index, board in enumerate(maze.boards):
        for grid, foods in (
            (pellets, np.arange(board.pellets)),
            (dots, np.arange(board.pellets, board.foods)),
        ):
            tiles = maze.foods[index, foods + 1]
            grid[index, tiles["row"], tiles["column"]] = foods + 1
    return dots, pellets
