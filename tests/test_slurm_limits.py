"""How a sweep is fed to Slurm, on a stand-in. test_slurm.py has the real one."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import pytest
from helpers import ROOT, assert_same_logs

from pipeline.config.compose import compose_sweep
from pipeline.sweep import slurm
from pipeline.sweep.plan import plan_sweep
from sim.errors import InputError


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Sets the stand-in's limits, if any are given, and returns its state."""
    programs, path = tmp_path / "bin", tmp_path / "state.json"
    programs.mkdir()
    for name in ("sbatch", "squeue", "scancel"):
        (programs / name).write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -S "{ROOT}/tests/slurm_stand_in.py" "{path}" {name} "$@"\n'
        )
    (programs / "srun").write_text('#!/bin/sh\nwhile [ "${1#--}" != "$1" ]; do shift; done\nexec "$@"\n')
    for program in programs.iterdir():
        program.chmod(0o755)
    path.write_text(json.dumps({"arrays": [], "running": [], "submitted": [], "polls": 0, "others": 0}))
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(slurm, "POLL_SECONDS", 0)
    monkeypatch.chdir(tmp_path)

    def state(**limits):
        path.write_text(json.dumps(json.loads(path.read_text()) | limits))
        return json.loads(path.read_text())

    return state


@pytest.fixture
def sweep(stand_in):
    """Starts a sweep of so many runs. It is closed before the stand-in goes, so that no real scancel is called."""

    def start(count, *overrides):
        configs = compose_sweep(["agent=random", "maze=small", f"seed=0-{count - 1}", "launcher=slurm", *overrides])
        endings = slurm.run_on_slurm(plan_sweep(configs).pending, "paclab", configs[0].launcher)
        return started.enter_context(closing(endings))

    with ExitStack() as started:
        yield start


def assert_each_run_had_one_job(endings, count, state):
    assert sorted(run.config.seed for run, _ in endings) == list(range(count))
    firsts = [(int(re.search(r", (\d+)\)'", array["script"])[1]), array["size"]) for array in state["arrays"]]
    assert [first + index for first, size in firsts for index in range(size)] == list(range(count))
    assert not any(array["tasks"] for array in state["arrays"])


def test_workers_holds_over_several_arrays(stand_in, sweep):
    endings = list(sweep(2100, "launcher.workers=300"))
    assert_each_run_had_one_job(endings, 2100, stand_in())
    state = stand_in()
    assert max(state["running"]) == 300
    while_runs_wait = {
        running for running, submitted in zip(state["running"], state["submitted"]) if 0 < submitted < 2100
    }
    assert while_runs_wait == {300}, "workers stood idle between arrays"


def test_a_sweep_that_fits_is_one_array(stand_in, sweep):
    list(sweep(9, "launcher.workers=4"))
    assert [(array["size"], array["throttle"]) for array in stand_in()["arrays"]] == [(9, 4)]


@pytest.mark.parametrize(
    "limits",
    [
        {"max_array_size": 3},
        {"max_array_size": 0},
        {"max_job_count": 4},
        {"max_submit": 4},
        {"max_job_count": 4, "others": 6},
        {"max_submit": 4, "others": 6},
        {"silent_polls": [2, 3]},
    ],
    ids=str,
)
def test_every_run_gets_its_job_under_a_limit(stand_in, sweep, limits):
    stand_in(**limits)
    endings = list(sweep(11, "launcher.workers=5"))
    assert_each_run_had_one_job(endings, 11, stand_in())
    assert max(stand_in()["running"]) <= 5
    assert "slept" not in stand_in()


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"max_submit": 0}, "Slurm refused the jobs: QOSMaxSubmitJobPerUserLimit; Batch job submission failed"),
        ({"closes_after": 0, "others": 99}, "Slurm refused the jobs: Batch job submission failed: Required partition"),
        ({"silent_polls": [1]}, "Slurm does not answer: .*Unable to contact"),
    ],
)
def test_a_refusal_that_will_not_pass_is_a_message(stand_in, sweep, limits, message):
    stand_in(**limits)
    with pytest.raises(InputError, match=message):
        list(sweep(4))
    assert stand_in()["polls"] == 1


def test_jobs_in_the_queue_outlive_a_refusal(stand_in, sweep):
    stand_in(max_array_size=4, closes_after=1)
    ended = []
    with pytest.raises(InputError, match="Required partition not available"):
        ended.extend(run.config.seed for run, _ in sweep(8))
    assert ended == [0, 1, 2, 3]


@pytest.mark.parametrize("overrides", [[], ["+launcher.sbatch.clusters=far"]], ids=["here", "another cluster"])
def test_closing_a_sweep_cancels_every_array(stand_in, sweep, overrides):
    stand_in(max_array_size=20)
    endings = sweep(40, *overrides)
    list(islice(endings, 15))  # of each array, 7 jobs end between two polls
    assert stand_in()["polls"] == 3, "the jobs were not followed"
    assert sum(bool(array["tasks"]) for array in stand_in()["arrays"]) > 1
    endings.close()
    assert not any(array["tasks"] for array in stand_in()["arrays"])


def test_ctrl_c_during_sbatch_cancels_what_it_queued(stand_in, sweep):
    stand_in(interrupts=True)
    with pytest.raises(KeyboardInterrupt):
        next(sweep(4))
    assert [array["tasks"] for array in stand_in()["arrays"]] == [[]]


def test_a_jobs_script_plays_its_run(stand_in, sweep, paclab, monkeypatch):
    folder = Path("it's $HOME {here}").absolute()
    folder.mkdir()
    monkeypatch.chdir(folder)
    Path("pipeline.py").write_text("raise SystemExit('not paclab')")
    stand_in(max_array_size=2)
    endings = sweep(4, "episodes=2")
    next(endings)
    script = stand_in()["arrays"][1]["script"]
    subprocess.run(["sh", "-c", script], cwd="/", env=os.environ | {"SLURM_ARRAY_TASK_ID": "1"}, check=True)
    assert [run.config.seed for run, error in endings if not error] == [3]
    paclab.succeeds("agent=random maze=small episodes=2 seed=3 out=local")
    assert_same_logs("outputs", "local")
    assert not list(Path("outputs/.slurm").iterdir())


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("launcher.time=1h", "launcher.time=1h is not valid. Expected minutes"),
        ("launcher.time=-5", "launcher.time=-5 is not valid"),
        ("launcher.memory=lots", "launcher.memory=lots is not valid. Expected megabytes"),
        ("+launcher.sbatch.array=0-9", "launcher.sbatch.array cannot be set"),
        ("+launcher.sbatch.test_only=true", "launcher.sbatch.test-only cannot be set"),
        ("+launcher.sbatch.p=main", "Expected a long option"),
    ],
)
def test_a_bad_option_is_named(paclab, override, message):
    code, printed = paclab("launcher=slurm --cfg job", override)
    assert (code, message in printed) == (2, True), printed
