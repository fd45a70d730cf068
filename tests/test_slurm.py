"""Sweeps on the real one-node Slurm that slurm.sh starts."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, assert_same_logs, run_folders, start_pipeline, wait_for

from pipeline.config.compose import compose_sweep
from pipeline.config.launcher import Launcher
from pipeline.results.checkpoint import unpack
from pipeline.sweep.plan import plan_sweep
from pipeline.sweep.slurm import run_on_slurm
from sim.settings import checked

on_slurm = pytest.mark.skipif(
    not os.environ.get("PACLAB_SLURM"), reason="make test-slurm starts the Slurm that this needs"
)

TINY = "agent=random maze=small episodes=2 launcher=slurm"
HELD = "+launcher.sbatch.hold=true"


def slurm(command):
    """What one of Slurm's commands prints, without the filters that a test may have set."""
    environment = {name: os.environ[name] for name in ("PATH", "SLURM_CONF")}
    return subprocess.run(command.split(), capture_output=True, text=True, env=environment).stdout


def queue():
    return slurm("squeue --all --array --noheader --format=%i").split()


@pytest.fixture
def cluster():
    """Starts the controller afresh with more lines in slurm.conf."""
    path = Path(os.environ["SLURM_CONF"])
    original = path.read_text()

    def restart(*lines):
        pid_file = path.with_name("slurmctld.pid")
        old = pid_file.read_text()
        path.write_text(original + "".join(f"{line}\n" for line in lines))
        slurm("scontrol shutdown slurmctld")
        wait_for(lambda: not Path(f"/proc/{int(old)}").exists())
        wait_for(lambda: slurm("sinfo --noheader --format=%t").split() == ["idle"])

    yield restart
    restart()


def test_without_slurm_there_is_a_message(paclab, monkeypatch):
    monkeypatch.setenv("PATH", "")
    code, printed = paclab("agent=random launcher=slurm")
    assert (code, "sbatch, which is not on the PATH" in printed) == (2, True)


@on_slurm
def test_a_sweep_on_slurm_equals_a_local_one(paclab):
    settings = f"{QUICK} agent=neat,fsm ghosts=aipac seed=0-1 -m"
    assert paclab(settings, "launcher=slurm launcher.partition=main launcher.time=5 launcher.memory=1G")[0] == 0
    paclab.succeeds(settings, "out=local")
    assert_same_logs("outputs", "local")


@on_slurm
def test_an_unknown_partition_is_one_message(paclab):
    code, printed = paclab(TINY, "seed=0-9 -m launcher.partition=nowhere")
    [message] = [line for line in printed.splitlines() if "nowhere" in line or "error" in line]
    assert (code, queue()) == (2, [])
    assert message.startswith("error: Slurm refused the jobs: invalid partition specified: nowhere")


@on_slurm
@pytest.mark.parametrize("blow", ["scontrol requeue {}", "scancel --signal=USR2 {}"], ids=["pre-empted", "out of time"])
def test_a_job_that_is_stopped_is_queued_again_and_resumes(paclab, cluster, blow):
    cluster("JobRequeue=0")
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
    paclab.succeeds(settings, "out=local")
    assert_same_logs("outputs", "local")


@on_slurm
def test_a_failed_job_is_reported(paclab):
    Path("late.py").write_text(
        "class A:\n    def choose(self, game):\n        return 'left' if game.tick < 9 else None\n"
    )
    code, printed = paclab("agent=late.py:A,random launcher=slurm -m")
    assert (code, "1 played, 0 already finished, 1 failed" in printed, "traceback.txt" in printed) == (1, True, True)


@on_slurm
def test_a_job_that_reaches_its_time_limit_is_the_only_one_queued_again(paclab, cluster):
    cluster("JobRequeue=0")
    Path("slow.py").write_text(
        "import os, time\n"
        "class A:\n"
        "    def choose(self, game):\n"
        "        if os.environ.get('SLURM_ARRAY_TASK_ID') == '1' and 'SLURM_RESTART_COUNT' not in os.environ:\n"
        "            time.sleep(600)\n"
        "        return 'left'\n"
    )
    code, printed = paclab(TINY, "agent=slow.py:A seed=0-1 -m launcher.time=1")
    assert (code, "2 played" in printed) == (0, True), printed
    assert sorted(re.findall(r"Restarts=(\d+)", slurm("scontrol show job"))) == ["0", "1"]


