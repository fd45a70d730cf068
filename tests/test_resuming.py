import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, assert_same_logs, finish, held_training, logs, run_folders, start_pipeline, wait_for

from pipeline.results import checkpoint, store
from pipeline.results.tables import Generation

LONG = "maze=small evolution.generations=1000000 evolution.stop_at_ceiling=false"


def members(session):
    listing = subprocess.run(["ps", "-o", "pid=,stat=", "-s", str(session)], capture_output=True, text=True).stdout
    return [int(line.split()[0]) for line in listing.splitlines() if "Z" not in line]


@pytest.mark.parametrize(
    "settings",
    [
        f"{QUICK} evolution.generations=40 evolution.restart_after=8 "
        "evolution.stop_at_ceiling=false evolution.species=4",
        f"{QUICK} evolution.generations=20 ghosts=aipac evolution.max_stagnation=3 evolution.add_neuron=0.5",
        "maze=small agent=mcts agent.simulations=10 ghosts=aipac episodes=20",
        "game=capture team=champion opponent=qlearning rules=hidden maze=random episodes=7 "
        "rules.max_moves=300 opponent.training_matches=4",
    ],
)
def test_a_run_interrupted_again_and_again_ends_as_one_left_alone(paclab, monkeypatch, settings):
    paclab.succeeds(settings, "out=alone")
    save, saves = checkpoint.Checkpoint.save, []

    def save_then_stop(self, *state):
        self.due = 0
        save(self, *state)
        if self.folder and len(saves.append(self) or saves) % 3 == 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint.Checkpoint, "save", save_then_stop)
    codes = [paclab(settings)[0] for _ in range(16)]
    assert (codes[0], codes[-1]) == (130, 0), "each attempt gets three steps further"
    assert codes == [130] * codes.index(0) + [0] * codes.count(0)
    assert_same_logs("alone", "outputs")
    assert not (run_folders()[0] / store.CHECKPOINT).exists()


def test_a_killed_sweep_leaves_no_worker_and_resumes(paclab, tmp_path):
    settings = f"{held_training()} seed=0-1 launcher.workers=2 -m"
    sweep = start_pipeline(settings, env=os.environ | {"TMPDIR": str(tmp_path)})  # for the files that a kill leaves
    wait_for(lambda: len(list(Path("outputs").glob("*/checkpoint/state"))) == 2 or sweep.poll() is not None)
    assert len(members(sweep.pid)) >= 3, "it and its two workers"
    sweep.kill()
    finish(sweep, -signal.SIGKILL)
    wait_for(lambda: not members(sweep.pid))
    assert [store.read_record(folder).status for folder in run_folders()] == ["running"] * 2
    saved = [checkpoint.Checkpoint(run / store.CHECKPOINT).log("generations", Generation) for run in run_folders()]
    Path("go").touch()
    assert "2 played" in paclab.succeeds(settings)
    for folder, [first, *_] in zip(run_folders(), saved):
        assert pd.read_parquet(folder / store.GENERATIONS_FILE).cpu_seconds[0] == first.cpu_seconds, "it started again"
    paclab.succeeds(settings, "out=alone")
    assert_same_logs("alone", "outputs")


@pytest.mark.parametrize("settings", [f"{LONG} seed=0-3 -m", "agent=mcts ghosts=aipac agent.simulations=50000"])
def test_ctrl_c_says_how_to_go_on_and_leaves_no_worker(paclab, settings):
    sweep = start_pipeline(settings)
    wait_for(run_folders)
    os.killpg(sweep.pid, signal.SIGINT)
    printed = sweep.communicate(timeout=60)[0]
    assert (sweep.returncode, "Type the same command again" in printed, "Traceback" in printed) == (130, True, False)
    wait_for(lambda: not members(sweep.pid))


