"""Where the dots that are left lie, kept up to date meal by meal, for an encoding that asks on every tick."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.directions import MEMBERS, NOT_BACK
from sim.jit import Array, copy_into, fields, one_buffer, rule
from sim.mazes.distances import FAR, food_distances_round, nearest_food
from sim.mazes.tables import Maze, food_grids

LANES = 32  # a row of distances is filled up to a multiple of this, so that none is left over to compare singly

# One step along a corridor. Step 4 * position + direction is the one from that position in that direction.
CORRIDOR_STEP = fields(
    following="u4",  # the next step along the corridor
    block="u4",  # of 2 x 2 tiles, where this step ends
)


class DotMap(NamedTuple):
    """The dots of one game, by their number and by the block of 2 x 2 tiles that a sprite would find them in."""

    distances: Array  # int16[position, food]; FAR for all but dots
    steps: Array  # CORRIDOR_STEP[step]
    width: int  # blocks in a row. The first row and column lie off the board
    full_blocks: Array  # uint8[board, block]: the dots in each at the start
    blocks: Array  # uint8[block]: those that are left
    is_left: Array  # uint8[food]
    memory: Array  # the buffer that holds those two


def new_dot_map(maze: Maze, detour: int) -> DotMap:
    """A dot map for a maze. On the way to a dot, passing over a pellet counts as up to `detour` ticks."""
    numbers = np.arange(maze.foods.shape[1])
    is_pellet = (numbers > 0) & (numbers <= maze.boards["pellets"][:, None])
    distances = np.full((len(maze.spots), len(numbers) + -len(numbers) % LANES), FAR, np.int16)
    distances[:, : len(numbers)] = food_distances_round(maze, is_pellet, detour)
    distances[:, : len(numbers)][is_pellet[maze.spots["board"]]] = FAR

    dots = np.pad(food_grids(maze)[0] > 0, ((0, 0), (1, 1), (1, 1)))
    blocks = sliding_window_view(dots, (2, 2), axis=(1, 2)).sum(axis=(3, 4), dtype=np.uint8)
    width = blocks.shape[2]
    full_blocks = blocks.reshape(len(blocks), -1)

    ends = maze.spots["next"]
    steps = np.zeros(ends.shape, CORRIDOR_STEP)
    steps["following"] = 4 * ends + MEMBERS[maze.spots["exits"][ends] & NOT_BACK[:4], 0]
    steps["block"] = (maze.spots["row"][ends].astype(int) + 1) * width + maze.spots["column"][ends] + 1
    changing = one_buffer(("u1", full_blocks.shape[1]), ("u1", distances.shape[1]))
    return DotMap(distances, steps.reshape(-1), width, full_blocks, *changing)


@rule
def fill_board(dot_map: DotMap, board: int) -> None:
    """Put all of a board's dots on the map."""
    dot_map.is_left[:] = 1
    copy_into(dot_map.blocks, dot_map.full_blocks[board])


@rule
def remove_dot(dot_map: DotMap, maze: Maze, board: int, dot: int) -> None:
    """Take a dot off the map, and out of the four blocks that hold its tile."""
    dot_map.is_left[dot] = 0
    tile = maze.foods[board, dot]
    for row in range(2):
        for column in range(2):
            dot_map.blocks[(tile.row + row) * dot_map.width + tile.column + column] -= 1


@rule
def nearest_dot(dot_map: DotMap, position: int) -> int:
    """The ticks from a position to the nearest dot, or FAR."""
    return nearest_food(dot_map.distances[position], dot_map.is_left, 0, len(dot_map.is_left) - 1)


@rule
def dots_ahead(dot_map: DotMap, position: int, direction: int, length: int) -> tuple[int, int]:
    """Of a corridor's first `length` steps, how many find a dot, and how many come before the first that does."""
    step = np.uint32(4 * position + direction)
    dots = bare = 0
    for _ in range(length):
        # Without branches, since where the dots are is hard to predict.
        dots += dot_map.blocks[dot_map.steps[step].block] > 0
        bare += dots == 0
        step = dot_map.steps[step].following
    return dots, bare