@on_slurm
def test_jobs_are_followed_on_a_hidden_partition_whatever_squeue_filters(paclab, monkeypatch):
    # Nothing is hidden from root, so squeue runs as an ordinary user.
    Path("squeue").write_text(
        f"#!/bin/bash\nexec setpriv --reuid=nobody --regid=nogroup --clear-groups {shutil.which('squeue')} "
        '"${@/--me/--user=root}"\n'
    )
    Path("squeue").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    for name, value in {"PARTITION": "spare", "STATES": "F", "NAMES": "other", "FORMAT2": "Name"}.items():
        monkeypatch.setenv(f"SQUEUE_{name}", value)
    code, printed = paclab(TINY, "seed=0-1 -m launcher.partition=unlisted +launcher.sbatch.begin=now+5")
    assert (code, "2 played" in printed) == (0, True), printed


@on_slurm
def test_ctrl_c_cancels_the_jobs_whatever_scancel_filters(paclab, cluster, monkeypatch):
    cluster("MaxArraySize=3")
    for name, value in {"PARTITION": "spare", "STATE": "RUNNING", "NAME": "other", "INTERACTIVE": "true"}.items():
        monkeypatch.setenv(f"SCANCEL_{name}", value)
    sweep = start_pipeline(TINY, HELD, "seed=0-6 -m launcher.partition=unlisted")
    wait_for(lambda: len(queue()) == 7)
    os.killpg(sweep.pid, signal.SIGINT)
    sweep.communicate(timeout=60)
    assert sweep.returncode == 130
    wait_for(lambda: not queue(), seconds=20)


@on_slurm
def test_a_sweep_runs_inside_an_allocation(paclab, monkeypatch):
    monkeypatch.setenv("SBATCH_ACCOUNT", "inherited")
    sweep = shlex.join([sys.executable, "-m", "pipeline", *TINY.split(), "seed=0-1", "-m"])
    outer = ["sbatch", "--wait", "--mem-per-cpu=500", "--output=outer.log", "--array=5", f"--wrap=srun {sweep}"]
    assert subprocess.run(outer).returncode == 0, Path("outer.log").read_text()
    assert "2 played" in Path("outer.log").read_text()
    assert slurm("squeue --noheader --states=all --name=paclab --account=inherited --format=%T").split() == 2 * [
        "COMPLETED"
    ]


@on_slurm
@pytest.mark.parametrize("limits", ["MaxArraySize=2", "MaxArraySize=0", "MaxJobCount=4 MinJobAge=2"])
def test_all_runs_are_played_under_a_low_limit(paclab, cluster, limits):
    cluster(*limits.split())
    code, printed = paclab(TINY, "seed=0-4 -m")
    assert (code, "5 played" in printed) == (0, True), printed


@on_slurm
def test_one_worker_plays_one_run_at_a_time_over_several_arrays(paclab, cluster):
    cluster("MaxArraySize=2")
    assert paclab(TINY, "seed=0-3 -m launcher.workers=1")[0] == 0
    spans = sorted(
        line.split() for line in slurm("squeue --noheader --states=all --Format=StartTime,EndTime").splitlines()
    )
    assert len(spans) == 4
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))


@on_slurm
def test_a_job_runs_with_other_output_folder_and_environment(paclab):
    options = "+launcher.sbatch.chdir=/ +launcher.sbatch.export=NONE +launcher.sbatch.mem_per_cpu=500 launcher.cpus=2"
    code, printed = paclab(TINY, options, ["out=100%j done"])
    assert (code, "1 played" in printed) == (0, True), printed
    assert len(list(Path("100%j done/.slurm").glob("*.log"))) == 1


