import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import load_maze, sketch_env, walk
from hypothesis import given
from hypothesis import strategies as st

from sim.envs import PacManEnv
from sim.errors import InputError
from sim.pacman.state import Mode

LANE = """\
################
#P ...  o  .  ##
#             ##
################
"""
TUNNEL = """\
########
  P   .
_
########
"""
HAUNTED = """\
####################
#. P o        GG   #
#                  #
####################
"""


def test_dots_are_eaten_as_his_block_reaches_them(tmp_path):
    env = sketch_env(tmp_path, LANE)
    assert [walk(env, "R")[1]["score"] for _ in range(6)] == [0, 10, 10, 20, 20, 30]


def test_a_blocked_request_repeats_the_last_step_until_a_wall(tmp_path):
    env = sketch_env(tmp_path, LANE)
    assert [walk(env, move)[1]["x"] for move in "URULUUUU"] == [16, 24, 32, 24, 16, 16, 16, 16]


def test_the_last_food_clears_the_maze(tmp_path):
    _, info = walk(sketch_env(tmp_path, LANE), "R" * 18)
    assert (info["score"], info["end"]) == (90, "cleared")


def test_the_tunnel_wraps(tmp_path):
    env = sketch_env(tmp_path, TUNNEL)
    assert [walk(env, move)[1]["x"] for move in "LLLLLRR"] == [24, 16, 8, 0, 120, 0, 8]


@pytest.mark.parametrize(
    ("moves", "rules", "end"),
    [("U" * 101, {}, "stall"), ("RL" * 50 + "R", {}, "score_stall"), ("RLRLR", {"max_ticks": 5}, "time")],
)
def test_limits_end_the_episode_on_their_tick(tmp_path, moves, rules, end):
    env = sketch_env(tmp_path, LANE, rules=rules)
    assert walk(env, moves[:-1])[1]["end"] is None
    _, _, terminated, truncated, info = env.step("UDLR".index(moves[-1]))
    assert (terminated, truncated, info["end"]) == (False, True, end)


def test_a_hunting_ghost_kills(tmp_path):
    env = sketch_env(tmp_path, HAUNTED, ghosts={"count": 1}, rules={"release_ticks": 1})
    while not (info := walk(env, "U")[1])["end"]:
        pass
    assert info["end"] == "dead"


def test_blue_ghosts_pay_a_doubling_ladder(tmp_path):
    env = sketch_env(tmp_path, HAUNTED, ghosts={"speed": 0.01}, rules={"release_ticks": 1})
    walk(env, "UUUU")
    rewards = [env.step(3)[1] for _ in range(22)]
    assert [reward for reward in rewards if reward] == [50, 200 + 400 + 800 + 1600]


def test_blue_wears_off(tmp_path):
    env = sketch_env(tmp_path, HAUNTED, ghosts={"count": 1, "speed": 0.01}, rules={"release_ticks": 1})
    ghost = env._driver.game.ghosts[0]
    assert walk(env, "RRR")[1]["score"] == 50
    walk(env, "LR" * 37)
    assert ghost.mode == Mode.BLUE
    walk(env, "L")
    assert ghost.mode == Mode.HUNTING


@given(st.integers(0, 2**32), st.sampled_from(["default", "small"]))
def test_nobody_enters_a_wall_and_points_add_up(seed, maze):
    env, layout = PacManEnv(maze, ghosts="aipac", rules={"release_ticks": 15}), load_maze(maze)
    walls, game, total = layout.tiles("#"), env._driver.game, 0
    env.reset(seed=seed)
    for action in np.random.default_rng(seed).integers(4, size=200).repeat(5):
        _, reward, _, _, info = env.step(action)
        total += reward
        for x, y in [(info["x"], info["y"]), *game.ghosts[["x", "y"]].tolist()]:
            assert not walls[y // 16 : (y + 47) // 16, x // 16 : (x + 47) // 16].any()
        if info["end"]:
            break
    pellets = len(layout.pellets)
    left = 50 * int(game.food[1 : pellets + 1].sum()) + 10 * int(game.food[pellets + 1 :].sum())
    assert game.status.dot_score == layout.ceiling - left
    assert total == info["score"]
    assert (total - game.status.dot_score) % 200 == 0
    assert total - game.status.dot_score >= 200 * game.status.ghosts_eaten


@given(st.integers(0, 2**32))
def test_a_copied_state_plays_on_alike(seed):
    original, copy = (PacManEnv("small", ghosts="aipac", rules={"release_ticks": 5})._driver for _ in range(2))
    actions = np.random.default_rng(seed).integers(4, size=20).repeat(4).tolist()
    original.reset(seed)
    for action in actions[:20]:
        original.step(action)
    copy.reset(seed + 1)
    copy.game.memory[:], copy.game.meals[:] = original.game.memory, original.game.meals
    assert [original.step(action) for action in actions] == [copy.step(action) for action in actions]
    assert (original.game.memory == copy.game.memory).all()


@pytest.mark.parametrize("ai", ["windowed", "global", "vector", "console", "sensors"])
def test_gymnasium_accepts_the_environment(ai):
    check_env(gymnasium.make("paclab/PacMan-v0", ai=ai, ghosts="aipac").unwrapped)


def test_the_environment_refuses_misuse():
    env = PacManEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(InputError, match="0, 1, 2 or 3"):
        env.step(4)
    with pytest.raises(InputError, match=r"Did you mean 'inputs\.window_radius'"):
        PacManEnv(windowradius=3)
    with pytest.raises(InputError, match="unknown ghosts"):
        PacManEnv(ghosts="blinky")
