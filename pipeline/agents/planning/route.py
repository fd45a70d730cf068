"""Routes over all of a board's food. The limits are counts, not seconds, so a route is the same every time."""

import scipy  # its parts load on first use, so runs that plan no route do not wait for them

from pipeline.agents.planning.board import Board, Walk, board_of
from pipeline.agents.planning.graph import corridor_graph
from pipeline.agents.planning.postman import postman_route
from pipeline.agents.planning.program import EXACT_CORRIDORS, solved_route
from sim.directions import COUNT
from sim.jit import Array
from sim.mazes.tables import Maze

# The solver's own limit does not cover its work before it branches, so it only gets mazes where that is short.
SOLVED_BOARDS = 10
SOLVED_CORRIDORS = 700  # over all of a maze's boards
DENSE_SHARE = 0.9  # with food at fewer of its positions, a board's dots are scattered
SCATTERED_CORRIDORS = 30  # the most that such a board may have
POSTMAN_CORRIDORS = 10_000  # only open rooms have more, and there the nearest food first does as well


def solver_version() -> str:
    """The version of SciPy, since each may pick another among equally short routes."""
    return f"scipy {scipy.__version__}"


def plan_route(maze: Maze, index: int) -> list[int]:
    """The directions that clear a board, a tick each: the shortest route of those that it can afford to plan."""
    board = board_of(maze, index)
    first = maze.boards[index].first
    end = first + maze.boards[index].positions
    corridors = _count_corridors(maze.spots[first:end])
    is_affordable = index < SOLVED_BOARDS and _count_corridors(maze.spots[:end]) <= SOLVED_CORRIDORS
    routes = []
    if is_affordable and _suits_solver(board, corridors):
        routes.append(Walk(board, solved_route(board)).finish())
    routes.append(Walk(board).finish())
    if corridors <= POSTMAN_CORRIDORS:
        postman = Walk(board, postman_route(corridor_graph(board)))
        routes.append(Walk(board).finish(postman.meals))
    return min(routes, key=len)


def _suits_solver(board: Board, corridors: int) -> bool:
    """Whether a board is free of what slows the solver down, often for a longer route.

    Those are open rooms, scattered dots and many dead ends.
    """
    has_dead_end = 1 in COUNT[list(board.exits)]
    if corridors > EXACT_CORRIDORS and has_dead_end:
        return False
    is_dense = sum(map(bool, board.eats)) >= DENSE_SHARE * len(board.eats)
    return (is_dense or corridors <= SCATTERED_CORRIDORS) and not board.has_rooms


def _count_corridors(spots: Array) -> int:
    ways = COUNT[spots["exits"]]
    return int(ways[ways != 2].sum()) // 2
