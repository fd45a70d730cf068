"""A short route without a solver, as a postman's: every corridor with food once, and detours between odd nodes."""

import heapq
from collections import defaultdict

from pipeline.agents.planning.graph import Graph, route_of

REACH_GROWTH = 4  # each round of pairing looks farther than the last by 1 part in this many

Links = dict[int, list[tuple[int, int, int]]]  # by node: a corridor, its other end, and the cost of changing its use


def postman_route(graph: Graph) -> list[int]:
    """The directions of a route that takes each corridor's cheapest use, then pairs the odd nodes, nearest first.

    Pairing two nodes switches each corridor between them from an odd to an even number of walks, or back.
    """
    choices = []  # for each corridor, the use that it has and the one of the other parity
    links: Links = defaultdict(list)
    odd = {graph.start}
    for number, corridor in enumerate(graph.corridors):
        even = min((use for use in corridor.uses if use.walks != 1 and use.last is None), key=lambda use: use.cost)
        cheap, dear = sorted((corridor.uses[0], even), key=lambda use: use.cost)
        choices.append([cheap, dear])
        for node, other in (corridor.ends, corridor.ends[::-1]):
            links[node].append((number, other, max(dear.cost - cheap.cost, 1)))
            if cheap.walks == 1:
                odd ^= {node}
    reach = 1
    while len(odd) > 1:  # the route ends at the last one
        for node in sorted(odd):
            if node in odd and (found := _nearest(links, node, odd, reach)):
                partner, corridors = found
                odd -= {node, partner}
                for number in corridors:
                    choices[number].reverse()
        reach += reach // REACH_GROWTH + 1
    return route_of(graph, [use for use, _ in choices])


def _nearest(links: Links, start: int, wanted: set[int], reach: int) -> tuple[int, tuple[int, ...]] | None:
    """The nearest other wanted node within `reach`, and the corridors to it, by Dijkstra's algorithm."""
    frontier: list[tuple[int, int, tuple[int, ...]]] = [(0, start, ())]
    seen = set()
    while frontier:
        cost, node, corridors = heapq.heappop(frontier)
        if node in wanted and node != start:
            return node, corridors
        if node not in seen:
            seen.add(node)
            for corridor, other, extra in links[node]:
                if other not in seen and cost + extra <= reach:
                    heapq.heappush(frontier, (cost + extra, other, (*corridors, corridor)))
    return None
