import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pandas as pd
import pytest
import yaml
from helpers import QUICK, assert_same_logs, logs, only_tests, run_folders

from pipeline.config.aipac_names import AIPAC_NAMES
from pipeline.config.compose import compose_sweep
from sim.envs import PacManEnv
from sim.mazes.files import BUNDLED
from sim.pacman.inputs.options import Inputs
from sim.pacman.world import named_ghosts, named_rules


def test_the_headline_command_and_its_report(tmp_path):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, "-m", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    headline = ["pipeline", "agent=neat", "ai=vector", "-m", "seed=0-9", "evolution.generations=10"]
    assert "10 played" in python(*headline)
    tests = only_tests(tmp_path / "outputs")
    assert sorted(tests.seed.unique()) == list(range(10))
    assert (len(tests), set(tests.ceiling)) == (1000, {3040})
    assert tests.score.median() > 2000
    assert "0 played, 10 already finished" in python(*headline)
    assert f"10 runs  {tests.score.mean():.0f}" in python("analysis")
    assert (tmp_path / "outputs/report/index.html").exists()


def test_a_run_leaves_its_files(paclab):
    assert paclab(QUICK, "ghosts=aipac seed=7")[0] == 0
    [folder] = run_folders()
    assert folder.name.startswith("neat_vector_small_ghosts-aipac_") and folder.name.endswith("_seed7")
    record = json.loads((folder / "run.json").read_text())
    assert (record["format"], record["status"]) == (1, "finished")
    assert record["command"].endswith("ghosts=aipac seed=7")
    assert yaml.safe_load((folder / "config.yaml").read_text())["ghosts"]["count"] == 4
    assert json.loads((folder / "champion.json").read_text())["links"]
    episodes, generations = (pd.read_parquet(folder / f"{name}.parquet") for name in ("episodes", "generations"))
    assert generations.generation.tolist() == [0, 1, 2, 3]
    replicates = record["settings"]["evolution.replicates"]
    assert episodes.phase.value_counts().to_dict() == {"train": 4 * replicates, "validation": 16, "test": 3}
    assert episodes.episode_seed.is_unique
    assert (episodes.first_death_tick.notna() == (episodes.end == "dead")).all()


def test_logged_episodes_replay_to_their_scores(paclab):
    paclab.succeeds(QUICK, "agent=neat,random,greedy ghosts=aipac -m")
    env = PacManEnv("small", "aipac")
    for episode in pd.concat(logs().values()).itertuples():
        env.reset(seed=episode.episode_seed)
        info = [env.step("UDLR".index(action))[4] for action in episode.actions][-1]
        assert (info["score"], info["end"]) == (episode.score, episode.end)
    assert only_tests().episode_seed.nunique() == 3, "agents share their test episodes"


def test_results_do_not_depend_on_the_workers(paclab):
    settings = f"{QUICK} ghosts=aipac"
    paclab.succeeds(settings, "seed=0-1 -m out=one launcher.workers=1")
    paclab.succeeds(settings, "seed=0-1 -m out=two launcher.workers=2")
    paclab.succeeds(settings, "seed=0 out=threads launcher.workers=3")
    paclab.succeeds(settings, "seed=1 out=threads launcher.workers=2")
    assert_same_logs("one", "two")
    assert_same_logs("one", "threads")


def test_greedy_clears_and_random_does_not(paclab):
    paclab.succeeds("agent=greedy,random episodes=20 -m")
    scores = only_tests().groupby("agent").score
    assert scores.min()["greedy"] == 3040
    assert 100 < scores.mean()["random"] < 1000


def test_settings_that_cannot_matter_make_no_new_run(paclab):
    printed = paclab.succeeds(QUICK, "agent=neat,greedy ai=vector,global PelletInputs=0,1 evolution.replicates=1,2 -m")
    assert "4 runs of 4 set-ups" in printed and "12 repeats" in printed


def test_a_maze_counts_by_its_content(paclab):
    path = Path("my mazes (é)/a=b.txt")
    path.parent.mkdir()
    path.write_text(text := (BUNDLED / "small.txt").read_text())
    assert "1 played" in paclab.succeeds("agent=greedy", [f"maze.path={path}"])
    assert "1 already finished" in paclab.succeeds("agent=greedy", [f"maze.path={path.resolve()}"])
    path.write_text(text.replace(".", " ", 1))
    assert "1 played" in paclab.succeeds("agent=greedy", [f"maze.path={path}"])
    assert only_tests().ceiling.max() - only_tests().ceiling.min() == 10


