"""Where each way out of each position leads."""

import numpy as np

from sim.directions import COUNT, MEMBERS, has, must_decide, onward
from sim.jit import Array, fields, kernel
from sim.mazes.tables import Maze

CORRIDOR = fields(
    end="u4",  # the next junction or dead end
    length="i4",  # ticks to it; 0 if the way is blocked
    turn="u4",  # the next corner, junction or dead end
    straight="i4",  # ticks to that
    heading="u1",  # on arriving at the end
)


def corridors_of(maze: Maze) -> Array:
    """The corridor that each direction leads into from each position, as CORRIDOR[position, direction]."""
    corridors = np.zeros((len(maze.spots), 4), CORRIDOR)
    _walk(maze.spots, corridors)
    return corridors


@kernel
def _walk(spots: Array, corridors: Array) -> None:
    for start in range(len(spots)):
        for direction in range(4):
            corridor = corridors[start, direction]
            corridor.end = start
            corridor.turn = start
            corridor.heading = direction
            if not has(spots[start].exits, direction):
                continue
            while True:
                corridor.end = spots[corridor.end].next[corridor.heading]
                corridor.length += 1
                exits = spots[corridor.end].exits
                is_loop = corridor.end == start
                if not corridor.straight and (must_decide(exits, corridor.heading) or is_loop):
                    corridor.turn = corridor.end
                    corridor.straight = corridor.length
                if COUNT[exits] != 2 or is_loop:
                    break
                corridor.heading = MEMBERS[onward(exits, corridor.heading), 0]
