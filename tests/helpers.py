import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from pipeline.results import store
from sim.envs import PacManEnv
from sim.mazes.files import load_mazes

ROOT = Path(__file__).parents[1]
QUICK = "maze=small episodes=3 evolution.generations=4 evolution.population=20 evolution.validation_episodes=16"


def run_folders(out="outputs"):
    return sorted(path.parent for path in Path(out).glob("*/run.json"))


def edit_record(folder, **changes):
    """Change run.json as another release would have written it, so that its checksum still holds."""
    store.write_record(folder, replace(store.read_record(folder), **changes))


def logs(out="outputs", name="episodes"):
    """Every run's log by folder name, without the timings."""
    frames = {
        folder.name: pd.read_parquet(path)
        for folder in run_folders(out)
        if (path := folder / f"{name}.parquet").exists()
    }
    return {folder: frame.drop(columns="cpu_seconds", errors="ignore") for folder, frame in frames.items()}


def assert_same_logs(one, other):
    for name in ("episodes", "generations", "matches"):
        ours, theirs = logs(one, name), logs(other, name)
        assert ours.keys() == theirs.keys()
        for folder in ours:
            pd.testing.assert_frame_equal(ours[folder], theirs[folder])
    assert run_folders(one)


def only_tests(out="outputs"):
    frame = pd.concat(logs(out).values())
    return frame[frame.phase == "test"]


def sketch_env(tmp_path, sketch, **settings):
    path = tmp_path / "sketch.txt"
    path.write_text(sketch)
    env = PacManEnv(path, **settings)
    env.reset(seed=0)
    return env


def walk(env, moves):
    """Play moves such as "RRU", and give the last step's observation and info."""
    for move in moves:
        observation, _, _, _, info = env.step("UDLR".index(move))
    return observation, info


def load_maze(name):
    [layout] = load_mazes(name)
    return layout


def documented_file(name):
    """Write the example of that name in docs/extending.md into the current folder."""
    [code] = re.findall(
        rf"```python\n(# {re.escape(name)}\n.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL
    )
    Path(name).write_text(code)


def start_pipeline(*arguments, **options):
    words = [word for argument in arguments for word in argument.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    options.setdefault("preexec_fn", hear_ctrl_c)
    return subprocess.Popen([sys.executable, "-m", "pipeline", *words], start_new_session=True, **pipes, **options)


def hear_ctrl_c():
    """A shell starts a background command, such as these tests, with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(condition, seconds=90):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
