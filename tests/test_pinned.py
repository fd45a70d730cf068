"""A run's identity must change whenever its results do.

If a result here changes, raise the VERSION of the rules or of that agent or team, and add the new line that the
failure shows. If only an identity changes, a new setting lacks its neutral default. A new part is played here as
soon as it has a YAML file, and needs its lines too.
"""

import json
import shutil
from pathlib import Path

import pytest
import scipy
import yaml
from helpers import QUICK, ROOT, logs, run_folders

import analysis
from analysis.__main__ import main
from pipeline.learning.state import TrainingState
from pipeline.parts import KINDS
from pipeline.results.checkpoint import unpack
from pipeline.results.identity import digest
from pipeline.results.store import POPULATION
from sim.conf import CONF
from sim.parts import part_names

PINS = json.loads((ROOT / "tests/pins.json").read_text())
UNPINNED = {"cmaes"}  # its play depends on the processor's linear algebra
AGENTS = sorted({path.stem for path in CONF.glob("agent/*.yaml")} - UNPINNED - {"saved"})
SAVED = "maze=small episodes=3 agent=saved agent.run=trained ghosts=aipac"
SWEEPS = [
    f"{QUICK} ai=glob(*) ghosts=none,aipac",
    f"{QUICK} experiment=aipac",
    f"{QUICK} agent={','.join(AGENTS)} ghosts=aipac agent.simulations=20",
    SAVED,
    "maze=random episodes=3 agent=fsm rules=mspacman ghosts=glob(*)",
    "game=capture maze=random episodes=2 team=glob(*) rules=pacai,hidden,carry rules.max_moves=500",
]


@pytest.mark.parametrize("sweep", SWEEPS)
def test_results_are_those_pinned_to_their_identity(paclab, monkeypatch, sweep):
    monkeypatch.setattr(scipy, "__version__", "1.17.1")  # it is part of the identity of the agents that plan a route
    if sweep == SAVED:
        paclab.succeeds(QUICK, "out=training")
        run_folders("training")[0].rename("trained")
    paclab.succeeds(sweep, "-m")
    played = logs() | logs(name="matches")
    results = {folder: digest([log.score.tolist(), log.actions.tolist()]) for folder, log in played.items()}
    assert results
    assert results == {folder: PINS.get(folder) for folder in results}


@pytest.mark.parametrize("group", ["agent", "ai", "ghosts", "team"])
def test_every_part_has_a_yaml_file_by_which_the_sweeps_find_it(group):
    modules = {yaml.safe_load(path.read_text()).get("module", path.stem) for path in CONF.glob(f"{group}/*.yaml")}
    assert modules == set(part_names(KINDS[group]))


def test_runs_of_format_1_still_open(paclab):
    shutil.copytree(ROOT / "tests/format1", "outputs")
    results = analysis.load()
    assert (len(results.runs), results.left_out) == (4, {})
    assert (len(results.episodes), len(results.generations), len(results.matches)) == (41, 4, 4)
    assert main([]) == 0
    assert "cannot be drawn" not in Path("outputs/report/index.html").read_text()
    for folder in run_folders():
        assert paclab(f"replay {folder} --gif replay.gif")[0] == 0
    [neat] = Path("outputs").glob("neat_*")
    assert paclab(f"agent=saved agent.run={neat} episodes=1 out=saved")[0] == 0
    assert unpack(neat / POPULATION, TrainingState)
