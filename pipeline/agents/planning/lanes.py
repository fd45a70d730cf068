"""A board as a graph of lanes between junctions, the ways to clear each lane, and the route that they add up to."""

from collections import defaultdict
from itertools import product
from typing import Any, NamedTuple

import scipy

from pipeline.agents.planning.board import Board
from sim.directions import COUNT, MEMBERS, OPPOSITE, has, onward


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


def lane_graph(board: Board) -> Graph:
    start, exits, ahead, eats = board.start, board.exits, board.ahead, list(map(set, board.eats))
    nodes = [at for at, ways in enumerate(exits) if COUNT[ways] != 2 or at == start]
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


def route_of(graph: Graph, uses: list[Use]) -> list[int]:
    """The directions that carry out a use for each lane."""
    return _walk(graph, _connected(graph, uses))


def _parts(graph: Graph, uses: list[Use]) -> Any:
    parts = scipy.cluster.hierarchy.DisjointSet(node for lane in graph.lanes for node in lane.ends)
    for lane, use in zip(graph.lanes, uses):
        if use.walks:
            parts.merge(*lane.ends)
    return parts


def strays(graph: Graph, uses: list[Use]) -> list[set[int]]:
    """The parts that these uses visit but do not join to the start."""
    visited = graph.needed | {
        lane.ends[end] for lane, use in zip(graph.lanes, uses) for end in range(2) if use.walks or use.spurs[end]
    }
    return [part for part in _parts(graph, uses).subsets() if graph.start not in part and part & visited]


def _connected(graph: Graph, uses: list[Use]) -> list[Use]:
    """Join what is still cut off by walking the cheapest lanes twice."""
    parts, uses = _parts(graph, uses), list(uses)
    if strays(graph, uses):
        for index in sorted(
            range(len(uses)), key=lambda index: 2 * len(graph.lanes[index].directions[0]) - uses[index].cost
        ):
            if parts.merge(*graph.lanes[index].ends):
                uses[index] = Use(0, 2)
    return uses


def _walk(graph: Graph, uses: list[Use]) -> list[int]:
    """Hierholzer's algorithm. A spur is a loop at its node; the last one is left until the end."""
    ways: dict[int, list[tuple[object, int, list[int]]]] = defaultdict(list)
    finale: list[int] = []
    for number, (lane, use) in enumerate(zip(graph.lanes, uses)):
        for end, node in enumerate(lane.ends):
            steps, depth = lane.directions[end], use.spurs[end]
            ways[node] += [((number, walk), lane.ends[1 - end], steps) for walk in range(use.walks)]
            if use.last == end:
                finale = steps[:depth]
            elif depth:
                ways[node].append(((number, "spur", end), node, steps[:depth] + lane.directions[1 - end][-depth:]))
    stack: list[tuple[int, list[int]]] = [(graph.start, [])]
    legs, used = [], set()
    while stack:
        if not ways[stack[-1][0]]:
            legs.append(stack.pop()[1])
            continue
        name, node, steps = ways[stack[-1][0]].pop()
        if name not in used:
            used.add(name)
            stack.append((node, steps))
    return [step for leg in reversed(legs) for step in leg] + finale
