"""A* over a maze's positions, with the Euclidean heuristic.

A corridor offers no choice, so it is walked to its end at once, and only junctions wait in the open list.
"""

import math
from typing import NamedTuple

import numpy as np

from sim.directions import COUNT, MEMBERS, OPPOSITE, has, onward
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.layout import STEP, TILE
from sim.mazes.tables import Maze

TOLL = 100_000  # for a step onto a claimed position: more than any detour, so it is a wall unless all ways have one

NODE = fields(
    cost="i8",  # of the best way here
    estimate="f8",  # that, plus the heuristic
    search_number="i8",  # the other fields are stale unless this is the current one
    claim="i8",
    arrival="u1",  # the direction of the last step of that way
    closed="?",
)


class Pathfinder(NamedTuple):
    """The working memory of A*, and the positions that earlier paths have claimed. One serves many searches."""

    nodes: Array  # NODE[position]
    frontier: Array  # uint32: the open list
    expanded: Array  # uint32: the closed list, in order
    tally: Record


def new_pathfinder(maze: Maze) -> Pathfinder:
    """A pathfinder for a maze, with nothing claimed."""
    frontier, expanded = np.zeros((2, len(maze.spots)), np.uint32)
    tally = new_record(fields(searches="i8", claims="i8", open="i4", closed="i4"), claims=1)
    return Pathfinder(np.zeros(len(maze.spots), NODE), frontier, expanded, tally)


@rule
def drop_claims(finder: Pathfinder) -> None:
    """Free all claimed positions."""
    finder.tally.claims += 1


@rule
def find_path(finder: Pathfinder, maze: Maze, start: int, ways: int, goal: int, max_expansions: int) -> bool:
    """Search for a path that leaves `start` by one of `ways`, and tell whether it arrived at the goal."""
    tally = finder.tally
    tally.searches += 1
    tally.open = 0
    tally.closed = 0
    _relax(finder, maze, start, 0, 0, goal)
    while tally.open and tally.closed < max_expansions:
        here = _close_best(finder)
        if here == goal:
            return True
        back = 1 << OPPOSITE[finder.nodes[here].arrival]
        exits = ways if here == start else maze.spots[here].exits & ~back
        for direction in range(4):
            if has(exits, direction):
                _follow_corridor(finder, maze, here, direction, start, goal)
    return False


@rule
def claim_path(finder: Pathfinder, maze: Maze, start: int, goal: int) -> int:
    """Claim the positions of the path just found, short of its goal, and return its first direction."""
    here = goal
    back = OPPOSITE[finder.nodes[goal].arrival]
    while True:
        here = maze.spots[here].next[back]
        node = finder.nodes[here]
        exits = maze.spots[here].exits
        node.claim = finder.tally.claims
        if here == start:
            return OPPOSITE[back]
        back = MEMBERS[onward(exits, back), 0] if COUNT[exits] == 2 else OPPOSITE[node.arrival]


@rule
def _follow_corridor(finder: Pathfinder, maze: Maze, here: int, direction: int, start: int, goal: int) -> None:
    """Walk to the next junction, dead end, start or goal, and record the way to it."""
    cost = finder.nodes[here].cost
    while True:
        here = maze.spots[here].next[direction]
        cost += TOLL if finder.nodes[here].claim == finder.tally.claims else 1
        exits = maze.spots[here].exits
        if COUNT[exits] != 2 or here in (start, goal):
            _relax(finder, maze, here, cost, direction, goal)
            return
        direction = MEMBERS[onward(exits, direction), 0]


@rule
def _relax(finder: Pathfinder, maze: Maze, position: int, cost: int, arrival: int, goal: int) -> None:
    """Record a way to a position, unless this search has one as cheap. A new position joins the open list."""
    node = finder.nodes[position]
    if node.search_number != finder.tally.searches:
        node.search_number = finder.tally.searches
        node.closed = False
        finder.frontier[finder.tally.open] = position
        finder.tally.open += 1
    elif cost >= node.cost:
        return
    node.cost = cost
    node.arrival = arrival
    node.estimate = cost + _heuristic(maze, position, goal)


@rule
def _heuristic(maze: Maze, position: int, goal: int) -> float:
    """The heuristic, in steps. It goes through the side of the board if that is shorter, or tunnels would break it."""
    one, other = maze.spots[position], maze.spots[goal]
    dx, dy = abs(one.x - other.x), one.y - other.y
    dx = min(dx, maze.boards[one.board].width * TILE - dx)
    return math.sqrt(dx * dx + dy * dy) / STEP


@rule
def _close_best(finder: Pathfinder) -> int:
    """Move the open position with the lowest estimate to the closed list, and return it."""
    frontier = finder.frontier
    tally = finder.tally
    best = 0
    for index in range(1, tally.open):
        if finder.nodes[frontier[index]].estimate < finder.nodes[frontier[best]].estimate:
            best = index
    position = frontier[best]
    tally.open -= 1
    frontier[best] = frontier[tally.open]
    finder.nodes[position].closed = True
    finder.expanded[tally.closed] = position
    tally.closed += 1
    return position
