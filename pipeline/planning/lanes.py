"""A board as a graph of lanes between junctions, and the ways in which a route can clear each lane."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from sim.directions import COUNT, MEMBERS, OPPOSITE, has, onward
from sim.mazes.tables import Maze


class Use(NamedTuple):
    """Either walks from end to end, or a spur in and out again from each end."""

    cost: int
    walks: int = 0
    spurs: tuple[int, int] = (0, 0)  # their depths
    last: int | None = None  # the end whose spur is the last of the route, and so is not walked back


class Lane(NamedTuple):
    ends: tuple[int, int]  # positions
    directions: tuple[list[int], list[int]]  # the steps from each end to the other
    uses: list[Use]


class Graph(NamedTuple):
    start: int
    lanes: list[Lane]
    needed: set[int]  # the nodes that have food of their own


def lane_graph(maze: Maze, board: int) -> Graph:
    start, first, count = (int(maze.boards[name][board]) for name in ("start", "first", "positions"))
    spots = maze.spots[first : first + count]
    exits, ahead = (dict(enumerate(spots[name].tolist(), first)) for name in ("exits", "next"))
    eats = {
        at: {pellet, *block} - {0}
        for at, (pellet, block) in enumerate(zip(spots["pellet"].tolist(), spots["block"].tolist()), first)
    }
    nodes = [at for at in exits if COUNT[exits[at]] != 2 or at == start]
    taken: set[int] = set()
    needed = {start}
    for node in nodes:
        if node != start and eats[node] - taken:  # nothing is eaten at the start until he comes back to it
            needed.add(node)
            taken |= eats[node]
    lanes, walked = [], set()
    for node, direction in product(nodes, range(4)):
        if not has(exits[node], direction) or (node, direction) in walked:
            continue
        steps, here, depths = list[int](), node, defaultdict(list)
        while not steps or (COUNT[exits[here]] == 2 and here != start):
            direction = int(MEMBERS[onward(exits[here], direction), 0]) if steps else direction
            steps.append(direction)
            here = ahead[here][direction]
            for food in eats[here] - taken:
                depths[food].append(len(steps))
        taken |= depths.keys()
        back = [int(OPPOSITE[step]) for step in reversed(steps)]
        walked.add((here, back[0]))
        reaches = [(found[0], max(len(steps) - found[-1], 1)) for found in depths.values()]
        lanes.append(Lane((node, here), (steps, back), _uses(len(steps), reaches)))
    return Graph(start, lanes, needed)


def _uses(length: int, reaches: list[tuple[int, int]]) -> list[Use]:
    """`reaches` has each food's depth from either end. Of the spurs that start alike, only the best is kept."""
    best: dict[tuple[bool, bool, int | None], Use] = {}
    for near in {0} | {near for near, _ in reaches}:
        spurs = near, max((far for other, far in reaches if other > near), default=0)
        for last in (None, *(end for end in range(2) if spurs[end])):
            use = Use(2 * sum(spurs) - (0 if last is None else spurs[last]), 0, spurs, last)
            kind = (spurs[0] > 0, spurs[1] > 0, last)
            best[kind] = min(best.get(kind, use), use, key=lambda each: each.cost)
    return [Use(length, 1), Use(2 * length, 2), *best.values()]
