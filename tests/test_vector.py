"""The vector environments play the games that the single ones do, and `control` means what it does in a run."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers
from helpers import logs
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.envs import CaptureEnv, PacManEnv
from sim.errors import InputError
from sim.pacman.inputs import ENCODING
from sim.parts import part_names

HAUNTED = {"release_ticks": 4, "lives": 2, "max_ticks": 60}
CONTROLS = [None, {}, {"moves": "legal"}, {"enforce_intersections": False, "moves": "forward"}]


def pacman(num_envs=3, **keywords):
    return gymnasium.make_vec("paclab/PacMan-v0", num_envs, **keywords)


def pair(mode="NextStep", **keywords):
    """The compiled environment, and Gymnasium's own loop."""
    loop = pacman(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keywords)
    return pacman(autoreset_mode=mode, **keywords), loop


def as_lists(value):
    """What a reset or a step returned, in a form that == compares. An info is kept only where its mask holds."""
    if isinstance(value, tuple):
        return list(map(as_lists, value))
    if isinstance(value, dict) and any(name.startswith("_") for name in value):
        return {
            name: (value[f"_{name}"].tolist(), as_lists(each if isinstance(each, dict) else each[value[f"_{name}"]]))
            for name, each in value.items()
            if not name.startswith("_")
        }
    if isinstance(value, dict):
        return {name: as_lists(each) for name, each in value.items()}
    if isinstance(value, np.ndarray):
        return list(map(as_lists, value)) if value.dtype == object else (value.dtype, value.tolist())
    return value


def assert_alike(ours, theirs, seed, steps):
    """Returns how many episodes ended."""
    assert as_lists(ours.reset(seed=seed)) == as_lists(theirs.reset(seed=seed))
    endings = 0
    for actions in np.random.default_rng(0).integers(4, size=(steps, ours.num_envs)):
        stepped = ours.step(actions)
        assert as_lists(stepped) == as_lists(theirs.step(actions))
        assert ours.observation_space.contains(stepped[0])
        endings += (stepped[2] | stepped[3]).sum()
    return endings


@pytest.mark.parametrize("ai", part_names(ENCODING))
@settings(max_examples=5)
@given(
    mode=st.sampled_from(["NextStep", "SameStep"]),
    control=st.sampled_from(CONTROLS),
    levels=st.integers(1, 2),
    seed=st.integers(0, 2**64),
)
def test_it_plays_the_games_of_gymnasiums_own_loop(ai, mode, control, levels, seed):
    ours, theirs = pair(mode, maze="levels", ghosts="aipac", ai=ai, rules=HAUNTED | {"levels": levels}, control=control)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert assert_alike(ours, theirs, seed, 130) >= 3


def test_its_seeds_outlast_their_queue():
    ours, theirs = pair(ghosts="aipac", rules={"release": "schedule", "release_ticks": 1, "max_ticks": 2}, ai="global")
    assert assert_alike(ours, theirs, [5, 3, 5], 1700) > 3 * 512


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_each_episode_can_have_its_own_maze(mode):
    ours, theirs = pair(mode, maze="random", maze_seed="episode", ai="global", normalize=False, rules={"max_ticks": 3})
    assert assert_alike(ours, theirs, 7, 12) >= 9
    assert len({each.tobytes() for _ in range(3) for each in ours.reset()[0]}) == 9
    assert (ours.reset(seed=7)[0][2] == PacManEnv("random", ai="global", normalize=False, maze_seed=9).reset()[0]).all()


def test_episodes_take_turns_on_a_number_of_random_mazes():
    observations, infos = pacman(4, maze="random", maze_seed=5, maze_count=3).reset(seed=0)
    assert infos["board"].tolist() == [0, 1, 2, 0]
    assert (observations[1] == PacManEnv("random", maze_seed=6).reset()[0]).all()


def test_some_games_can_be_reset_by_hand():
    ours, theirs = pair("Disabled", ghosts="aipac", rules=HAUNTED)
    assert_alike(ours, theirs, 0, 9)
    for seed in (None, 3):
        results = [
            as_lists(each.reset(seed=seed, options={"reset_mask": np.arange(3) == 1})) for each in (ours, theirs)
        ]
        assert results[0] == results[1]
    with pytest.raises(gymnasium.error.ResetNeeded):
        for _ in range(61):
            ours.step([0, 0, 0])


