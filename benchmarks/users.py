"""What a user's own code gets, through the public interfaces, with all four ghosts out from the first ticks."""

import os
import re
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np

import analysis
import pipeline
import sim.envs  # noqa: F401  (it registers the environments)
from benchmarks.measure import MAZE, settings
from benchmarks.peers import per_cpu_second

ROOT = Path(__file__).parents[1]
ENVS = 1024
STEPS = 100
ALL_OUT = "rules.release=schedule rules.release_ticks=1"


def vector_steps(**keywords: object) -> float:
    """Steps per CPU second of the vector environment, with random actions and its resets."""
    maze = {"maze": MAZE[0].partition("=")[2]} if MAZE else {}
    keywords = maze | {"ghosts": "aipac", "rules": {"release": "schedule", "release_ticks": 1}} | keywords
    envs = gymnasium.make_vec("paclab/PacMan-v0", ENVS, **keywords)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(4, size=(STEPS, ENVS))

    def work() -> int:
        for each in actions:
            envs.step(each)
        return actions.size

    return per_cpu_second(work)


def capture_steps(**keywords: object) -> float:
    """Steps per CPU second of many capture matches. Drawing their random legal actions counts too."""
    envs = gymnasium.make_vec("paclab/Capture-v0", ENVS, **keywords)
    envs.reset(seed=0)
    likings = 1 + np.random.default_rng(0).random((1200, ENVS, 5), np.float32)  # a whole match, resets included

    def work() -> int:
        for each in likings:
            envs.step((envs.action_masks() * each).argmax(axis=1))
        return len(likings) * ENVS

    return per_cpu_second(work)


def training_ticks(overrides: str) -> float:
    """Ticks per CPU second of a run's training, as it logs them. The first generation may have had to compile."""
    with tempfile.TemporaryDirectory() as out:
        folders = pipeline.run(
            *settings(f"{ALL_OUT} {overrides} launcher.workers=1 episodes=1"), f"out={out}", quiet=True
        )
        generations = analysis.load(folders).generations[1:]
    return generations.ticks.sum() / generations.cpu_seconds.sum()


def tested_ticks(overrides: str, episodes: int) -> float:
    """Ticks a second of a whole sweep of one run. All its processes share one core, so that is CPU time too."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with tempfile.TemporaryDirectory() as out:
            words = [*settings(f"{ALL_OUT} {overrides}"), f"out={out}"]
            pipeline.run(*words, "episodes=1", quiet=True)
            started = time.perf_counter()
            folders = pipeline.run(*words, f"episodes={episodes}", quiet=True)
            seconds = time.perf_counter() - started
            return analysis.load(folders).episodes.ticks.sum() / seconds
    finally:
        os.sched_setaffinity(0, cores)


def documented_agent(folder: str) -> str:
    """The file of the manual's agent `Mine`, written into a folder, with a compiled `Quick` beside it."""
    [code] = re.findall(r"```python\n(# mine.py\n.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    file = Path(folder, "mine.py")
    file.write_text(f"{code}\nclass Quick(Mine):\n    compiled = True\n")
    return str(file)
