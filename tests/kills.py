"""make test-kills: a sweep killed with SIGKILL at 50 random moments ends with the same logs as one left alone."""

import atexit
import os
import random
import signal
import subprocess
import tempfile
from pathlib import Path

from helpers import assert_same_logs, run_folders, start_pipeline, stop_pipelines

KILLS = 50
SWEEP = "agent=neat,mcts ghosts=none,aipac agent.simulations=100 episodes=40"
SWEEP += " evolution.generations=600 evolution.stop_at_ceiling=false -m"

if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp())
    atexit.register(stop_pipelines)
    sweep = start_pipeline(SWEEP, "evolution.generations=1 episodes=1 out=compiled")
    printed = sweep.communicate()[0]
    assert sweep.returncode == 0, printed
    moments, kills, seeds = random.Random(0), 0, 0
    # Seeds are added until the sweep has been long enough to be killed that often.
    while kills < KILLS:
        sweep = start_pipeline(SWEEP, f"seed=0-{seeds}")
        try:
            printed = sweep.communicate(timeout=moments.uniform(0.5, 6))[0]
            assert sweep.returncode == 0, printed
            print(printed.splitlines()[-2])
            seeds += 1
        except subprocess.TimeoutExpired:
            (os.killpg if moments.random() < 0.5 else os.kill)(sweep.pid, signal.SIGKILL)
            sweep.communicate()
            kills += 1
        stop_pipelines()
    for out in ("outputs", "alone"):
        sweep = start_pipeline(SWEEP, f"seed=0-{seeds} out={out}")
        printed = sweep.communicate()[0]
        assert sweep.returncode == 0, printed
    assert_same_logs("outputs", "alone")
    print(f"{kills} kills: all {len(run_folders())} runs equal those left alone, in {Path.cwd()}.")
