import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import (
    QUICK,
    assert_same_logs,
    documented_file,
    edit_record,
    finish,
    held_training,
    logs,
    only_tests,
    run_folders,
    start_pipeline,
    wait_for,
)
from PIL import Image, ImageGrab

from pipeline.results import store
from pipeline.results.recordings import Recording
from pipeline.viewer.plans import views_of
from pipeline.viewer.replay import agent_views, trajectory_of
from sim.drawing.painter import HEADER, NOTE_LINE
from sim.envs import CaptureEnv, PacManEnv

CHEAP_SEARCH = "agent.simulations=10"
# He goes round through the tunnel until he turns up, to the only dot.
ROUNDABOUT = """\
################
######. ########
######  ########
######  ########
  P
_
################
"""


class Screen:
    def __init__(self, display):
        self.display, self.env = display, os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *words], env=self.env, capture_output=True, text=True).stdout.strip()

    def press(self, key):
        """Down and up at once, since a key that is held repeats."""
        self.xdotool("key", "--delay", "0", key)

    def focus(self, title):
        def listed():
            tree = subprocess.run(["xwininfo", "-root", "-tree"], env=self.env, capture_output=True, text=True).stdout
            return re.search(rf'(0x\w+) "[^"]*{title}', tree)

        wait_for(listed)
        wait_for(lambda: self.look().any())
        self.xdotool("windowfocus", "--sync", listed()[1])

    def look(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def window(self):
        """The part of the screen that is lit."""
        picture = self.look()
        return picture[picture.any(axis=(1, 2))][:, picture.any(axis=(0, 2))]

    def changed_from(self, before, rows=slice(None)):
        """The window's next picture that differs in these rows."""
        [after] = wait_for(lambda: [now for now in [self.window()] if (now[rows] != before[rows]).any()])
        return after

    def after(self, key, rows=slice(None)):
        """The picture that a key brings. These rows must stand still until then."""
        before = self.window()
        self.press(key)
        return self.changed_from(before, rows)


@pytest.fixture
def screen():
    if not all(map(shutil.which, ("Xvfb", "xdotool", "xwininfo"))):
        pytest.skip("Xvfb, xdotool and xwininfo are not installed")
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset"], stdout=subprocess.PIPE, text=True
    )
    yield Screen(f":{server.stdout.readline().strip()}")
    server.terminate()
    server.communicate()


