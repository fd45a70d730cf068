import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, assert_same_logs, run_folders, start_pipeline, wait_for

from pipeline.results.journal import unpack

on_slurm = pytest.mark.skipif(
    not os.environ.get("PACLAB_SLURM"), reason="make test-slurm starts the Slurm that this needs"
)


def test_without_slurm_there_is_a_message(paclab, monkeypatch):
    monkeypatch.setenv("PATH", "")
    code, printed = paclab("agent=random launcher=slurm")
    assert (code, "sbatch, which is not on the PATH" in printed) == (2, True)


@on_slurm
def test_a_sweep_on_slurm_equals_a_local_one(paclab):
    settings = f"{QUICK} agent=neat,fsm ghosts=aipac seed=0-1 -m"
    assert paclab(settings, "launcher=slurm launcher.partition=main launcher.time=5 launcher.memory=1G")[0] == 0
    paclab(settings, "out=local")
    assert_same_logs("outputs", "local")
    assert "Slurm refused" in paclab("agent=random launcher=slurm launcher.partition=nowhere")[1]


@on_slurm
@pytest.mark.parametrize("blow", ["scontrol requeue {}", "scancel --signal=USR2 {}"], ids=["pre-empted", "out of time"])
def test_a_job_that_is_stopped_is_queued_again_and_resumes(paclab, blow):
    settings = "maze=small evolution.generations=12000 evolution.stop_at_ceiling=false"
    sweep = start_pipeline(settings, "launcher=slurm")
    wait_for(lambda: list(Path("outputs").glob("*/checkpoint/state")))
    [first, *_] = unpack(run_folders()[0] / "checkpoint/part0", dict)["generations"]
    job = subprocess.check_output(["squeue", "--noheader", "--format=%i"], text=True).strip()
    subprocess.run(blow.format(job).split(), check=True)
    wait_for(lambda: "Restarts=1" in subprocess.check_output(["scontrol", "show", "job", job], text=True))
    printed = sweep.communicate(timeout=400)[0]
    assert sweep.returncode == 0, printed
    assert pd.read_parquet(run_folders()[0] / "generations.parquet").cpu_seconds[0] == first[-1], "it started again"
    paclab(settings, "out=local")
    assert_same_logs("outputs", "local")


@on_slurm
def test_a_failed_job_is_reported(paclab):
    Path("late.py").write_text(
        "class A:\n    def choose(self, game):\n        return 'left' if game.tick < 9 else None\n"
    )
    code, printed = paclab("agent=late.py:A,random launcher=slurm -m")
    assert (code, "1 played, 0 already finished, 1 failed" in printed, "traceback.txt" in printed) == (1, True, True)
