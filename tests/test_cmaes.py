"""agent=cmaes, which only the contract ties to the rest of paclab."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, ROOT, assert_same_logs, logs, only_tests, run_folders

from analysis.__main__ import main as analyse
from pipeline.config.compose import compose_sweep
from pipeline.learning.cmaes.strategy import Strategy
from pipeline.learning.genes import RESPONSE
from pipeline.results.checkpoint import pack, unpack

CMAES = f"{QUICK} agent=cmaes evolution.stop_at_ceiling=false"


def weights(batch):
    genes = batch.genes[batch.genes["source"] != RESPONSE]
    return genes["weight"].reshape(len(batch.links), -1)


@pytest.mark.parametrize("diagonal_above", [0, 200])
def test_it_finds_an_optimum_and_goes_on_exactly_from_any_state(tmp_path, diagonal_above):
    [config] = compose_sweep(f"agent=cmaes agent.diagonal_above={diagonal_above} evolution.population=12".split())
    target, scales = np.arange(6.0), np.logspace(0, 2, 6)
    strategy = Strategy(config, 5, 1, seed=0)
    for generation in range(120):
        (tmp_path / "state").write_bytes(pack(strategy.state()))
        resumed = Strategy(config, 5, 1, generation, unpack(tmp_path / "state", dict))
        fitness = -((weights(strategy.ask()) - target) ** 2) @ scales
        for each in (strategy, resumed):
            each.tell(fitness, generation + 1)
        assert resumed.state() == strategy.state()
        assert np.array_equal(resumed.samples, strategy.samples)
    assert strategy.estimate()["weight"][1:] == pytest.approx(target, abs=0.05)


def test_it_goes_on_exactly_between_two_decompositions_of_a_large_covariance():
    [config] = compose_sweep(["agent=cmaes", "evolution.population=6"])
    strategy, chance = Strategy(config, 190, 1, seed=0), np.random.default_rng(0)
    for generation in range(40):
        resumed, fitness = Strategy(config, 190, 1, generation, strategy.state()), chance.random(6)
        for each in (strategy, resumed):
            each.tell(fitness, generation + 1)
        assert np.array_equal(resumed.samples, strategy.samples), generation


@pytest.mark.parametrize("diagonal_above", [0, 200])
def test_its_weights_stay_finite_when_larger_is_always_better_or_all_are_equal(diagonal_above):
    [config] = compose_sweep(f"agent=cmaes agent.diagonal_above={diagonal_above} evolution.population=8".split())
    strategy = Strategy(config, 3, 1, seed=0)
    for generation in range(1200):
        strategy.tell(weights(strategy.ask())[:, 0] if generation < 600 else np.zeros(8), generation + 1)
    assert np.abs(weights(strategy.ask())).max() < 1e9


@pytest.mark.parametrize("game", ["ghosts=none", "ai=sensors ghosts=aipac agent.hidden=2"])
def test_a_longer_run_on_two_threads_extends_a_shorter_one_exactly(paclab, monkeypatch, game):
    paclab.succeeds(CMAES, game, "evolution.generations=9 launcher.workers=1 out=alone")
    paclab.succeeds(CMAES, game)
    [shorter], tell, told = run_folders(), Strategy.tell, []
    monkeypatch.setattr(Strategy, "tell", lambda *arguments: told.append(tell(*arguments)))
    paclab.succeeds(CMAES, game, "evolution.generations=9 launcher.workers=2")
    shutil.rmtree(shorter)
    assert len(told) == 1 + 9 - 4  # the first is the dry run's
    assert_same_logs("alone", "outputs")


def test_it_trains_on_every_encoding_and_its_champion_plays_again(paclab):
    paclab.succeeds(CMAES, "ai=glob(*) ghosts=aipac agent.hidden=3 -m")
    for folder in run_folders():
        neurons = json.loads((folder / "champion.json").read_text())["neurons"]
        assert len(neurons) == 3 + (1 if "sensors" in folder.name else 4)
        paclab.succeeds(f"agent=saved agent.run={folder} maze=small ghosts=aipac episodes=3 out={folder.name}")
        assert only_tests(folder.name).actions.tolist() == logs()[folder.name].query("phase == 'test'").actions.tolist()


def test_it_clears_a_maze_and_has_its_place_in_the_report(paclab):
    paclab.succeeds("agent=cmaes ai=sensors maze=small evolution.population=12 episodes=1 seed=0-1 -m")
    assert only_tests().score.tolist() == [820, 820]
    assert analyse([]) == 0
    assert Path("outputs/report/learning.png").exists()
    assert "2 runs" in Path("outputs/report/scores.csv").read_text()


def test_neats_settings_neither_count_nor_reach_it(paclab):
    neats = "evolution.add_link=1 evolution.penalize_links=true evolution.random_search=true evolution.clone_penalty=1"
    paclab.succeeds(CMAES, "out=plain")
    printed = paclab.succeeds(CMAES, neats)
    assert all(setting.partition("=")[0] in printed for setting in neats.split())
    assert_same_logs("plain", "outputs")
    assert "no effect on any run: evolution.validation_episodes, experiment." in paclab.succeeds(
        CMAES, "experiment=random_search episodes=1"
    )


def test_no_other_source_knows_of_it():
    sources = [path for package in ("sim", "pipeline", "analysis") for path in (ROOT / package).rglob("*.py")]
    knowing = {path.parent.name for path in sources if re.search(r"\bcma(es)?\b", path.read_text(), re.IGNORECASE)}
    assert knowing == {"cmaes", "paper"}


def test_a_budget_of_ticks_stops_with_the_generation_that_passes_it(paclab):
    long = f"{CMAES} evolution.generations=1000"
    for out, budgets in (("alone", [20_000]), ("outputs", [40_000, 8000, 20_000])):
        for ticks in budgets:
            paclab.succeeds(long, f"evolution.ticks={ticks} out={out}")
    [(name, alone)] = logs("alone", "generations").items()
    assert alone.ticks[:-1].sum() < 20_000 <= alone.ticks.sum()
    assert alone.equals(logs(name="generations")[name])
