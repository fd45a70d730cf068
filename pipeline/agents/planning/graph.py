"""A board as a graph of corridors, the ways to clear each corridor, and the route that they add up to."""

from collections import defaultdict
from itertools import product
from typing import Any, NamedTuple

import scipy

from pipeline.agents.planning.board import Board
from sim.directions import COUNT, MEMBERS, OPPOSITE, has, onward


class Use(NamedTuple):
    """A way to clear a corridor: either walks from end to end, or a spur in and out again from each end."""

    cost: int  # ticks
    walks: int = 0
    spurs: tuple[int, int] = (0, 0)  # their depths
    last: int | None = None  # the end whose spur is the last of the route, and so is not walked back


class Corridor(NamedTuple):
    """An edge of the graph: the way from one node to the next."""

    ends: tuple[int, int]  # positions
    directions: tuple[list[int], list[int]]  # the steps from each end to the other
    uses: list[Use]  # the first is a single walk


class Graph(NamedTuple):
    """A board's corridors. Its nodes are the positions of the junctions, the dead ends and the start."""

    start: int
    corridors: list[Corridor]
    needed: set[int]  # the nodes that have food of their own


def corridor_graph(board: Board) -> Graph:
    """The graph of a board. Each food belongs to the first node or corridor that is found to eat it."""
    start = board.start
    exits = board.exits
    eats = [set(foods) for foods in board.eats]
    nodes = [at for at, ways in enumerate(exits) if COUNT[ways] != 2 or at == start]
    taken: set[int] = set()
    needed = {start}
    for node in nodes:
        if node != start and eats[node] - taken:  # nothing is eaten at the start until he comes back to it
            needed.add(node)
            taken |= eats[node]
    corridors = []
    walked = set()
    for node, direction in product(nodes, range(4)):
        if not has(exits[node], direction) or (node, direction) in walked:
            continue
        here = node
        steps: list[int] = []
        depths = defaultdict(list)  # by food: the steps after which it is eaten
        while not steps or (COUNT[exits[here]] == 2 and here != start):
            if steps:
                direction = int(MEMBERS[onward(exits[here], direction), 0])
            steps.append(direction)
            here = board.ahead[here][direction]
            for food in eats[here] - taken:
                depths[food].append(len(steps))
        taken |= depths.keys()
        back = [int(OPPOSITE[step]) for step in reversed(steps)]
        walked.add((here, back[0]))
        reaches = [(found[0], max(len(steps) - found[-1], 1)) for found in depths.values()]
        corridors.append(Corridor((node, here), (steps, back), _uses(len(steps), reaches)))
    return Graph(start, corridors, needed)


def _uses(length: int, reaches: list[tuple[int, int]]) -> list[Use]:
    """The ways to clear a corridor, given each food's depth from either end.

    Of the spurs that start and end alike, only the cheapest are kept.
    """
    best: dict[tuple[bool, bool, int | None], Use] = {}
    for near in {0} | {near for near, _ in reaches}:
        spurs = near, max((far for other, far in reaches if other > near), default=0)
        for last in (None, *(end for end in range(2) if spurs[end])):
            cost = 2 * sum(spurs)
            if last is not None:
                cost -= spurs[last]
            kind = (spurs[0] > 0, spurs[1] > 0, last)
            if kind not in best or cost < best[kind].cost:
                best[kind] = Use(cost, spurs=spurs, last=last)
    return [Use(length, walks=1), Use(2 * length, walks=2), *best.values()]


def route_of(graph: Graph, uses: list[Use]) -> list[int]:
    """The directions that carry out a use for each corridor."""
    return _euler_path(graph, _connected(graph, uses))


def _components(graph: Graph, uses: list[Use]) -> Any:
    """The nodes as a disjoint set, joined by the corridors that are walked from end to end."""
    components = scipy.cluster.hierarchy.DisjointSet(node for corridor in graph.corridors for node in corridor.ends)
    for corridor, use in zip(graph.corridors, uses):
        if use.walks:
            components.merge(*corridor.ends)
    return components


def subtours(graph: Graph, uses: list[Use]) -> list[set[int]]:
    """The sets of nodes that these uses visit but do not join to the start."""
    visited = set(graph.needed)
    for corridor, use in zip(graph.corridors, uses):
        visited.update(node for end, node in enumerate(corridor.ends) if use.walks or use.spurs[end])
    return [nodes for nodes in _components(graph, uses).subsets() if graph.start not in nodes and nodes & visited]


def _connected(graph: Graph, uses: list[Use]) -> list[Use]:
    """The uses, with what is still cut off joined on by walking the cheapest corridors twice."""
    if not subtours(graph, uses):
        return uses
    components = _components(graph, uses)
    extra_costs = [2 * len(corridor.directions[0]) - use.cost for corridor, use in zip(graph.corridors, uses)]
    joined = list(uses)
    for index in sorted(range(len(uses)), key=lambda index: extra_costs[index]):
        if components.merge(*graph.corridors[index].ends):
            joined[index] = Use(0, walks=2)
    return joined


def _euler_path(graph: Graph, uses: list[Use]) -> list[int]:
    """The directions that take every walk and spur once, by Hierholzer's algorithm.

    A spur is a loop at its node; the last one is left until the end.
    """
    ways: dict[int, list[tuple[object, int, list[int]]]] = defaultdict(list)  # by node: name, other end and steps
    last_spur: list[int] = []
    for number, (corridor, use) in enumerate(zip(graph.corridors, uses)):
        for end, node in enumerate(corridor.ends):
            steps = corridor.directions[end]
            depth = use.spurs[end]
            ways[node] += [((number, walk), corridor.ends[1 - end], steps) for walk in range(use.walks)]
            if use.last == end:
                last_spur = steps[:depth]
            elif depth:
                in_and_out = steps[:depth] + corridor.directions[1 - end][-depth:]
                ways[node].append(((number, "spur", end), node, in_and_out))
    stack: list[tuple[int, list[int]]] = [(graph.start, [])]
    legs = []
    used = set()
    while stack:
        here, leg = stack[-1]
        if not ways[here]:
            stack.pop()
            legs.append(leg)
            continue
        name, node, steps = ways[here].pop()
        if name not in used:
            used.add(name)
            stack.append((node, steps))
    return [step for leg in reversed(legs) for step in leg] + last_spur
