"""Damage anywhere in a run's files is noticed, and the run is played again."""

import json
import random
import shutil
from pathlib import Path

import pytest
from helpers import QUICK, ROOT, assert_same_logs, run_folders

import analysis
from pipeline.results import checkpoint, store
from sim.errors import InputError

LEARNER = f"{QUICK} ghosts=aipac"
TEAM = "game=capture team=qlearning team.training_matches=2 episodes=2"


def flip_a_bit(path, chance):
    content = bytearray(path.read_bytes())
    content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
    path.write_bytes(content)


@pytest.mark.parametrize("settings", [LEARNER, TEAM])
def test_any_flipped_bit_is_noticed(paclab, settings):
    assert paclab(settings)[0] == 0
    [folder], chance = run_folders(), random.Random(0)
    for path in sorted(set(folder.glob("[!.]*")) - {folder / "config.yaml"}):
        whole = path.read_bytes()
        for _ in range(100):
            flip_a_bit(path, chance)
            assert not store.is_finished(folder), path.name
            path.write_bytes(whole)
        assert store.is_finished(folder)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, "flip") for name in ("episodes.parquet", "population.msgpack.zst", "champion.json", "run.json")),
        *((name, "delete") for name in ("generations.parquet", "champion.json", "mazes.json")),
    ],
)
def test_a_damaged_run_is_refused_by_its_readers_and_played_again(paclab, name, damage):
    assert paclab(LEARNER)[0] == 0
    shutil.copytree("outputs", "whole")
    [folder] = run_folders()
    if damage == "flip":
        flip_a_bit(folder / name, random.Random(1))
    else:
        (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        analysis.load()
    assert name in paclab.refuses(f"replay {folder} --gif game.gif")
    if name == "champion.json":
        assert paclab(f"agent=saved agent.run={folder}")[0] == 2
    printed = paclab.succeeds(LEARNER)
    assert "1 played" in printed and name in printed
    assert_same_logs("whole", "outputs")
    assert store.is_finished(folder)


def test_a_run_stays_finished_without_its_population_and_with_windows_line_ends(paclab):
    assert paclab(LEARNER)[0] == 0
    [folder] = run_folders()
    (folder / "population.msgpack.zst").unlink()
    for path in folder.glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert "1 already finished" in paclab.succeeds(LEARNER)


def test_a_damaged_checkpoint_or_population_never_changes_a_result(paclab, monkeypatch):
    settings = f"{QUICK} evolution.stop_at_ceiling=false evolution.generations=12"
    assert paclab(settings, "out=alone")[0] == 0
    save = checkpoint.Checkpoint.save

    def save_and_stop_at_the_third(self, *state):
        self.due = 0
        save(self, *state)
        if self.parts == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "save", save_and_stop_at_the_third)
        assert paclab(settings)[0] == 130
    folder, chance = run_folders()[0] / "checkpoint", random.Random(0)
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        assert checkpoint.Checkpoint(folder).parts == 3
        for _ in range(50):
            path.write_bytes(whole)
            flip_a_bit(path, chance)
            assert checkpoint.Checkpoint(folder).parts == 0
        path.write_bytes(whole)
    flip_a_bit(folder / "state", chance)
    assert paclab(settings)[0] == 0
    assert_same_logs("alone", "outputs")

    assert paclab(settings, "evolution.generations=6 out=longer")[0] == 0
    [shorter] = run_folders("longer")
    flip_a_bit(shorter / "population.msgpack.zst", chance)
    assert paclab(settings, "out=longer")[0] == 0
    shutil.rmtree(shorter)
    assert_same_logs("alone", "longer")


@pytest.mark.parametrize("name", ["champion.json", "mazes.json", "episodes.parquet"])
def test_a_run_of_the_first_release_is_finished_while_its_files_can_be_read(paclab, name):
    [stored] = ROOT.glob("tests/format1/neat_*")
    folder = shutil.copytree(stored, Path("outputs", stored.name))
    command = json.loads((folder / "run.json").read_text())["command"].removeprefix("python -m pipeline ")
    assert "0 played, 1 already finished" in paclab.succeeds(command)
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[:4] + bytes(60) + content[64:])
    assert "1 played" in paclab.succeeds(command)
    assert run_folders() == [folder]
