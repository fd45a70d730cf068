"""NUMBA_DISABLE_JIT=1 plays the games that compiled code does. NumPy then checks every index too."""

import os
from pathlib import Path

import pytest
from helpers import assert_same_logs, start_pipeline

MAP = """\
%%%%%%%%%%%%%%
%1  .. %% .. %
%3% %.  o %.%%
%  .  %.  % .%
%. %  .%  .  %
%%.% o  .% %4%
% .. %% ..  2%
%%%%%%%%%%%%%%
"""
PACMAN = "maze=small episodes=1 rules.max_ticks=90 rules.release_ticks=8"
LEARNING = f"{PACMAN} evolution={{generations:2,population:4,replicates:1,validation_episodes:1}}"
CAPTURE = "game=capture maze=map.lay episodes=2 rules.max_moves=60"
BRIEF_SEARCH = "team={playouts:2,horizon:3,role_playouts:2,role_horizon:3,depth:2,training_matches:1}"


@pytest.mark.parametrize(
    "sweep",
    [
        f"{LEARNING} ai=glob(*) ghosts=aipac evolution.add_neuron=1",
        f"{LEARNING} agent=cmaes agent.hidden=2 ai=sensors",
        f"{PACMAN} agent=glob(*,exclude=[neat,cmaes,saved]) ghosts=aipac agent.simulations=4",
        f"{PACMAN} agent=fsm ghosts=glob(*) rules=mspacman rules.levels=2",
        f"{CAPTURE} team=glob(*) rules=pacai {BRIEF_SEARCH}",
        f"{CAPTURE} team=roles opponent=chokepoint_tuned rules=hidden,carry",
    ],
)
def test_interpreted_code_plays_the_same_games(paclab, sweep):
    Path("map.lay").write_text(MAP)
    interpreter = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONWARNINGS": "error::RuntimeWarning"}
    process = start_pipeline(sweep, "out=interpreted launcher.workers=1 -m", env=interpreter)
    printed, _ = process.communicate()
    assert process.returncode == 0, printed
    assert paclab(sweep, "out=compiled -m")[0] == 0
    assert_same_logs("interpreted", "compiled")
