"""Users' own learners, policies that were trained elsewhere, and the pipeline from Python."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, assert_same_logs, logs, only_tests, run_folders

import analysis
import analysis.__main__
import pipeline
from pipeline.results import store
from sim.envs import PacManVectorEnv

GAME = "maze=small ghosts=aipac rules.release_ticks=9 episodes=6 evolution.validation_episodes=8"
LEARNERS = """
import json
import numpy as np

class Search:
    def __init__(self, hidden=0):
        self.hidden = hidden

    def train(self, task):
        weights = np.random.normal(size=(20, task.weight_count(self.hidden)))
        scores = task.evaluate(weights).score.mean(axis=1)
        self.policy = task.policy(weights[scores.argmax()])
        task.log(score=task.validate(self.policy))
        (task.folder / "note.txt").write_text(str(task.seed))
        assert (task.folder / "note.txt").read_text() == str(task.seed)

    def choose(self, game):
        return self.policy(game.observation, game.action_mask)

class Returning(Search):
    def train(self, task):
        super().train(task)
        return self.policy

class Nosy:
    # It tries the test episodes' own seeds, and keeps where the ghosts then went.
    def __init__(self, seeds=""):
        self.seeds = [int(seed) for seed in seeds.split("-")]

    def train(self, task):
        envs, env = task.make_vec(len(self.seeds)), task.make_env()
        envs.reset(seed=self.seeds)
        env.reset(seed=self.seeds[0])
        seen = [envs.step([0] * len(self.seeds))[0] for _ in range(25)]
        alone = [env.step(0)[0] for _ in range(25)]
        np.savez(task.folder / "seen.npz", seen=seen, alone=alone, unseeded=task.make_vec(2).reset()[0])
        task.log(ticks=10, score=1.0)
        task.log(ticks=30, score=2.0)

    def choose(self, game):
        return "up"

class Stored:
    def __init__(self, file=None):
        self.move = json.load(open(file))

    def choose(self, game):
        return self.move if game.action_mask[self.move] else int(game.observation.argmax()) % 4
