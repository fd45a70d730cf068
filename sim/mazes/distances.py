"""Maze distances in ticks. The tables are quadratic, so only those who need one build it."""

import numpy as np

from sim.errors import InputError
from sim.jit import Array, allocating_kernel, rule
from sim.mazes.tables import Maze

FAR = 0x7FFF
MAX_ENTRIES = 400_000_000


def food_distances(maze: Maze) -> Array:
    """int16[position, food]: ticks to the nearest position that eats it."""
    spots = maze.spots
    eats = np.column_stack([spots["pellet"], spots["block"]])
    positions, slots = np.nonzero(eats)
    return np.ascontiguousarray(_spread(spots, eats[positions, slots], positions, maze.foods.shape[1]).T)


def _spread(spots: Array, groups: Array, sources: Array, count: int) -> Array:
    """int16[group, position]: the distance from the nearest of the group's sources."""
    if count * len(spots) > MAX_ENTRIES:
        raise InputError(
            f"a table of maze distances would need {count * len(spots):,} entries; "
            f"the limit is {MAX_ENTRIES:,}. Use a smaller maze."
        )
    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], np.arange(count + 1))
    return breadth_first(np.ascontiguousarray(spots["next"]), sources[order], starts)


@allocating_kernel
def breadth_first(neighbours: Array, sources: Array, starts: Array) -> Array:
    """One row of distances for each run `sources[starts[i]:starts[i + 1]]`."""
    distances = np.full((len(starts) - 1, len(neighbours)), FAR, np.int16)
    queue = np.empty(len(neighbours), np.uint32)
    for group in range(len(distances)):
        _fill(distances[group], neighbours, sources[starts[group] : starts[group + 1]], queue)
    return distances


@rule
def _fill(distance: Array, neighbours: Array, sources: Array, queue: Array) -> None:
    head, tail = 0, 0
    for source in sources:
        distance[source], queue[tail] = 0, source
        tail += 1
    while head < tail:
        here = queue[head]
        head += 1
        for direction in range(4):
            there = neighbours[here, direction]
            if distance[there] == FAR:
                distance[there], queue[tail] = min(distance[here] + 1, FAR - 1), there
                tail += 1


@rule
def nearest_food(distances: Array, food: Array, first: int, last: int) -> int:
    """The least of one position's food distances, among the uneaten of `first` to `last`; FAR if none."""
    nearest = np.int16(FAR)
    for index in range(np.uint32(first), np.uint32(last + 1)):
        nearest = min(nearest, distances[index] if food[index] else np.int16(FAR))
    return nearest  # type: ignore[return-value]