@pytest.mark.parametrize(
    "settings",
    [
        "agent=random,greedy,tour,fsm ghosts=aipac rules=aipac,mspacman rules.levels=2",
        "agent=fsm ghosts=none,greedy,astar,planner ghosts.speed=0.7",
        f"agent=mcts,mcts_textbook ghosts=aipac {CHEAP_SEARCH}",
        f"ai=windowed,global,vector,console,sensors ghosts=aipac {QUICK}",
        "agent=mine.py:Mine ghosts=aipac",
        "game=capture team=glob(*) rules=pacai,hidden,carry rules.max_moves=400",
        "game=capture team=raiders.py maze=random",
    ],
)
def test_every_replay_ends_on_its_logged_score_and_can_say_why(paclab, settings):
    documented_file("mine.py")
    documented_file("raiders.py")
    assert paclab("maze=small" * ("capture" not in settings), settings, "episodes=2 -m")[0] == 0
    for recording in map(Recording, run_folders()):
        for row in recording.rows()[-4:]:
            trajectory = trajectory_of(recording, row)
            assert (abs(trajectory.score), trajectory.is_over) == (abs(row["score"]), True)
        for view in agent_views(recording, row, trajectory) + views_of(trajectory):
            assert all(view(frame, 2.0)[1] for frame in (0, trajectory.last // 2, trajectory.last))


def test_a_replay_that_does_not_fit_its_log_is_refused(paclab):
    paclab.succeeds("agent=greedy maze=small episodes=1")
    path = run_folders()[0] / "episodes.parquet"
    pd.read_parquet(path).assign(score=1).to_parquet(path)
    assert "episodes.parquet is damaged" in paclab.refuses(f"replay {path.parent} --gif a.gif")
    edit_record(path.parent, checksums={})  # as in the first release
    assert "logs 1 points" in paclab.refuses(f"replay {path.parent} --gif a.gif")
    assert "nothing logged with episode 5" in paclab.refuses(f"replay {path.parent} --episode 5")
    assert f"Try {path.parent}" in paclab.refuses("replay outputs")


@pytest.mark.parametrize("settings", ["agent=fsm ghosts=aipac", "game=capture", "agent=greedy rules=mspacman"])
def test_a_gif_of_a_whole_game_is_small(paclab, settings):
    paclab.succeeds(settings, "episodes=2")
    assert paclab(f"replay {run_folders()[0]} --gif new/best.gif")[0] == 0
    with Image.open("new/best.gif") as gif:
        assert gif.n_frames > 200
    assert Path("new/best.gif").stat().st_size < 3e6


def test_sprites_glide_through_the_tunnel_and_the_gate(paclab):
    paclab.succeeds("agent=tour ghosts=aipac maze=small rules.release_ticks=5 ghosts.speed=0.3 episodes=1")
    recording = Recording(run_folders()[0])
    trajectory = trajectory_of(recording, recording.pick())
    moments = [
        trajectory.moment(frame, quarter / 4) for frame in range(1, trajectory.last + 1) for quarter in range(1, 5)
    ]
    steps = np.diff([[(actor.x, actor.y) for actor in scene.actors] for scene in moments], axis=0)
    assert np.abs((steps + 9.5) % 19 - 9.5).max() < 0.2


def test_the_environments_render():
    for env, action in ((PacManEnv(render_mode="rgb_array"), 2), (CaptureEnv(render_mode="rgb_array"), 1)):
        env.reset(seed=0)
        before = env.render()
        env.step(action)
        assert (before.dtype, before.shape[2]) == (np.uint8, 3)
        assert (env.render() != before).any()


@pytest.mark.parametrize("command", ["play", f"{QUICK} watch=true"])
def test_without_a_display_a_window_command_names_gif(paclab, command):
    env = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }
    process = start_pipeline(command, env=env)
    [line] = process.communicate()[0].splitlines()
    assert (process.returncode, "--gif" in line) == (2, True)


def test_a_sweep_does_not_import_pygame(paclab):
    code = "import sys, pipeline.__main__ as cli; sys.exit(cli.main(sys.argv[1:]) or 'pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, *QUICK.split()]).returncode == 0
    assert run_folders()


def test_keyboard_play_remembers_an_early_turn_and_is_logged(paclab, screen):
    Path("roundabout.txt").write_text(ROUNDABOUT)
    no_limits = "rules.stall_ticks=0 rules.score_stall_ticks=0 rules.max_ticks=10000"
    game = start_pipeline("play maze.path=roundabout.txt", no_limits, env=screen.env)
    screen.focus("paclab")
    screen.after("Left")
    screen.xdotool("keydown", "w")
    wait_for(lambda: run_folders() and store.is_finished(run_folders()[0]))
    screen.xdotool("keyup", "w", "key", "q")
    assert "logged in" in finish(game)
    [episode] = only_tests().itertuples()
    trajectory = trajectory_of(Recording(run_folders()[0]), episode._asdict())
    assert (episode.agent, episode.end) == ("human", "cleared")
    assert re.fullmatch("L+U+", episode.actions)
    assert trajectory.scene(trajectory.last).actors[-1].y < trajectory.scene(0).actors[-1].y


def test_keyboard_play_steers_one_of_a_capture_team(paclab, screen):
    game = start_pipeline("play game=capture rules.max_moves=24", env=screen.env)
    screen.focus("paclab")
    screen.press("Right")
    wait_for(lambda: logs(name="matches"))
    screen.press("Escape")
    finish(game)
    [[match]] = (log.itertuples() for log in logs(name="matches").values())
    trajectory = trajectory_of(Recording(run_folders()[0]), match._asdict())
    assert (match.team, trajectory.scene(24).actors[0].x - trajectory.scene(0).actors[0].x) == ("human+baseline", 4)


def test_the_replay_window_pauses_steps_rewinds_and_explains(paclab, screen):
    paclab.succeeds("agent=fsm ghosts=aipac episodes=1")
    replay = start_pipeline(f"replay {run_folders()[0]}", env=screen.env)
    screen.focus("replay")
    board, notes = slice(HEADER, -4 * NOTE_LINE), slice(-3 * NOTE_LINE, None)
    screen.changed_from(screen.window(), board)
    paused = screen.after("space", notes)
    start = screen.after("Home")
    assert (start[board] != paused[board]).any() and (start[notes] == paused[notes]).all()
    assert (screen.after("shift+Right")[board] != start[board]).any()
    assert (screen.after("shift+Left") == start).all()
    screen.after("v", board)
    screen.press("q")
    finish(replay)


@pytest.mark.parametrize("agent", ["neat", "cmaes"])
def test_the_monitor_switches_and_closes_without_changing_the_run(paclab, screen, agent):
    settings = f"{held_training()} agent={agent}"
    run = start_pipeline(settings, "watch=true", env=screen.env)
    screen.focus("Sleeping")
    screen.press("b")
    screen.focus("Active")
    screen.press("b")
    screen.focus("Sleeping")
    screen.press("Escape")
    wait_for(lambda: not screen.look().any())
    assert store.read_record(run_folders()[0]).status == "running"
    Path("go").touch()
    assert "1 played" in finish(run)
    paclab.succeeds(settings, "out=unwatched")
    assert_same_logs("outputs", "unwatched")


@pytest.mark.parametrize(
    "command", ["maze=small evolution.generations=100000 evolution.stop_at_ceiling=false watch=true", "play", "replay"]
)
def test_sigterm_ends_a_command_and_its_window(paclab, screen, command):
    if command == "replay":
        paclab.succeeds("agent=greedy maze=small episodes=1")
        command = f"replay {run_folders()[0]}"
    process = start_pipeline(command, env=screen.env)
    screen.focus("paclab")
    process.terminate()
    printed = process.communicate(timeout=60)[0]  # this also waits for the monitor, which shares the pipe
    assert (process.returncode, "Traceback" in printed, "Warning" in printed) == (-signal.SIGTERM, False, False)
    wait_for(lambda: not screen.look().any())