"""


@pytest.fixture
def learners(paclab):
    Path("mine.py").write_text(LEARNERS)


def test_a_learner_gets_all_that_neat_does(paclab, learners):
    paclab.succeeds(QUICK, GAME, "agent=mine.py:Search,mine.py:Returning,neat seed=0,1 -m")
    tests = only_tests().groupby(["agent", "seed"])
    seeds, actions = tests.episode_seed.agg(list), tests.actions.agg(list)
    assert seeds["mine.py:Search"].tolist() == seeds["neat"].tolist()
    assert actions["mine.py:Search"].tolist() == actions["mine.py:Returning"].tolist()

    results = analysis.load()
    runs = results.runs.set_index(["agent", "seed"])
    curves = results.generations.set_index(["agent", "seed"]).sort_index()
    assert runs.validation_score["mine.py:Search"].tolist() == curves.champion_score["mine.py:Search"].tolist()
    assert runs.validation_score["neat", 1] == curves.champion_score["neat", 1].iloc[-1]
    assert (curves.ticks["mine.py:Search"] > 20 * 5 * 10).all()
    assert (Path(runs.run["mine.py:Search", 1]) / "agent/note.txt").read_text() == "1"

    assert analysis.__main__.main([]) == 0
    assert "cannot be drawn" not in Path("outputs/report/index.html").read_text()
    assert Path("outputs/report/scores.csv").read_text().count("2 runs") == 3
    assert "Wrote" in paclab.succeeds(f"replay {runs.run['mine.py:Search', 0]} --gif replay.gif")
    paclab.succeeds(GAME, f"agent=saved agent.run={runs.run['mine.py:Returning', 0]} out=saved")
    assert only_tests("saved").actions.tolist() == actions["mine.py:Returning", 0]
    assert "0 played" in paclab.succeeds(QUICK, GAME, "agent=mine.py:Search evolution.population=9 seed=0,1 -m")


def test_its_results_do_not_depend_on_the_workers(paclab, learners):
    for workers in (1, 2):
        paclab.succeeds(GAME, f"agent=mine.py:Search agent.hidden=2 launcher.workers={workers} out=on{workers}")
    assert_same_logs("on1", "on2")


def test_it_cannot_reach_the_test_episodes(paclab, learners):
    game = "ghosts=aipac rules.release=schedule rules.release_ticks=1 episodes=4 control.moves=any"
    game += " control.enforce_intersections=false evolution.validation_episodes=1"
    paclab.succeeds(game, "agent=greedy out=first")
    seeds = only_tests("first").episode_seed.tolist()
    paclab.succeeds(game, f"agent=mine.py:Nosy agent.seeds={'-'.join(map(str, seeds))}")
    envs = PacManVectorEnv(4, ghosts="aipac", rules={"release": "schedule", "release_ticks": 1})
    envs.reset(seed=seeds)
    tested = np.array([envs.step([0] * 4)[0] for _ in range(25)])
    kept = np.load(run_folders()[0] / "agent/seen.npz")
    assert kept["seen"].shape == tested.shape and (kept["seen"][:, 0] == kept["alone"]).all()
    assert all((kept["seen"][:, game] != tested[:, game]).any() for game in range(4))
    assert only_tests().episode_seed.tolist() == seeds
    assert logs(name="generations").popitem()[1][["ticks", "champion_score"]].values.tolist() == [[10, 1], [20, 2]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("task.evaluate([[0.0, 1.0]])", "line 3: weights need a row of task.weight_count(hidden)"),
        ("task.log(ticks=5, score=1); task.log(ticks=4, score=1)", "line 3: ticks counts all so far"),
        ("1 / 0", "line 3: ZeroDivisionError"),
        ("pass", "it needs a method `choose`"),
    ],
)
def test_a_fault_in_training_fails_the_run_with_its_line(paclab, line, message):
    Path("mine.py").write_text(f"class Mine:\n    def train(self, task):\n        {line}\n")
    assert message in paclab.exits(1, GAME, "agent=mine.py:Mine")


def test_training_has_no_time_limit_and_counts_the_files_that_it_reads(paclab):
    Path("mine.py").write_text(
        "import time\nclass Mine:\n    def train(self, task):\n"
        "        self.move = open(f'move{task.seed}.txt').read(); time.sleep(1.5); task.log(score=0)\n"
        "    def choose(self, game):\n        return self.move\n"
    )
    for move in ("left", "right"):
        Path("move0.txt").write_text(move)
        assert "1 played" in paclab.succeeds(GAME, "agent=mine.py:Mine answer_seconds=1")
    assert sorted(actions[0] for actions in only_tests().query("episode == 0").actions) == ["L", "R"]


def test_a_file_for_each_seed_is_one_set_up(paclab, learners):
    for seed in range(3):
        Path(f"policy{seed}.json").write_text(str(seed))
    command = f"{GAME} agent=mine.py:Stored agent.file=policy${{seed}}.json -m"
    assert "2 runs of 1 set-up" in paclab.succeeds(command, "seed=0,1")
    assert "1 played, 2 already" in paclab.succeeds(command, "seed=0-2")
    assert {store.read_record(folder).unit for folder in run_folders()} == {"run"}
    paclab.succeeds(GAME, "agent=mine.py:Stored agent.file=policy2.json seed=2 out=alone")
    assert only_tests().query("seed == 2").actions.tolist() == only_tests("alone").actions.tolist()
    assert "2 runs of 2 set-ups" in paclab.succeeds(
        GAME, "agent=mine.py:Stored agent.file=policy2.json control.moves=any,legal -m"
    )
    Path("policy0.json").write_text("3")
    assert "3 played" in paclab.succeeds(command, "seed=0-2"), "a retrained policy is never pooled with the old ones"


def test_saved_champions_are_pooled_too(paclab):
    paclab.succeeds(QUICK, GAME, "seed=0,1 out=trained -m")
    pattern = str(run_folders("trained")[0]).replace("seed0", "seed${seed}")
    assert "2 runs of 1 set-up" in paclab.succeeds(GAME, f"agent=saved agent.run={pattern} seed=0,1 -m")
    assert only_tests().actions.tolist() == only_tests("trained").actions.tolist()
    assert analysis.__main__.main([]) == 0
    assert "2 runs" in Path("outputs/report/scores.csv").read_text()
    assert "names nothing for seed 2" in paclab.refuses(GAME, f"agent=saved agent.run={pattern} seed=1,2 -m")


@pytest.mark.parametrize("settings", ["ai=sensors", "ai=vector evolution.add_neuron=1 evolution.add_recurrent_link=1"])
def test_a_loaded_policy_plays_its_runs_test_episodes(paclab, settings):
    [folder] = pipeline.run(*f"{QUICK} {GAME} evolution.generations=12 {settings}".split(), quiet=True)
    assert paclab.capsys.readouterr().out == ""
    tests = only_tests()
    policy = pipeline.load_policy(folder)
    assert policy.links == [tuple(link) for link in json.loads((folder / "champion.json").read_text())["links"]]
    envs = policy.make_vec(len(tests))
    observations, infos = envs.reset(seed=tests.episode_seed.tolist())
    scores = {}
    while len(scores) < len(tests):
        observations, _, terminated, truncated, infos = envs.step(policy(observations, infos["action_mask"]))
        scores = {game: infos["score"][game] for game in np.flatnonzero(terminated | truncated)} | scores
    assert [scores[game] for game in range(len(tests))] == tests.score.tolist()
    assert policy.make_env(maze="default", ghosts="none").observation_space.shape == observations.shape[1:]
    with pytest.raises(ValueError, match="takes observations of"):
        policy(np.zeros(3), np.ones(4))


def test_run_raises_on_bad_input_and_on_a_failed_run(paclab):
    with pytest.raises(ValueError, match="Did you mean 'greedy'"):
        pipeline.run("agent=gredy")
    with pytest.raises(ValueError, match="an argument of its own"):
        pipeline.run("agent=greedy seed=1")
    Path("late.py").write_text(
        "class Late:\n    def choose(self, game):\n        return 'up' if game.tick < 5 else 9\n"
    )
    with pytest.raises(pipeline.RunsFailed, match="choose\\(\\) returned 9") as caught:
        pipeline.run("agent=late.py:Late,greedy", "episodes=2")
    assert analysis.load(caught.value.finished).runs.agent.tolist() == ["greedy"]


def test_a_script_needs_no_guard(paclab):
    Path("script.py").write_text(
        "import analysis, pipeline\n"
        "pipeline.run('agent=greedy', 'seed=7', 'episodes=2')\n"
        "print(analysis.load(pipeline.run('agent=greedy', 'seed=0-2', 'episodes=2')).runs.seed.tolist())\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True).splitlines()[-1] == "[0, 1, 2]"