def test_aipacs_names():
    theirs = "AIType=Console CompositeScheme=AllLayers penalizelinks=1 NumberOfGhosts=2 ScoringMethod=Median"
    ours = "ai=console inputs.composite_scheme=all_layers evolution.penalize_links=true"
    ours += " ghosts=aipac ghosts.count=2 evolution.scoring_method=median"
    assert compose_sweep(theirs.split()) == compose_sweep(ours.split())
    assert [each.ghosts.name for each in compose_sweep(["NumberOfGhosts=0,1"])] == ["none", "aipac"]
    ghosts = [each.ghosts for each in compose_sweep(["ghosts=astar", "NumberOfGhosts=0,2"])]
    assert [(each.name, each.count) for each in ghosts] == [("none", 0), ("astar", 2)]
    tree = msgspec.to_builtins(compose_sweep(["ghosts=aipac"])[0])
    for group, _, key in (name.partition(".") for name in AIPAC_NAMES.values()):
        assert (key or "name") in tree[group]


def test_the_published_set_up_can_be_overridden():
    [config] = compose_sweep(["ai=windowed", "experiment=aipac", "evolution.population=50"])
    assert (config.ai.name, config.evolution.population, config.evolution.initial_links) == (
        "windowed",
        50,
        None,
    )
    assert (config.control.moves, config.control.enforce_intersections, config.inputs.normalize) == (
        "any",
        False,
        False,
    )


def test_the_environments_defaults_are_those_of_the_yaml_files():
    assert compose_sweep([])[0].inputs == Inputs()
    for config in compose_sweep(["ghosts=glob(*)"]):
        assert config.ghosts == named_ghosts(config.ghosts.name)
    for name in ("aipac", "mspacman"):
        assert compose_sweep([f"rules={name}"])[0].rules == named_rules(name)


def test_cfg_prints_and_runs_nothing(paclab):
    code, printed = paclab("--cfg job -m seed=3,5 out=x${seed}")
    assert (code, [tree["out"] for tree in yaml.safe_load_all(printed)]) == (0, ["x3", "x5"])
    assert not list(Path().iterdir())


def test_a_users_config_folder(paclab):
    Path("mine/experiment").mkdir(parents=True)
    Path("mine/experiment/tiny.yaml").write_text(
        "---\ndefaults:\n  - override /agent: random\nseed: 0-2\nepisodes: 2\n"
    )
    assert "3 played" in paclab.succeeds("--config-dir mine experiment=tiny")
    Path("mine/experiment/aipac.yaml").touch()
    assert "name of a built-in" in paclab.refuses("--config-dir mine")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("agnet=neat", "unknown setting 'agnet'. Did you mean 'agent'?"),
        ("agent=naet", "Did you mean 'neat'?"),
        ("evolution.populaton=3", "Did you mean 'evolution.population'?"),
        ("+evolution.populaton=3", "Did you mean 'evolution.population'?"),
        ("+sed=3", "Did you mean 'seed'?"),
        ("PenaliseLinks=1", "Did you mean 'PenalizeLinks'?"),
        ("control.moves=backward", "unknown control.moves 'backward'"),
        ("evolution.population=-5", "evolution.population=-5 is not valid"),
        ("episodes=0", "episodes=0 is not valid"),
        ("episodes=many", "episodes=many is not valid"),
        ("evolution.add_link=nan", "evolution.add_link=nan is not valid"),
        ("inputs=3", "is a group of settings"),
        ("seed=9-0 -m", "empty range"),
        ("seed=range(3,3) -m", "is empty"),
        ("seed=0-4,3 -m", "repeats seed 3"),
        ("seed=-1", "seed=-1 is not valid"),
        ("seed=0-9", "Add -m"),
        ("seed=0-999999999 -m", "limit of 100,000 runs"),
        ("maze.path=nowhere.txt", "cannot read nowhere.txt"),
        ("ghosts=none ghosts.count=2", "ghosts=none has no such setting"),
        ("ghosts=aipac ghosts.count=0", "needs a count from 1 to 4"),
        ("agent=greedy agent.depth=3", "agent=greedy has no such setting"),
        ("ai=vector,global PelletInputs=0,7 -m", "inputs.pellet_inputs=7 is not valid"),
        ("maze=small maze.path=a.txt", "name two mazes"),
        ("agent.name=fsm", "agent.name is reserved"),
        ("team=roles", "Add game=capture"),
        ("neat", "not of the form key=value"),
        ("episodes=(", "cannot read episodes=("),
    ],
)
def test_bad_input_gets_one_message_before_any_job(paclab, arguments, message):
    code, printed = paclab(arguments)
    assert (code, printed.count("\n")) == (2, 1)
    assert message in printed
    assert not Path("outputs").exists()
