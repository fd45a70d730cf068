"""A shortest route over all of a board's food, from an integer program over its corridors.

The program picks a use for each corridor such that a route can leave every node as often as it enters it.
Subtours, which are cut off from the start, are then ruled out, and it is solved again, unless joining them
on cost nothing.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import scipy

from pipeline.agents.planning.board import Board
from pipeline.agents.planning.graph import Corridor, Graph, Use, corridor_graph, route_of, subtours

EXACT_CORRIDORS = 90  # past this, the program is solved once, and only to within INEXACT_GAP
INEXACT_GAP = 0.02  # as a share of the route's length
MAX_ROUNDS = 12
MAX_NODES = 300  # of the solver's search tree, over all rounds
MAX_VALUE = 3  # of any variable

Term = tuple[object, float]  # a variable and its factor


class Program:
    """The integer program of one graph. Its variables are named by tuples:

    ("use", corridor, index): whether the corridor is cleared by that use.
    ("ends", node): whether the route ends at the node.
    ("visits", node): whether the route comes to the node.
    ("pairs", node): a whole number that makes up the parity of the node's walks.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes_left = MAX_NODES
        self.columns: dict[object, int] = {}  # by variable
        self.entries: list[tuple[float, int, int]] = []  # of the matrix: factor, row and column
        self.limits: list[tuple[float, float]] = []  # of each row
        self.uses = [
            (("use", number, index), corridor, use)
            for number, corridor in enumerate(graph.corridors)
            for index, use in enumerate(corridor.uses)
        ]
        self.uses_at: dict[int, list[tuple[object, Corridor, Use, int]]] = defaultdict(list)  # by node, with its end
        for variable, corridor, use in self.uses:
            for end, node in enumerate(corridor.ends):
                self.uses_at[node].append((variable, corridor, use, end))
        # Each corridor has one use, and the route has one end.
        for number, corridor in enumerate(graph.corridors):
            self.require([(("use", number, index), 1) for index in range(len(corridor.uses))], 1, 1)
        self.require([term for node in self.uses_at for term in self._endings(node)], 1, 1)
        for node in self.uses_at:
            self._require_parity(node)
            self._require_visit(node)
            if node != graph.start:
                self.join({node})

    def _require_parity(self, node: int) -> None:
        """Require that a node's single walks and the route's end there are even in number, or odd at the start."""
        single_walks = [(variable, 1) for variable, _, use, _ in self.uses_at[node] if use.walks == 1]
        remainder = -1 if node == self.graph.start else 0
        self.require([*single_walks, *self._endings(node), (("pairs", node), -2)], remainder, remainder)

    def _require_visit(self, node: int) -> None:
        """Require that a node is visited if it is needed, or if a chosen use sets out from it."""
        visits = ("visits", node)
        if node in self.graph.needed:
            self.require([(visits, 1)], 1, 1)
            return
        self.require([(visits, 1)], 0, 1)
        for variable, _, use, end in self.uses_at[node]:
            if use.walks or use.spurs[end]:
                self.require([(visits, 1), (variable, -1)], 0, 1)

    def _endings(self, node: int) -> list[Term]:
        """The terms that add up to 1 if the route ends at a node, or in a spur from it."""
        last_spurs = [(variable, 1) for variable, _, use, end in self.uses_at[node] if use.last == end]
        return [(("ends", node), 1), *last_spurs]

    def require(self, terms: Iterable[Term], low: float, high: float) -> None:
        """Add the constraint that the terms add up to between `low` and `high`."""
        row = len(self.limits)
        for variable, factor in terms:
            column = self.columns.setdefault(variable, len(self.columns))
            self.entries.append((factor, row, column))
        self.limits.append((low, high))

    def join(self, nodes: set[int]) -> None:
        """Rule out a subtour: if these nodes are visited, they are entered, and left again unless the route ends."""
        representative = min((nodes & self.graph.needed) or nodes)
        terms: list[Term] = [(("visits", representative), -2)]
        for node in sorted(nodes):
            terms += self._endings(node)
            terms += [
                (variable, use.walks)
                for variable, corridor, use, end in self.uses_at[node]
                if use.walks and corridor.ends[1 - end] not in nodes
            ]
        self.require(terms, 0, np.inf)

    def solve(self, gap: float) -> list[Use]:
        """A use for each corridor, or none at all once the solver has run out of nodes."""
        costs = np.zeros(len(self.columns))
        for variable, _, use in self.uses:
            costs[self.columns[variable]] = use.cost
        factors, rows, columns = zip(*self.entries)
        lows, highs = zip(*self.limits)
        constraint = scipy.optimize.LinearConstraint(scipy.sparse.coo_array((factors, (rows, columns))), lows, highs)
        options = {"mip_rel_gap": gap, "node_limit": max(self.nodes_left, 0)}
        bounds = (0, MAX_VALUE)
        result = scipy.optimize.milp(costs, constraints=constraint, integrality=1, bounds=bounds, options=options)
        if not result.success:
            return []
        self.nodes_left -= result.mip_node_count
        return [use for variable, _, use in self.uses if result.x[self.columns[variable]] > 0.5]


@lru_cache(maxsize=32)  # a run has a dry run first, and a sweep's runs share their mazes
def solved_route(board: Board) -> tuple[int, ...]:
    """The directions of the shortest route that the solver finds, a tick each; none if it finds none in its limit."""
    graph = corridor_graph(board)
    program = Program(graph)
    is_exact = len(graph.corridors) <= EXACT_CORRIDORS
    rounds = MAX_ROUNDS if is_exact else 1
    gap = 0 if is_exact else INEXACT_GAP
    routes: list[tuple[int, ...]] = []
    for _ in range(rounds):
        uses = program.solve(gap)
        if not uses:
            break
        routes.append(tuple(route_of(graph, uses)))
        if min(map(len, routes)) <= sum(use.cost for use in uses):  # no route can be shorter
            break
        for nodes in subtours(graph, uses):
            program.join(nodes)
    return min(routes, key=len, default=())
