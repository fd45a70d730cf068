"""The environments as objects: copies, seeds, spaces and keywords."""

import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from helpers import only_tests
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.capture.planes import Plane
from sim.envs import CaptureEnv, PacManEnv
from sim.errors import InputError, InputWarning

ENCODINGS = ["windowed", "global", "vector", "console", "sensors"]
COPIERS = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
HAUNTED = {"release_ticks": 4, "lives": 9, "levels": 3, "max_ticks": 150}


def wander(env, seed, ticks):
    """All that comes back from some runs of random actions, across resets."""
    seen = []
    for action in np.random.default_rng(seed).integers(4, size=ticks // 5).repeat(5):
        inputs, *rest = env.step(action)
        rest[3]["action_mask"] = rest[3]["action_mask"].tolist()
        seen.append((inputs.tolist(), *rest))
        if rest[1] or rest[2]:
            seen.append((env.reset()[0].tolist(),))
    return seen


def skirmish(env, seed, moves):
    random, seen = np.random.default_rng(seed), []
    for _ in range(moves):
        if not env.agents:
            env.reset()
        observation, reward, terminated, truncated, info = env.last()
        assert env.observation_space(env.agent_selection).contains(observation)
        seen.append((observation["observation"].tobytes(), reward, terminated, truncated, info))
        env.step(None if terminated or truncated else random.choice(np.flatnonzero(observation["action_mask"])))
    return seen


@pytest.mark.parametrize(
    ("ai", "ghosts"),
    [*((ai, "aipac") for ai in ENCODINGS), *(("vector", name) for name in ("greedy", "astar", "planner"))],
)
def test_a_copy_of_pacman_plays_on_alike_and_alone(ai, ghosts):
    env = gymnasium.make(
        "paclab/PacMan-v0", maze="levels", ai=ai, ghosts=ghosts, rules=HAUNTED, render_mode="rgb_array"
    )
    env.reset(seed=1)
    wander(env, 0, 60)
    picture, copies = env.render(), [copier(env) for copier in COPIERS]
    expected = wander(env, 1, 600)
    del env
    assert any(len(step) == 1 for step in expected), "no reset was compared"
    for each in copies:
        assert (each.render() == picture).all()
        assert wander(each, 1, 600) == expected


@pytest.mark.parametrize("rules", ["pacai", "hidden", "carry"])
def test_a_copy_of_capture_plays_on_alike_and_alone(rules):
    env = CaptureEnv("random", first=None, rules=rules, max_moves=100, render_mode="rgb_array")
    env.reset(seed=1)
    skirmish(env, 0, 41)
    env.last()
    picture, copies = env.render(), [copier(env) for copier in COPIERS]
    expected = skirmish(env, 1, 150)
    del env
    for each in copies:
        assert (each.render() == picture).all()
        assert skirmish(each, 1, 150) == expected


def test_episodes_take_turns_on_the_mazes():
    env = PacManEnv("levels")
    inputs, infos = zip(*(env.reset() for _ in range(6)))
    assert [info["board"] for info in infos] == [0, 1, 2, 3, 0, 1]
    assert len({each.tobytes() for each in inputs}) == 4
    assert [env.reset(seed=seed)[1]["board"] for seed in (4, 4, None, 2, None)] == [0, 0, 1, 2, 3]
    assert [PacManEnv(rules="mspacman").reset(seed=1)[1]["board"]] == [0], "there, the levels take turns"
    with pytest.raises(InputError, match="board must be a whole number from 0 to 3"):
        env.reset(options={"board": 4})


def test_a_logged_episode_replays_on_its_board(paclab):
    paclab.succeeds("agent=greedy maze=levels ghosts=aipac episodes=6")
    env = PacManEnv("levels", "aipac")
    for seed, board, actions, score in only_tests()[["episode_seed", "board", "actions", "score"]].to_numpy():
        env.reset(seed=seed, options={"board": board})
        assert sum(env.step("UDLR".index(action))[1] for action in actions) == score


@pytest.mark.parametrize("whole", [np.int64, np.uint8])
def test_numpy_scalars_are_numbers(whole):
    def pacman(whole, real, flag):
        ghosts, rules = {"count": whole(2), "speed": real(0.5)}, {"release_ticks": whole(3)}
        env = PacManEnv("random", ghosts, rules=rules, maze_seed=whole(3), window_radius=whole(2), normalize=flag(0))
        env.reset(seed=whole(5), options={"board": whole(0)})
        return wander(env, 0, 100)

    def capture(whole):
        env = CaptureEnv("random", whole(1), whole(30), {"sight": whole(3)})
        env.reset(seed=whole(5))
        return skirmish(env, 0, 40)

    assert pacman(whole, np.float32, np.bool_) == pacman(int, float, bool)
    assert capture(whole) == capture(int)


def test_use_before_a_reset_asks_for_one():
    pacman, capture = PacManEnv(render_mode="rgb_array"), CaptureEnv(render_mode="rgb_array")
    for use in (pacman.render, capture.render, capture.last, capture.agent_iter, lambda: capture.observe("player_0")):
        with pytest.raises(gymnasium.error.ResetNeeded, match=r"Call reset\(\) first"):
            use()


@pytest.mark.parametrize(
    ("keywords", "ranges"),
    [
        ({"ai": "windowed"}, {(0, 1)}),
        ({"ai": "console", "ghosts": "aipac"}, {(-4, 4), (0, 1)}),
        ({"ai": "global", "normalize": False}, {(0, 28), (0, 31), (0, 1), (0, 284)}),
        ({"ai": "vector", "normalize": False}, {(0, 42), (-180, 180), (0, 1)}),
        ({"ai": "sensors"}, {(0, 1)}),
    ],
)
def test_the_bounds_fit_the_encoding(keywords, ranges):
    space = PacManEnv(**keywords).observation_space
    assert set(zip(space.low.round(), space.high.round())) == ranges


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
@pytest.mark.parametrize("ai", ENCODINGS)
@settings(max_examples=12)
@given(
    maze=st.sampled_from(["small", "levels"]),
    ghosts=st.integers(0, 4),
    patience=st.sampled_from([2, 100]),
    seed=st.integers(0, 99),
    flags=st.fixed_dictionaries(
        dict.fromkeys(
            ("normalize", "dot_wall_single_input", "single_ghost_input", "pellet_inputs", "ghost_xy", "check_dots"),
            st.booleans(),
        )
        | {"dots_walls_only": st.integers(-1, 1), "composite_scheme": st.sampled_from(["flatten", "all_layers"])}
    ),
)
def test_observations_stay_within_their_bounds(ai, maze, ghosts, patience, seed, flags):
    rules = HAUNTED | {"score_stall_ticks": patience}
    env = PacManEnv(maze, {"count": ghosts} if ghosts else "none", ai, rules, **flags)
    space = env.observation_space
    seen = np.array([env.reset(seed=seed)[0], *(step[0] for step in wander(env, seed, 400))])
    assert (space.low < space.high).all()
    assert ((space.low <= seen) & (seen <= space.high)).all()


def test_the_planes_have_their_own_bounds(tmp_path):
    (tmp_path / "yard.lay").write_text("%%%%%%%%%%\n%1.o..o.2%\n%3......4%\n%%%%%%%%%%")
    env = CaptureEnv(tmp_path / "yard.lay", rules={"name": "carry", "sight": 1, "noise": 2})
    env.reset(seed=0)
    skirmish(env, 0, 2000)
    space = env.observation_space("player_0")["observation"]
    ranges = list(zip(space.low[0, 0], space.high[0, 0]))
    assert [ranges[plane] for plane in (Plane.DOTS, Plane.CARRYING, Plane.ECHOES)] == [(0, 1), (0, 5), (-2, 10)]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: PacManEnv(ai="global", window_radius=3), "window_radius has no effect with ai='global'"),
        (lambda: PacManEnv(ai="global", ghost_xy=False), "ghost_xy has no effect without ghosts"),
        (lambda: PacManEnv(dots_walls_only=1, window_radius=2), "window_radius has no effect without walls"),
        (lambda: PacManEnv(maze_seed=0), "maze_seed has no effect without"),
        (lambda: PacManEnv(rules={"lives": 3}), "rules.lives has no effect without ghosts"),
        (lambda: PacManEnv().reset(options={"maze": 1}), "'maze' has no effect"),
        (lambda: CaptureEnv(max_moves=9, rules={"max_moves": 8}), "max_moves has no effect"),
        (lambda: CaptureEnv(rules={"noise": 1}), "rules.noise has no effect"),
    ],
)
def test_a_keyword_without_effect_is_named_at_the_users_line(use, message):
    with pytest.warns(InputWarning, match=message) as caught:
        use()
    assert [warning.filename for warning in caught] == [__file__]


def test_keywords_that_take_effect_pass_quietly():
    with warnings.catch_warnings(action="error"):
        PacManEnv("random", "aipac", "windowed", {"lives": 2}, maze_seed=1, single_ghost_input=True).reset(options={})
        CaptureEnv(max_moves=9, rules={"name": "hidden", "noise": 1}).reset()
