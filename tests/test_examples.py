"""The examples that need other libraries, and a real Jupyter kernel. `make test-examples` runs these."""

import subprocess
import sys

import pytest
from helpers import ROOT, logs, only_tests, run_folders

pytestmark = pytest.mark.examples

GAME = "ai=sensors ghosts=aipac episodes=20 evolution.validation_episodes=10"


@pytest.mark.parametrize(
    ("agent", "budget", "kept"),
    [
        ("ppo.py:Ppo", "agent.steps=40000 agent.envs=32", "model.zip"),
        ("map_elites.py:MapElites", "agent.iterations=20", "elites.npy"),
    ],
)
def test_a_learner_learns(paclab, agent, budget, kept):
    printed = paclab.succeeds(GAME, budget, [f"agent={ROOT}/examples/{agent}"])
    assert "Planning" not in printed
    [curve] = logs(name="generations").values()
    assert len(curve) >= 2 and (curve.ticks > 0).all()
    assert only_tests().score.mean() > 1000, "a random player gets about 350"
    assert (run_folders()[0] / "agent" / kept).stat().st_size


def test_the_study_tunes_and_reports_on_other_seeds(paclab):
    budget = ["evolution.generations=3", "evolution.population=10", "ai=sensors", "episodes=3"]
    printed = subprocess.check_output([sys.executable, ROOT / "examples/study.py", "3", *budget], text=True)
    assert "has a test score of" in printed
    assert sorted(only_tests("outputs/study").seed.unique()) == [0, 1, 2, 3, 100, 101]
    assert len(run_folders("outputs/study")) == 3 * 2 + 4


CELLS = [
    "import analysis, pipeline\n"
    "folders = pipeline.run('ai=sensors', 'ghosts=aipac', 'seed=0-2', 'evolution.generations=8', 'episodes=3')",
    "policy = pipeline.load_policy(folders[0])\n"
    "observation, info = policy.make_env().reset(seed=0)\n"
    "mask = info['action_mask']\n"
    "print(len(analysis.load(folders).runs.validation_score.dropna()), mask[policy(observation, mask)])",
    "from sim.envs import PacManEnv\n"
    "class Clock:\n    size = 1\n    def encode(self, game, inputs):\n        inputs[0] = game.tick + 5\n"
    "print(PacManEnv(ai=Clock).reset()[0])",
]


def test_a_notebook_runs_a_sweep_behind_a_progress_bar(paclab):
    import nbclient
    import nbformat

    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    nbclient.execute(notebook, timeout=300)
    sweep, policy, encoding = ("".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells)
    assert "/3 runs |" in sweep
    assert "3 played" in sweep and "Warning" not in sweep
    assert (policy, encoding) == ("3 1\n", "[5.]\n")