def test_gymnasiums_wrappers_work():
    def wrapped(envs):
        envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(envs)))
        envs = wrappers.DictInfoToList(envs)
        envs.reset(seed=1)
        steps = [envs.step(actions) for actions in np.random.default_rng(0).integers(4, size=(70, 3))]
        returns = [info["episode"]["r"] for *_, infos in steps for info in infos if "episode" in info]
        return [as_lists(step[:4]) for step in steps], returns

    ours, theirs = map(wrapped, pair(ghosts="aipac", rules=HAUNTED))
    assert ours == theirs and len(ours[1]) >= 3


@pytest.mark.parametrize("keywords", [{"ai": "console"}, {"maze": "random", "maze_seed": "episode"}])
def test_a_copy_plays_on_alike_and_is_drawn_alike(keywords):
    envs = pacman(2, ghosts="aipac", rules=HAUNTED, render_mode="rgb_array", **keywords)
    actions = np.random.default_rng(0).integers(4, size=(90, 2))
    envs.reset(seed=0)
    for each in actions[:20]:
        envs.step(each)
    copies = [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    pictures, expected = envs.render(), [as_lists(envs.step(each)) for each in actions[20:]]
    assert (pictures[0] != pictures[1]).any()
    for other in copies:
        assert np.array_equal(other.render(), pictures)
        assert [as_lists(other.step(each)) for each in actions[20:]] == expected


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 4, 0], "environment 1: the action must be"),
        ([0, 0, -1], "not -1"),
        ([0, 0], "3 whole"),
        ([0.0] * 3, "3 whole"),
    ],
)
def test_a_bad_action_changes_no_game(actions, message):
    ours, theirs = pair()
    with pytest.raises(gymnasium.error.ResetNeeded):
        ours.step([0, 0, 0])
    for each in (ours, theirs):
        each.reset(seed=0)
    with pytest.raises(InputError, match=message):
        ours.step(actions)
    assert as_lists(ours.step([2, 3, 2])) == as_lists(theirs.step([2, 3, 2]))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"num_envs": 0}, "num_envs must be a whole number from 1"),
        ({"num_envs": 65_000, "ai": "windowed", "window_radius": 20, "ghosts": "aipac"}, "pass the limit"),
        ({"autoreset_mode": "same"}, "unknown autoreset_mode"),
        ({"control": {"move": "any"}}, "Did you mean 'control.moves'"),
        ({"control": True}, "control must be a dict"),
        ({"maze": "random", "maze_count": 101}, "maze_count must be"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(InputError, match=message):
        pacman(**keywords)


CORNER = """\
###########
#P . . .  #
#         #
#. ##### .#
#  #####  #
#. . . .  #
#         #
###########
"""


def test_a_step_runs_to_the_next_decision(tmp_path):
    (tmp_path / "ring.txt").write_text(CORNER)
    env = PacManEnv(tmp_path / "ring.txt", control={"moves": "legal"})
    assert env.reset()[1]["action_mask"].tolist() == [0, 1, 0, 1]
    _, points, *_, info = env.step(3)
    assert (points, info["x"], info["action_mask"].tolist(), env.ticks) == (30, 128, [0, 1, 1, 0], 14)
    assert env.step(0)[-1]["y"] == 80, "a move that does not compete gives way to the first that does"
    ahead = PacManEnv(tmp_path / "ring.txt", control={})
    ahead.reset()
    assert ahead.step(3)[1:3] == (90, True), "without reversing, a ring has one decision"


def test_what_happens_before_the_first_decision_counts_with_the_first_step(tmp_path):
    (tmp_path / "line.lay").write_text("%%%%%\n%P..%\n%%%%%\n")
    ours, theirs = pair("SameStep", maze=tmp_path / "line.lay", control={})
    assert assert_alike(ours, theirs, 0, 2) == 6
    assert ours.step([0, 1, 2])[1].tolist() == [20, 20, 20]


def capture(num_envs=3, **keywords):
    return gymnasium.make_vec("paclab/Capture-v0", num_envs, **keywords)


def any_legal(random, observations):
    return (observations["action_mask"] * (1 + random.random(observations["action_mask"].shape))).argmax(axis=1)


YARD = "%%%%%%%%%%\n%1.o..o.2%\n%3......4%\n%%%%%%%%%%\n"


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("maze", "rules"), [("yard.lay", "pacai"), ("yard.lay", "carry"), ("random", "hidden")])
def test_self_play_gives_the_matches_of_the_single_environment(tmp_path, monkeypatch, mode, maze, rules):
    monkeypatch.chdir(tmp_path)
    Path("yard.lay").write_text(YARD)
    keywords = {"maze": maze, "rules": rules, "first": None, "max_moves": 90}
    envs, singles = capture(autoreset_mode=mode, **keywords), [CaptureEnv(**keywords) for _ in range(3)]
    observations, infos = envs.reset(seed=4)
    for number, single in enumerate(singles):
        single.reset(seed=4 + number)
    random, over, points = np.random.default_rng(0), np.zeros(3, bool), 0
    for _ in range(200):
        for number, single in enumerate(singles):
            seen, *_, info = single.last()
            assert single.agent_selection == f"player_{infos['player'][number]}"
            assert all(np.array_equal(observations[name][number], seen[name]) for name in seen)
            assert infos["positions"][number].tolist() == [list(each or (-1, -1)) for each in info["positions"]]
        actions = any_legal(random, observations)
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        for number, single in enumerate(singles):
            mover, expected = single.agent_selection, (0, False, False)
            if not over[number]:
                single.step(actions[number])
                expected = single.rewards[mover], single.terminations[mover], single.truncations[mover]
            assert (rewards[number], terminated[number], truncated[number]) == expected
            if any(expected[1:]) if mode == "SameStep" else over[number]:
                single.reset()
        over = (terminated | truncated) & (mode == "NextStep")
        points += abs(rewards).sum()
    assert points or maze == "random"


