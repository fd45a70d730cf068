"""Slurm's commands: sbatch, squeue and scancel."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from typing import NamedTuple

# SQUEUE_* and SCANCEL_* filter the jobs. The others describe the allocation that a sweep may have been started in,
# and srun would take them for options of the new jobs.
DROPPED_VARIABLES = ("SQUEUE_", "SCANCEL_", "SLURM_", "SLURMD_", "SRUN_")
KEPT_VARIABLES = {"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_HINT", "SLURM_UMASK"}
QUEUE_FULL = "sleeping and retrying"


class Job(NamedTuple):
    """A lone job or a whole array."""

    id: str
    cluster: str  # empty for the default one


class SlurmError(Exception):
    """What a command printed as it failed, on one line."""

    def __init__(self, printed: str) -> None:
        lines = (re.sub(r"^\w+: (error: |fatal: )?", "", line).strip() for line in printed.splitlines())
        super().__init__("; ".join(line for line in lines if line))

    @property
    def queue_is_full(self) -> bool:
        """Whether the cluster holds its MaxJobCount."""
        return QUEUE_FULL in str(self)

    @property
    def at_submit_limit(self) -> bool:
        """Whether the user or the account holds its limit of jobs, as in QOSMaxSubmitJobPerUserLimit."""
        return bool(re.search(r"(Max|Grp)SubmitJob", str(self)))


def submit(arguments: Sequence[str], script: str) -> Job:
    """Queue a script with sbatch. On Ctrl-C, whatever it has queued is cancelled."""
    with tempfile.TemporaryFile() as file:
        file.write(os.fsencode(script))
        file.seek(0)
        sbatch = subprocess.Popen(
            ["sbatch", "--parsable", *arguments],
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env=_environment(),
            start_new_session=True,  # out of Ctrl-C's reach, so that it always tells what it has queued
        )
    with sbatch:
        try:
            printed = _read(sbatch)
        except KeyboardInterrupt:
            cancel(_jobs_in(_read(sbatch)))
            raise
    if jobs := _jobs_in(printed):
        return jobs[-1]
    raise SlurmError(printed or "sbatch named no job.")


def queued(clusters: Collection[str]) -> dict[str, set[str]]:
    """The ids of the user's unended jobs by cluster, on hidden partitions too. Not every cluster has sacct."""
    job_ids = {}
    for cluster in clusters or [""]:
        listing = _run("squeue", cluster, ["--me", "--all", "--array", "--noheader", "--format=%i"])
        if listing.returncode:
            raise SlurmError(listing.stderr)
        job_ids[cluster] = set(re.findall(r"^\s*([0-9_]+)\s*$", listing.stdout, re.MULTILINE))
    return job_ids


def cancel(jobs: Collection[Job]) -> None:
    """Cancel jobs with scancel, and tell the user if that fails."""
    for cluster in {job.cluster for job in jobs}:
        job_ids = [job.id for job in jobs if job.cluster == cluster]
        if (result := _run("scancel", cluster, job_ids)).returncode:
            print(f"Could not cancel jobs {' '.join(job_ids)}: {SlurmError(result.stderr)}", file=sys.stderr)


def _read(sbatch: subprocess.Popen[str]) -> str:
    """All that sbatch prints. It is stopped if the queue is full, or it would try again for two minutes."""
    assert sbatch.stdout
    printed = ""
    for line in sbatch.stdout:
        printed += line
        if QUEUE_FULL in line:
            os.killpg(sbatch.pid, signal.SIGKILL)  # with its children, since a site's sbatch may be a wrapper
    return printed


def _jobs_in(printed: str) -> list[Job]:
    return [Job(*found) for found in re.findall(r"^([0-9]+)(?:;(\S+))?$", printed, re.MULTILINE)]


def _run(program: str, cluster: str, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
    where = [f"--clusters={cluster}"] if cluster else []
    return subprocess.run(
        [program, *where, *arguments], capture_output=True, text=True, errors="replace", env=_environment()
    )


def _environment() -> dict[str, str]:
    dropped = {name for name in os.environ if name.startswith(DROPPED_VARIABLES)} - KEPT_VARIABLES
    dropped |= {"SBATCH_WAIT", "SBATCH_ARRAY_INX"}  # as their options are refused: the jobs could not be followed
    return {name: value for name, value in os.environ.items() if name not in dropped}
