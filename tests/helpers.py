import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from pipeline.results import checkpoint, store
from sim.envs import PacManEnv
from sim.mazes.files import load_mazes

ROOT = Path(__file__).parents[1]
QUICK = "maze=small episodes=3 evolution.generations=4 evolution.population=20 evolution.validation_episodes=16"
PATIENCE_SECONDS = 90  # it only keeps a broken test from hanging

_started = []


class Command:
    """An entry point that runs in this process. Its arguments are split into words, unless they are lists."""

    def __init__(self, main, capsys):
        self.main, self.capsys = main, capsys

    def __call__(self, *arguments):
        """Its exit code, and all that it printed."""
        code = self.main([word for each in arguments for word in (each if isinstance(each, list) else each.split())])
        printed = self.capsys.readouterr()
        return code, printed.out + printed.err

    def succeeds(self, *arguments):
        """All that it printed."""
        return self.exits(0, *arguments)

    def refuses(self, *arguments):
        """All that it printed."""
        return self.exits(2, *arguments)

    def exits(self, expected, *arguments):
        code, printed = self(*arguments)
        assert code == expected, f"exit code {code}, not {expected}:\n{printed}"
        return printed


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


def documented_files():
    """The manual's examples that begin with the name of a file, by that name."""
    text = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    return {name: code for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", text, re.DOTALL)}


def documented_file(name):
    """Write the manual's example of that name into the current folder."""
    Path(name).write_text(documented_files()[name])


def held_training():
    """The settings of a run that cannot end within a test's patience, until the file `go` exists.

    Until then, each generation lasts long enough to be followed by a checkpoint.
    """
    Path("own").mkdir()  # beside the code, `go` would count in the identity
    Path("own/held.py").write_text(
        "import os, time\n"
        "def fitness(results):\n"
        "    is_generation = len(results.links) > 4\n"  # and not a validation or the dry run
        "    if is_generation and not os.access('go', os.F_OK):\n"  # paclab does not see this question
        f"        time.sleep({checkpoint.SECONDS})\n"
        "    return results.score.mean(axis=1)\n"
    )
    generations = int(PATIENCE_SECONDS / checkpoint.SECONDS) + 5
    budget = f"evolution.generations={generations} evolution.stop_at_ceiling=false"
    return f"{QUICK} {budget} evolution.fitness=own/held.py:fitness"


def start_pipeline(*arguments, **options):
    """The command in a process group of its own, which is killed when the test ends."""
    words = [word for argument in arguments for word in argument.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    options.setdefault("preexec_fn", hear_ctrl_c)
    process = subprocess.Popen([sys.executable, "-m", "pipeline", *words], start_new_session=True, **pipes, **options)
    _started.append(process)
    return process


def stop_pipelines():
    """Kill whatever is left of each command, such as the workers of one that has ended."""
    while _started:
        with _started.pop() as process, contextlib.suppress(ProcessLookupError):
            is_anothers_now = process.returncode is not None and Path(f"/proc/{process.pid}").exists()
            if not is_anothers_now:
                os.killpg(process.pid, signal.SIGKILL)


def finish(process, code=0):
    """Wait for a started command to end with that exit code, and give all that it printed."""
    printed = process.communicate(timeout=PATIENCE_SECONDS)[0]
    assert process.returncode == code, f"exit code {process.returncode}, not {code}:\n{printed}"
    return printed


def hear_ctrl_c():
    """A shell starts a background command, such as these tests, with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