def test_failed_jobs_and_killed_workers_do_not_stop_the_others(paclab):
    Path("moody.py").write_text(
        "import os, subprocess\nclass A:\n    def __init__(self, mood='fine'):\n        self.mood = mood\n"
        "    def choose(self, game):\n        if game.tick == 9: getattr(self, self.mood)()\n        return 'left'\n"
        "    def fine(self): pass\n    def raises(self): 1 / 0\n    def dies(self): os._exit(0)\n"
        "    def kills_its_worker(self):\n"
        "        os.kill(int(subprocess.check_output(['ps', '-o', 'ppid=', str(os.getsid(0))])), 9)\n"
    )
    code, printed = paclab("agent=moody.py:A agent.mood=kills_its_worker,dies,raises,fine seed=0-1 episodes=1 -m")
    assert (code, "2 played, 0 already finished, 6 failed" in printed) == (1, True)
    tracebacks = {path: path.read_text() for path in Path("outputs").glob("*/traceback.txt")}
    assert all(str(path) in printed for path in tracebacks)
    causes = [("ZeroDivisionError" in text, "process ended" in text) for text in tracebacks.values()]
    assert sorted(causes) == [(False, True)] * 2 + [(True, False)] * 2


def test_more_seeds_and_more_generations_extend_a_sweep(paclab):
    settings = f"{QUICK} ghosts=aipac -m"
    paclab.succeeds(settings, "seed=0-1")
    assert "2 played, 2 already finished" in paclab.succeeds(settings, "seed=0-3")
    short = run_folders()[0]
    paclab.succeeds(settings, "evolution.generations=9")
    paclab.succeeds(settings, "evolution.generations=9 out=alone")
    [name] = logs("alone")
    timings = [
        pd.read_parquet(Path(folder, "generations.parquet")).cpu_seconds for folder in (short, f"outputs/{name}")
    ]
    assert timings[1][:4].tolist() == timings[0].tolist(), "the first four were not played again"
    assert len(run_folders()) == 5
    for kind in ("episodes", "generations"):
        pd.testing.assert_frame_equal(logs("alone", kind)[name], logs("outputs", kind)[name])


def test_two_sweeps_into_one_folder_play_each_run_once(paclab):
    Path("noisy.py").write_text(
        "class A:\n    def choose(self, game):\n        if game.tick == 9:\n"
        "            open('played', 'a').write('x')\n        return 'left'\n"
    )
    sweeps = [start_pipeline("agent=noisy.py:A seed=0-29 episodes=3 -m") for _ in range(2)]
    assert [sweep.communicate() and sweep.returncode for sweep in sweeps] == [0, 0]
    assert (len(logs()), len(Path("played").read_text())) == (30, 90)


def test_a_full_disk_is_named_and_damages_nothing(paclab):
    paclab.succeeds(QUICK, "seed=1 out=alone")
    sweep = start_pipeline(QUICK, "seed=1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    printed = sweep.communicate()[0]
    assert (sweep.returncode, "cannot write" in printed, "Traceback" in printed) == (1, True, False)
    assert not list(Path("outputs").rglob("*.partial"))
    paclab.succeeds(QUICK, "seed=1")
    assert_same_logs("alone", "outputs")


def test_an_unwritable_folder_is_named(paclab):
    Path("taken").touch()
    code, printed = paclab("agent=random out=taken/results")
    assert (code, "cannot write to the results folder taken/results" in printed) == (2, True)


@pytest.mark.parametrize(
    "settings",
    [
        "inputs.window_radius=100000",
        "evolution.population=100000000",
        "episodes=1000000000",
        "seed=0-99999 ai=vector,global -m",
        "episodes=range(1,99999) -m",
        "maze=random maze.width=100001",
        "maze=random maze.width=249 maze.height=250 maze.count=100",
        "maze=random maze.width=249 maze.height=250 agent=fsm",
        "experiment=aipac ai=console evolution.population=20000",
        "ghosts=aipac evolution.population=20000 evolution.replicates=1000",
        "game=capture episodes=100000 rules.max_moves=1000000",
        "maze.path=/dev/zero",
    ],
)
def test_input_past_a_limit_is_refused_within_little_memory(paclab, settings):
    sweep = start_pipeline(settings, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29,) * 2))
    printed = sweep.communicate(timeout=120)[0]
    assert sweep.returncode == 2, printed
    assert re.search("limit|<=|up to", printed) and "Traceback" not in printed