@pytest.mark.parametrize(("side", "rules"), [("red", "pacai"), ("blue", "hidden")])
def test_a_built_in_opponent_plays_as_it_does_in_a_run(paclab, side, rules):
    paclab.succeeds(f"game=capture team=random opponent=baseline episodes=2 rules={rules} rules.max_moves=400")
    [match] = logs(name="matches").popitem()[1].query("side == @side").itertuples()
    envs = capture(2, opponent="baseline", side=side, first=None, rules=rules, max_moves=400)
    _, infos = envs.reset(seed=[match.match_seed] * 2)
    first = CaptureEnv(first=None)
    first.reset(seed=match.match_seed)
    own = match.actions[first.agent_selection != f"player_{int(side == 'blue')}" :: 2]
    steps = [envs.step(["NSEWX".index(letter)] * 2) for letter in own]
    assert sum(step[1] for step in steps).tolist() == [match.score] * 2 and match.score
    assert [bool((step[2] | step[3]).all()) for step in steps] == [False] * (len(own) - 1) + [True]
    assert {step[4]["player"][0] % 2 for step in steps} == {infos["player"][0] % 2} == {side == "blue"}


def test_capture_refuses_what_it_cannot_play():
    envs = capture(2, opponent={"name": "baseline"})
    observations, infos = envs.reset(seed=0)
    assert infos["player"].tolist() == [0, 1], "the sides take turns"
    with pytest.raises(InputError, match="match 1: its mover cannot take action"):
        envs.step([4, observations["action_mask"][1].argmin()])
    with pytest.raises(InputError, match="Did you mean 'baseline'"):
        capture(opponent="baselin")


def test_a_copy_of_self_play_goes_on_alike():
    envs = capture(2, rules="hidden")
    observations, _ = envs.reset(seed=0)
    actions = any_legal(np.random.default_rng(0), observations)
    assert as_lists(copy.deepcopy(envs).step(actions)) == as_lists(envs.step(actions))
