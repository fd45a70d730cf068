"""A shortest route over all of a board's food, from an integer program over its lanes.

The program picks a use for each lane such that a route can leave every node as often as it enters it.
Parts that are cut off from the start are then ruled out, and it is solved again, unless joining them
on cost nothing. Its limits are counts, not seconds, so the route is the same every time.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy  # its parts load on first use, so runs that plan no route do not wait for them

from pipeline.planning.lanes import Graph, Lane, Use, lane_graph
from sim.mazes.tables import Maze

MAX_LANES = 3000  # past this, no route is planned
EXACT_LANES = 90  # past this, the program is solved once, and only to within 2%
MOST_ROUNDS = 12

Term = tuple[object, float]  # a variable and its factor


class Program:
    """Variables are ("use", lane, index), ("ends", node), ("visits", node) and ("pairs", node)."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.columns: dict[object, int] = {}
        self.entries: list[tuple[float, int, int]] = []
        self.limits: list[tuple[float, float]] = []
        self.uses = [
            (("use", number, index), lane, use)
            for number, lane in enumerate(graph.lanes)
            for index, use in enumerate(lane.uses)
        ]
        self.at: dict[int, list[tuple[object, Lane, Use, int]]] = defaultdict(list)
        for variable, lane, use in self.uses:
            for end, node in enumerate(lane.ends):
                self.at[node].append((variable, lane, use, end))
        for number, lane in enumerate(graph.lanes):
            self.require([(("use", number, index), 1) for index in range(len(lane.uses))], 1, 1)
        self.require([term for node in self.at for term in self._finishing(node)], 1, 1)
        for node, touching in self.at.items():
            odd = [(variable, 1) for variable, _, use, _ in touching if use.walks == 1]
            self.require([*odd, *self._finishing(node), (("pairs", node), -2)], *[-(node == graph.start)] * 2)
            visits = ("visits", node)
            self.require([(visits, 1)], node in graph.needed, 1)
            for name, _, use, end in touching:
                if node not in graph.needed and (use.walks or use.spurs[end]):
                    self.require([(visits, 1), (name, -1)], 0, 1)
            if node != graph.start:
                self.join({node})

    def _finishing(self, node: int) -> list[Term]:
        return [(("ends", node), 1), *((variable, 1) for variable, _, use, end in self.at[node] if use.last == end)]

    def require(self, terms: Iterable[Term], low: float, high: float) -> None:
        self.entries += [
            (factor, len(self.limits), self.columns.setdefault(name, len(self.columns))) for name, factor in terms
        ]
        self.limits.append((low, high))

    def join(self, part: set[int]) -> None:
        """A part that is visited is entered, and is left again unless the route ends in it."""
        terms: list[Term] = [(("visits", min(part & self.graph.needed or part)), -2)]
        for node in sorted(part):
            terms += self._finishing(node)
            terms += [
                (name, use.walks)
                for name, lane, use, end in self.at[node]
                if use.walks and lane.ends[1 - end] not in part
            ]
        self.require(terms, 0, np.inf)

    def solve(self, gap: float) -> list[Use]:
        costs, (factors, rows, columns) = np.zeros(len(self.columns)), zip(*self.entries)
        for variable, _, use in self.uses:
            costs[self.columns[variable]] = use.cost
        constraint = scipy.optimize.LinearConstraint(
            scipy.sparse.coo_array((factors, (rows, columns))), *zip(*self.limits)
        )
        values = scipy.optimize.milp(
            costs, constraints=constraint, integrality=1, bounds=(0, 3), options={"mip_rel_gap": gap}
        ).x
        return [use for variable, _, use in self.uses if values[self.columns[variable]] > 0.5]


def plan_route(maze: Maze, board: int) -> list[int]:
    """The directions, a tick each."""
    graph = lane_graph(maze, board)
    if len(graph.lanes) > MAX_LANES:
        return []
    program, is_exact = Program(graph), len(graph.lanes) <= EXACT_LANES
    routes = []
    for _ in range(MOST_ROUNDS if is_exact else 1):
        uses = program.solve(0 if is_exact else 0.02)
        routes.append(_walk(graph, _connected(graph, uses)))
        if min(map(len, routes)) <= sum(use.cost for use in uses):  # no route can be shorter
            break
        for part in _strays(graph, uses, _parts(graph, uses)):
            program.join(part)
    return min(routes, key=len)


def _parts(graph: Graph, uses: list[Use]) -> Any:
    parts = scipy.cluster.hierarchy.DisjointSet(node for lane in graph.lanes for node in lane.ends)
    for lane, use in zip(graph.lanes, uses):
        if use.walks:
            parts.merge(*lane.ends)
    return parts


def _strays(graph: Graph, uses: list[Use], parts: Any) -> list[set[int]]:
    visited = graph.needed | {
        lane.ends[end] for lane, use in zip(graph.lanes, uses) for end in range(2) if use.walks or use.spurs[end]
    }
    return [part for part in parts.subsets() if graph.start not in part and part & visited]


def _connected(graph: Graph, uses: list[Use]) -> list[Use]:
    """Join what is still cut off by walking the cheapest lanes twice."""
    parts, uses = _parts(graph, uses), list(uses)
    if _strays(graph, uses, parts):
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
