"""A run on its way to a node: saved by the sweep, and played by a job."""

import os
import pickle
from collections.abc import Sequence
from pathlib import Path

from pipeline.games.execution import play_run
from pipeline.results.identity import Run


def save_all(folder: Path, runs: Sequence[Run], command: str) -> None:
    """Save each run under its index, for a job to load."""
    for index, run in enumerate(runs):
        (folder / f"{index}.pickle").write_bytes(pickle.dumps((run, command)))


def play(folder: str, first: int) -> None:
    """Play this job's run. `first` is the index of its array's first run."""
    index = first + int(os.environ.get("SLURM_ARRAY_TASK_ID", "0"))
    run, command = pickle.loads(Path(folder, f"{index}.pickle").read_bytes())
    play_run(run, command, threads=int(os.environ.get("SLURM_CPUS_PER_TASK", "1")))
