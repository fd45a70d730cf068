"""The engine against recordings of the original program."""

import json
from collections import Counter

import numpy as np
import pytest
from helpers import logs, only_tests

from sim.envs import PacManEnv
from sim.pacman.state import Mode


def test_every_trace_matches_tick_for_tick(reference):
    env = PacManEnv(reference / "aipac")
    traces = [json.loads(line) for line in (reference / "aipac/traces.jsonl").read_text().splitlines()]
    assert len(traces) == 40
    for trace in traces:
        env.reset(seed=0)
        steps = [env.step("UDLR".index(action))[4] for action in trace["actions"]]
        for name in ("x", "y", "score"):
            assert [step[name] for step in steps] == trace[name], trace["name"]
        assert steps[-1]["end"] == trace["end"], trace["name"]


@pytest.mark.parametrize("policy", ["uniform_random", "replay_clear_1"])
def test_ghost_statistics_agree(reference, policy):
    recorded = json.loads((reference / "aipac/ghost_stats.json").read_text())["policies"][policy]
    env, random = PacManEnv(reference / "aipac", ghosts="aipac"), np.random.default_rng(0)
    script = ["UDLR".index(action) for action in recorded.get("actions", "")]
    game, ends = env._driver.game, []
    for seed in range(3000):
        env.reset(seed=seed)
        for action in script + script[-1:] * 1000 or random.integers(4, size=1000).tolist():
            if end := env.step(action)[4]["end"]:
                break
        ends.append((game.status.score, game.status.tick, game.status.ghosts_eaten, end))
    *columns, endings = zip(*ends)
    for name, values in zip(("score", "ticks", "ghosts_eaten"), columns):
        error = np.hypot(recorded[name]["se"], np.std(values) / np.sqrt(len(values)))
        assert abs(np.mean(values) - recorded[name]["mean"]) < 3.5 * error, name
    shares = {end: count / len(endings) for end, count in Counter(endings).items()}
    if script:
        assert 0.005 < shares["cleared"] < 0.025
    else:
        assert shares["dead"] == pytest.approx(recorded["endings"]["dead"], abs=0.04)


def test_undisturbed_ghosts_come_out_on_the_recorded_ticks(reference):
    limits = {"stall_ticks": 0, "score_stall_ticks": 0}
    env, seen = PacManEnv(reference / "aipac", ghosts={"speed": 0.01}, rules=limits), {}
    env.reset(seed=0)
    for tick in range(1, 640):
        env.step(0)
        for ghost, mode in enumerate(env._driver.game.ghosts["mode"].tolist()):
            seen.setdefault((Mode(mode), ghost), tick)
    assert [seen[Mode.LEAVING, ghost] for ghost in range(4)] == [150, 300, 450, 600]
    assert [seen[Mode.HUNTING, ghost] for ghost in range(4)] == [181, 331, 477, 635]


def test_every_berkeley_maze_loads_and_plays(paclab, reference):
    paths = sorted(reference.glob("classic/*.lay"))
    haunted = [path for path in paths if "G" in path.read_text()]
    for mazes, settings in ((paths, "agent=tour"), (haunted, "agent=greedy ghosts=aipac out=haunted")):
        assert paclab(settings, f"episodes={len(mazes)}", [f"maze.path=[{','.join(map(str, mazes))}]"])[0] == 0
    ceilings = [10 * path.read_text().count(".") + 50 * path.read_text().count("o") for path in paths]
    assert only_tests().score.tolist() == ceilings
    assert set(only_tests("haunted").end) == {"cleared", "dead"}


def test_every_berkeley_map_loads_and_plays(paclab, reference):
    paths = sorted(reference.glob("capture/layouts/*.lay"))
    for path in paths:
        assert paclab("game=capture episodes=2", [f"maze.path={path}"])[0] == 0
    assert len(logs(name="matches")) == len(paths) > 0