TEXT = 'it\'s "a" $(date) `date` #1;\nb'
OPTIONS = [
    ({}, {}, ["JobName=paclab", "TimeLimit=01:00:00", "MinMemoryNode=2G", "Requeue=1", "Partition=main"]),
    ({"time": "01:30:00", "memory": "1GB"}, {}, ["TimeLimit=01:30:00", "MinMemoryNode=1G"]),
    ({"time": "1-12", "memory": "3g"}, {}, ["TimeLimit=1-12:00:00", "MinMemoryNode=3G"]),
    ({"time": 90, "memory": 1024}, {}, ["TimeLimit=01:30:00", "MinMemoryNode=1G"]),
    ({"partition": "main,spare", "cpus": 2}, {}, ["Partition=main,spare", "CPUs/Task=2"]),
    ({"sbatch": {"mail-type": "END", "account": "2024_001"}}, {}, ["MailType=END", "Account=2024_001"]),
    ({"sbatch": {"mem_per_cpu": "300M"}}, {}, ["MinMemoryCPU=300M"]),
    ({"memory": "1G", "sbatch": {"mem-per-cpu": 300}}, {}, ["MinMemoryCPU=300M"]),
    ({"sbatch": {"mem": "false", "contiguous": "true", "exclusive": False}}, {}, ["MinMemoryNode=0", "Contiguous=1"]),
    ({"sbatch": {"comment": TEXT, "no-requeue": True}}, {}, [f"Comment={TEXT}", "Requeue=0"]),
    (
        {"time": "5", "partition": "main", "sbatch": {"time": "7", "job_name": "my sweep", "partition": "spare"}},
        {},
        ["TimeLimit=00:07:00", "JobName=my sweep", "Partition=spare"],
    ),
    (
        {},
        {"SBATCH_TIMELIMIT": "9", "SBATCH_MEM_PER_CPU": "300", "SBATCH_PARTITION": "spare", "SBATCH_WAIT": "1"},
        ["TimeLimit=00:09:00", "MinMemoryCPU=300M", "Partition=spare"],
    ),
    (
        {"time": "60", "memory": "1G", "partition": "main"},
        {"SBATCH_TIMELIMIT": "9", "SBATCH_MEM_PER_CPU": "300", "SBATCH_PARTITION": "spare"},
        ["TimeLimit=01:00:00", "MinMemoryNode=1G", "Partition=main"],
    ),
]


@on_slurm
@pytest.mark.parametrize(("settings", "variables", "expected"), OPTIONS)
def test_options_reach_slurm_as_they_were_written(paclab, monkeypatch, settings, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = {"name": "slurm", "workers": None, **settings, "sbatch": {"hold": True, **settings.get("sbatch", {})}}
    endings = run_on_slurm(plan_sweep(compose_sweep(TINY.split())).pending, "paclab", checked(Launcher, settings))
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(list, endings)
        try:
            wait_for(lambda: queue() or ended.done())
            assert not ended.done(), ended.result()
            [job] = queue()
            shown = slurm(f"scontrol show job {job}")
        finally:
            for held in queue():  # or the pool would wait for ever
                slurm(f"scancel {held}")
    assert [field for field in expected if not re.search(rf"\s{re.escape(field)}\s", shown)] == [], shown
    [(_, error)] = ended.result()
    assert f"job {job} ended early" in str(error)


@on_slurm
def test_an_edit_while_jobs_wait_reaches_none_of_them(paclab):
    move = "'up' if game.tick < 5 else open(f'level{game.level}').read()"  # only a job finds that it reads this
    Path("bot.py").write_text(f"class Bot:\n    def choose(self, game):\n        return {move}\n")
    Path("level1").write_text("left")
    settings = "agent=bot.py:Bot maze=small episodes=2 seed=0-1 -m"
    assert paclab(settings, "out=local")[0] == 0
    sweep = start_pipeline(settings, "launcher=slurm", HELD)
    wait_for(queue)
    Path("bot.py").write_text("broken (")
    Path("level1").write_text("right")

    def release_until_done():
        for job in queue():
            slurm(f"scontrol release {job}")
        return sweep.poll() is not None

    wait_for(release_until_done, 300)
    printed = sweep.communicate()[0]
    assert sweep.returncode == 0, printed
    assert_same_logs("outputs", "local")
    assert not list(Path("outputs").glob(".paclab-code-*"))
