"""Runs a sweep on Slurm, a job for each run."""

import shutil
import subprocess
import time
from collections.abc import Generator, Sequence
from typing import Any

import submitit

from pipeline.config.launcher import Launcher
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.sweep.job import Ending, play_run
from sim.errors import InputError

LONGEST_ARRAY = 1000  # Slurm's default MaxArraySize is 1001
POLL_SECONDS = 3
MOST_TIMEOUTS = 1000


class Job(submitit.helpers.Checkpointable):
    """A job that is pre-empted or runs out of time is queued again, and finds its checkpoint."""

    def __call__(self, run: Run, command: str, threads: int) -> None:
        play_run(run, command, threads)


def run_on_slurm(runs: Sequence[Run], command: str, launcher: Launcher) -> Generator[Ending, None, None]:
    if not shutil.which("sbatch"):
        raise InputError("launcher=slurm needs Slurm's sbatch, which is not on the PATH.")
    executor = submitit.SlurmExecutor(runs[0].folder.parent / ".slurm", max_num_timeout=MOST_TIMEOUTS)
    settings = {"partition": launcher.partition, "array_parallelism": launcher.workers}
    executor.update_parameters(
        job_name="paclab",
        time=launcher.time,
        mem=launcher.memory,
        cpus_per_task=launcher.cpus,
        signal_delay_s=15,
        additional_parameters=dict(launcher.sbatch),
        **{key: value for key, value in settings.items() if value},
    )
    waiting: dict[Any, Run] = {}
    try:
        for first in range(0, len(runs), LONGEST_ARRAY):
            batch = runs[first : first + LONGEST_ARRAY]
            waiting.update(
                zip(executor.map_array(Job(), batch, [command] * len(batch), [launcher.cpus] * len(batch)), batch)
            )
        while waiting:
            time.sleep(POLL_SECONDS)
            queued = _queued()
            for job in [job for job in waiting if queued is not None and job.job_id not in queued]:
                run = waiting.pop(job)
                yield (
                    run,
                    None
                    if store.is_finished(run.folder)
                    else OSError(f"job {job.job_id} ended early; see {job.paths.stderr}"),
                )
    except submitit.core.utils.FailedJobError as error:
        raise InputError(f"Slurm refused the jobs: {error}") from None
    finally:
        if waiting:
            subprocess.run(["scancel", *{job.job_id.partition("_")[0] for job in waiting}], check=False)


def _queued() -> set[str] | None:
    """None while the controller does not answer. submitit would ask sacct, which not every cluster has."""
    listing = subprocess.run(["squeue", "--me", "--noheader", "--array", "--format=%i"], capture_output=True, text=True)
    return None if listing.returncode else set(listing.stdout.split())
