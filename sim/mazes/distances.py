"""Maze distances in ticks. The tables are quadratic, so only those who need one build it."""

from collections.abc import Callable

import numpy as np

from sim.directions import has
from sim.errors import InputError
from sim.jit import Array, Record, allocating_kernel, rule
from sim.mazes.layout import TILE
from sim.mazes.tables import Maze

FAR = 0x7FFF  # the distance where there is no way: the largest int16
MAX_ENTRIES = 400_000_000

Pairs = tuple[Array, Array]  # targets, and a position that is at distance 0 from each


def position_distances(maze: Maze) -> Array:
    """The ticks between any two positions of a board, as int16[position, other.local]."""
    return distance_table(maze, int(maze.boards["positions"].max()), lambda spots: (spots["local"], spots["local"]))


def food_distances_round(maze: Maze, pellets: Array, detour: int) -> Array:
    """As `food_distances`, but passing over one of `pellets`[board, food] counts as up to `detour` ticks."""
    spots = maze.spots.copy()
    centres = food_positions(maze)[pellets]
    spots["next"][centres] = centres[:, None]
    direct = food_distances(maze)
    return np.minimum(food_distances(maze._replace(spots=spots)), direct.clip(max=FAR - detour) + detour)


def food_positions(maze: Maze) -> Array:
    """Where each food is, as uint32[board, food]: of the positions that eat it, the nearest to its tile."""
    spots = maze.spots
    foods, eaters = _eaters(spots)
    boards = spots["board"][eaters]
    tiles = maze.foods[boards, foods]
    gaps = abs(spots["x"][eaters] - TILE * tiles["column"]) + abs(spots["y"][eaters] - TILE * tiles["row"])
    order = np.lexsort((gaps, foods, boards))
    keys = boards.astype(int) << 16 | foods  # one for each (board, food)
    _, firsts = np.unique(keys[order], return_index=True)
    nearest = order[firsts]
    positions = np.repeat(maze.boards["start"][:, None], maze.foods.shape[1], axis=1)
    positions[boards[nearest], foods[nearest]] = eaters[nearest]
    return positions


def _eaters(spots: Array) -> Pairs:
    """Each food, paired with each position that eats it."""
    eats = np.column_stack([spots["pellet"], spots["block"]])
    positions, slots = np.nonzero(eats)
    return eats[positions, slots], positions


def food_distances(maze: Maze) -> Array:
    """The ticks from each position to the nearest one that eats each food, as int16[position, food]."""
    return distance_table(maze, maze.foods.shape[1], _eaters)


def distance_table(maze: Maze, targets: int, pairs_of: Callable[[Array], Pairs]) -> Array:
    """The ticks from each position to each target, as int16[position, target]; FAR where there is no way.

    `pairs_of` says where the targets are. It is given one board's spots, and numbers them from 0.
    """
    if targets * len(maze.spots) > MAX_ENTRIES:
        raise InputError(
            f"this set-up needs a table of {targets * len(maze.spots):,} maze distances; "
            f"the limit is {MAX_ENTRIES:,}. Use a smaller maze."
        )
    table = np.empty((len(maze.spots), targets), np.int16)
    for board in maze.boards:
        here = slice(board.first, board.first + board.positions)
        groups, sources = pairs_of(maze.spots[here])
        order = np.argsort(groups, kind="stable")
        starts = np.searchsorted(groups[order], np.arange(targets + 1))
        table[here] = breadth_first(maze.spots[here]["next"] - board.first, sources[order].astype(int), starts).T
    return table


@allocating_kernel
def breadth_first(neighbours: Array, sources: Array, starts: Array) -> Array:
    """Distances by breadth-first search: one row for each run of sources, `sources[starts[i]:starts[i + 1]]`."""
    distances = np.full((len(starts) - 1, len(neighbours)), FAR, np.int16)
    queue = np.empty(len(neighbours), np.uint32)
    for group in range(len(distances)):
        _fill(distances[group], neighbours, sources[starts[group] : starts[group + 1]], queue)
    return distances


@rule
def _fill(distance: Array, neighbours: Array, sources: Array, queue: Array) -> None:
    """Fill a row that is all FAR with the steps from the nearest source."""
    head, tail = 0, 0
    for source in sources:
        distance[source] = 0
        queue[tail] = source
        tail += 1
    while head < tail:
        here = queue[head]
        head += 1
        for direction in range(4):
            there = neighbours[here, direction]
            if distance[there] == FAR:
                distance[there] = min(distance[here] + 1, FAR - 1)
                queue[tail] = there
                tail += 1


@rule
def nearest_food(distances: Array, food: Array, first: int, last: int) -> int:
    """The least of one position's food distances, among the uneaten of `first` to `last`; FAR if none."""
    nearest = np.int16(FAR)
    for index in range(np.uint32(first), np.uint32(last + 1)):
        # Without a branch, so that it vectorises: eaten food is 0, and 0 - 1 sets every bit, which leaves FAR.
        nearest = min(nearest, np.int16((distances[index] | food[index] - 1) & FAR))
    return nearest  # type: ignore[return-value]


@rule
def nearest_ways(distances: Array, spot: Record, ways: int, target: int, sign: int) -> int:
    """The mask of those `ways` that lead nearest to a table's target, or with sign -1 farthest from it."""
    best = 0
    least = FAR + 1
    for direction in range(4):
        if has(ways, direction):
            distance = sign * distances[spot.next[direction], target]
            if distance < least:
                best = 0
                least = distance
            best |= (distance == least) << direction  # without a branch, which is hard to predict
    return best
