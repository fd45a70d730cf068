"""Planning a route, on mazes that the solver could not finish."""

import pytest
import scipy.optimize
from helpers import only_tests, run_folders

from pipeline.agents.planning import program
from pipeline.agents.planning.route import SOLVED_BOARDS, plan_route
from sim.mazes.files import parse_cells, parse_text
from sim.mazes.generator import random_maze
from sim.mazes.tables import compile_maze
from sim.pacman.driver import Driver
from sim.pacman.world import Ghosts, build_world, named_rules

LOOPS = parse_cells("%%%%%%%\n%P....%\n%.%.%o%\n%.....%\n%%%%%%%")


def room(width, height):
    return "\n".join(["#" * width, f"#P{'.' * (width - 3)}#", *[f"#{'.' * (width - 2)}#"] * (height - 3), "#" * width])


def ending(layouts, board=0):
    """The score after a board's route."""
    world = build_world(layouts, named_rules(), Ghosts())
    driver = Driver(world)
    driver.reset(0, board)
    for direction in plan_route(world.maze, board):
        _, _, score, end = driver.step(direction)
        if end:
            break
    return score


@pytest.fixture
def solves(monkeypatch):
    """The options of each call of the solver."""
    calls, milp = [], scipy.optimize.milp
    monkeypatch.setattr(scipy.optimize, "milp", lambda *a, **k: calls.append(dict(k["options"])) or milp(*a, **k))
    program.solved_route.cache_clear()
    yield calls
    program.solved_route.cache_clear()


COMB = ["%" * 101, f"%P{'.' * 98}%", "%." * 50 + "%", "%" * 101]
LATTICE = ["%" * 15, "%P    .      .%", *["% % % % % % % %", "%   .     .   %"] * 4, "%" * 15]


@pytest.mark.parametrize(
    "layout",
    [parse_cells("\n".join(COMB)), parse_text(room(29, 32)), parse_cells(room(7, 6)), parse_cells("\n".join(LATTICE))],
)
def test_dead_ends_rooms_and_scattered_dots_are_cleared_without_the_solver(layout, solves):
    assert (ending([layout]), solves) == (layout.ceiling, [])


def test_only_a_runs_first_mazes_go_to_the_solver(solves):
    layouts = [LOOPS] * SOLVED_BOARDS + [random_maze(1)]
    assert (ending(layouts, SOLVED_BOARDS), solves) == (layouts[-1].ceiling, [])
    assert len(plan_route(compile_maze(layouts), SOLVED_BOARDS)) < 1.1 * 583  # the solver's route
    assert ending(layouts, SOLVED_BOARDS - 1) == LOOPS.ceiling
    assert solves[0]["node_limit"] == program.MAX_NODES


def test_a_solver_that_runs_out_of_nodes_still_leaves_a_route(solves, monkeypatch):
    monkeypatch.setattr(program, "MAX_NODES", 0)
    layout = random_maze(5)
    assert ending([layout]) == layout.ceiling
    assert len(solves) == 1


def test_the_tour_clears_a_maze_too_large_for_a_table_of_distances(paclab):
    assert paclab("agent=tour maze=random maze.width=249 maze.height=200 episodes=1")[0] == 0
    assert only_tests().end.tolist() == ["cleared"]


@pytest.mark.parametrize("agent", ["tour", "mcts agent.simulations=2"])
def test_another_scipy_is_another_run(paclab, monkeypatch, agent):
    for version in ("1.15.0", "1.17.1", "1.15.0"):
        monkeypatch.setattr(scipy, "__version__", version)
        paclab.succeeds(f"maze=small ghosts=aipac episodes=1 agent={agent}")
    assert len(run_folders()) == 2
