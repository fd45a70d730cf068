"""Routes over all of a board's food. The limits are counts, not seconds, so a route is the same every time."""

import scipy  # its parts load on first use, so runs that plan no route do not wait for them

from pipeline.agents.planning.board import Board, Walk, board_of
from pipeline.agents.planning.lanes import lane_graph
from pipeline.agents.planning.postman import postman_route
from pipeline.agents.planning.program import EXACT_LANES, solved_route
from sim.directions import COUNT
from sim.jit import Array
from sim.mazes.tables import Maze

# The solver's own limit does not cover its work before it branches, so it only gets mazes where that is short.
SOLVED_BOARDS, SOLVED_LANES = 10, 700  # over all of a maze's boards
FED_SHARE, FEW_LANES = 0.9, 30  # with food at fewer of its positions, a board must have no more lanes than this
POSTMAN_LANES = 10_000  # only open rooms have more, and there the nearest food first does as well


def solver_version() -> str:
    """Among equally short routes, each version of SciPy may pick another."""
    return f"scipy {scipy.__version__}"


def plan_route(maze: Maze, index: int) -> list[int]:
    """The directions that clear a board, a tick each."""
    board, routes = board_of(maze, index), []
    first, last = maze.boards[index].first, maze.boards[index].first + maze.boards[index].positions
    lanes = _count_lanes(maze.spots[first:last])
    if index < SOLVED_BOARDS and _count_lanes(maze.spots[:last]) <= SOLVED_LANES and _suits_solver(board, lanes):
        routes.append(Walk(board, solved_route(board)).finish())
    routes.append(Walk(board).finish())
    if lanes <= POSTMAN_LANES:
        routes.append(Walk(board).finish(Walk(board, postman_route(lane_graph(board))).meals))
    return min(routes, key=len)


def _suits_solver(board: Board, lanes: int) -> bool:
    """Open rooms, scattered dots and many dead ends each make it far slower, often for a longer route."""
    if lanes > EXACT_LANES and 1 in COUNT[list(board.exits)]:
        return False
    is_fed = sum(map(bool, board.eats)) >= FED_SHARE * len(board.eats)
    return (is_fed or lanes <= FEW_LANES) and not board.has_rooms


def _count_lanes(spots: Array) -> int:
    ways = COUNT[spots["exits"]]
    return int(ways[ways != 2].sum()) // 2
