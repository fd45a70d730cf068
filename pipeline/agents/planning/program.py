"""A shortest route over all of a board's food, from an integer program over its lanes.

The program picks a use for each lane such that a route can leave every node as often as it enters it.
Parts that are cut off from the start are then ruled out, and it is solved again, unless joining them
on cost nothing.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import scipy

from pipeline.agents.planning.board import Board
from pipeline.agents.planning.lanes import Graph, Lane, Use, lane_graph, route_of, strays

EXACT_LANES = 90  # past this, the program is solved once, and only to within 2%
MAX_ROUNDS = 12
MAX_NODES = 300  # of the solver's search tree, over all rounds

Term = tuple[object, float]  # a variable and its factor


class Program:
    """Variables are ("use", lane, index), ("ends", node), ("visits", node) and ("pairs", node)."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.nodes_left = graph, MAX_NODES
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
        """A use for each lane, or none at all once the solver has run out of nodes."""
        costs, (factors, rows, columns) = np.zeros(len(self.columns)), zip(*self.entries)
        for variable, _, use in self.uses:
            costs[self.columns[variable]] = use.cost
        constraint = scipy.optimize.LinearConstraint(
            scipy.sparse.coo_array((factors, (rows, columns))), *zip(*self.limits)
        )
        options = {"mip_rel_gap": gap, "node_limit": max(self.nodes_left, 0)}
        result = scipy.optimize.milp(costs, constraints=constraint, integrality=1, bounds=(0, 3), options=options)
        if not result.success:
            return []
        self.nodes_left -= result.mip_node_count
        return [use for variable, _, use in self.uses if result.x[self.columns[variable]] > 0.5]


@lru_cache(maxsize=32)  # a run has a dry run first, and a sweep's runs share their mazes
def solved_route(board: Board) -> tuple[int, ...]:
    """The directions, a tick each; none if the solver found nothing within its limit."""
    graph = lane_graph(board)
    program, is_exact = Program(graph), len(graph.lanes) <= EXACT_LANES
    routes: list[tuple[int, ...]] = []
    for _ in range(MAX_ROUNDS if is_exact else 1):
        uses = program.solve(0 if is_exact else 0.02)
        if not uses:
            break
        routes.append(tuple(route_of(graph, uses)))
        if min(map(len, routes)) <= sum(use.cost for use in uses):  # no route can be shorter
            break
        for part in strays(graph, uses):
            program.join(part)
    return min(routes, key=len, default=())
