"""The planning ghosts, and the Ms. Pac-Man rules."""

import numba
import numpy as np
import pytest
from helpers import only_tests, sketch_env, walk
from hypothesis import given
from hypothesis import strategies as st

from sim.envs import PacManEnv
from sim.mazes.distances import position_distances
from sim.mazes.generator import random_maze
from sim.mazes.pathfinding import find_path, new_pathfinder
from sim.mazes.tables import compile_maze
from sim.pacman.state import Mode

HALL = """\
##############################
#. P o                 G     #
#                            #
##############################
"""
# The ghost is nearer across than down, but the way to Pac-Man is down.
HOOK = """\
################
#P.  #    G    #
#    #         #
#  ########  ###
#              #
#              #
################
"""


@numba.njit
def path_length(finder, maze, start, goal):
    found = find_path(finder, maze, start, maze.spots[start].exits, goal, len(maze.spots))
    return finder.nodes[goal].cost if found else -1


@given(st.integers(0, 2**32))
def test_a_star_finds_the_tables_lengths_through_tunnels_too(seed):
    maze, random = compile_maze([random_maze(seed)]), np.random.default_rng(seed)
    finder, distances = new_pathfinder(maze), position_distances(maze)
    mouths = np.flatnonzero((maze.spots["x"] < 40) | (maze.spots["x"] > 400))
    for start, goal in [*random.integers(len(maze.spots), size=(10, 2)), *random.choice(mouths, (10, 2))]:
        assert path_length(finder, maze, start, goal) == distances[start, goal]


def test_greedy_ghosts_close_the_gap_where_a_star_finds_the_way(tmp_path):
    first_steps = {}
    for name in ("greedy", "astar"):
        env = sketch_env(tmp_path, HOOK, ghosts={"name": name, "count": 1}, rules={"release_ticks": 1})
        ghost = env._driver.game.ghosts[0]
        ghost.mode, ghost.heading = Mode.HUNTING, 0
        walk(env, "U")
        first_steps[name] = (ghost.x, ghost.y)
    assert first_steps == {"greedy": (152, 16), "astar": (168, 16)}


@pytest.mark.parametrize("name", ["greedy", "astar", "planner"])
def test_blue_ghosts_flee_and_dead_ones_go_home(name):
    env = PacManEnv(
        "small", {"name": name, "count": 1}, rules={"release_ticks": 1, "stall_ticks": 0, "score_stall_ticks": 0}
    )
    game, distances = env._driver.game, position_distances(env._driver.world.maze)
    env.reset(seed=0)
    walk(env, "U" * 42)
    game.ghosts[0].mode = Mode.BLUE
    gaps = [walk(env, "U") and distances[game.pacman.position, game.ghosts[0].position] for _ in range(60)]
    assert min(gaps[20:]) > 20
    game.ghosts[0].mode = Mode.DEAD
    assert Mode.ENTERING in [walk(env, "U") and game.ghosts[0].mode for _ in range(40)]


def test_planning_ghosts_stack_less_and_catch_sooner(paclab):
    paclab.succeeds("agent=fsm rules=mspacman ghosts=astar,planner ghosts.speed=0.667 episodes=100 -m")
    means = only_tests().groupby("ghosts")[["stacking", "first_death_tick"]].mean()
    assert means.stacking["planner"] < means.stacking["astar"] / 3
    assert means.first_death_tick["planner"] < means.first_death_tick["astar"]


@given(st.floats(0.05, 1), st.sampled_from(["aipac", "mspacman"]), st.integers(0, 3))
def test_nobody_passes_through_at_any_pace(tmp_path_factory, speed, rules, delay):
    hall = HALL.replace("o", " ").replace("     #\n", "    .#\n", 1)
    rules = {"name": rules, "release_ticks": 1, "lives": 1}
    env = sketch_env(
        tmp_path_factory.mktemp("hall"), hall, ghosts={"name": "astar", "count": 1, "speed": speed}, rules=rules
    )
    for move in "U" * delay + "R" * 60:
        if (info := walk(env, move)[1])["end"]:
            break
    assert info["end"] == "dead"
    assert info["x"] <= env._driver.game.ghosts[0].x


def test_ghosts_come_out_on_schedule():
    env, seen = PacManEnv(ghosts={"speed": 0.01}, rules="mspacman"), {}
    env.reset(seed=0)
    for tick in range(1, 60):
        env.step(0)
        for ghost in np.flatnonzero(env._driver.game.ghosts["mode"] == Mode.HUNTING):
            seen.setdefault(int(ghost), tick)
    assert seen == {0: 20, 1: 30, 2: 40, 3: 50}


def test_a_pellet_reverses_and_slows_and_an_eaten_ghost_is_soon_back(tmp_path):
    env = sketch_env(
        tmp_path, HALL, ghosts={"name": "astar", "count": 1}, rules={"name": "mspacman", "reverse_chance": 0}
    )
    ghost = env._driver.game.ghosts[0]
    walk(env, "U" * 19)
    ghost.mode, ghost.heading = Mode.HUNTING, 2
    walk(env, "RRR")
    x = ghost.x
    walk(env, "R" * 8)
    assert (ghost.mode, ghost.x - x) == (Mode.BLUE, 4 * 8)
    while walk(env, "R")[1]["score"] == 50:
        pass
    modes = [walk(env, "L") and ghost.mode for _ in range(20)]
    assert modes.index(Mode.HUNTING) == 19


@pytest.mark.parametrize(("extra_life_score", "deaths"), [(10_000, 3), (10, 4)])
def test_lives(paclab, extra_life_score, deaths):
    paclab.succeeds(f"agent=random ghosts=aipac rules=mspacman rules.extra_life_score={extra_life_score} episodes=5")
    tests = only_tests()
    assert (set(tests.deaths), set(tests.end)) == ({deaths}, {"dead"})
    assert (tests.first_death_tick < tests.ticks).all()


def test_levels_take_turns_on_the_mazes_and_add_to_the_ceiling(paclab):
    paclab.succeeds("agent=greedy rules=mspacman rules.levels=5 rules.max_ticks=1500,100 episodes=1 -m")
    short, full = only_tests().sort_values("score").itertuples()
    assert (full.maze, full.levels, full.score, full.ceiling, full.end) == ("levels", 5, 5 * 3040, 5 * 3040, "cleared")
    assert (short.levels, short.ticks, short.end) == (5, 500, "time")


def test_blue_time_shrinks_with_the_levels():
    env, blues = PacManEnv(rules={"name": "mspacman", "max_ticks": 1}), []
    env.reset(seed=0)
    for _ in range(4):
        blues.append(env._driver.game.status.blue_ticks)
        env.step(0)
    assert blues == [100, 90, 81, 73]
