"""A short route without a solver, as a postman's: every lane with food once, and detours between the odd nodes."""

import heapq
from collections import defaultdict

from pipeline.agents.planning.lanes import Graph, route_of

Links = dict[int, list[tuple[int, int, int]]]  # by node: a lane, its other end, and the cost of changing its use


def postman_route(graph: Graph) -> list[int]:
    """A lane is walked an odd or an even number of times. The nearest odd nodes are paired first."""
    choices = []  # for each lane, the use that it has and the one of the other parity
    links: Links = defaultdict(list)
    odd = {graph.start}
    for number, lane in enumerate(graph.lanes):
        even = min((use for use in lane.uses if use.walks != 1 and use.last is None), key=lambda use: use.cost)
        cheap, dear = sorted((lane.uses[0], even), key=lambda use: use.cost)
        choices.append([cheap, dear])
        for node, other in (lane.ends, lane.ends[::-1]):
            links[node].append((number, other, max(dear.cost - cheap.cost, 1)))
            if cheap.walks == 1:
                odd ^= {node}
    reach = 1
    while len(odd) > 1:  # the route ends at the last one
        for node in sorted(odd):
            if node in odd and (found := _nearest(links, node, odd, reach)):
                partner, lanes = found
                odd -= {node, partner}
                for number in lanes:
                    choices[number].reverse()
        reach += reach // 4 + 1
    return route_of(graph, [use for use, _ in choices])


def _nearest(links: Links, start: int, wanted: set[int], reach: int) -> tuple[int, tuple[int, ...]] | None:
    """Dijkstra's algorithm: another wanted node within `reach`, and the lanes to it."""
    frontier: list[tuple[int, int, tuple[int, ...]]] = [(0, start, ())]
    seen = set()
    while frontier:
        cost, node, lanes = heapq.heappop(frontier)
        if node in wanted and node != start:
            return node, lanes
        if node not in seen:
            seen.add(node)
            for lane, other, extra in links[node]:
                if other not in seen and cost + extra <= reach:
                    heapq.heappush(frontier, (cost + extra, other, (*lanes, lane)))
    return None
