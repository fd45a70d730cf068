"""Runs a sweep on Slurm, a job for each run."""

import math
import shutil
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from pipeline.config.launcher import Launcher
from pipeline.games.execution import Ending
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.sweep.slurm import clients, task
from pipeline.sweep.slurm.batch import Batch
from sim.errors import InputError

DEFAULT_WORKERS = 256
MAX_ARRAY_SIZE = 1000  # Slurm's default MaxArraySize is 1001
POLL_SECONDS = 3


def run_on_slurm(runs: Sequence[Run], command: str, launcher: Launcher) -> Generator[Ending, None, None]:
    """Yield each run as its job ends. Closing the generator cancels the jobs that are left."""
    for program in ("sbatch", "squeue", "scancel"):
        if not shutil.which(program):
            raise InputError(f"launcher=slurm needs Slurm's {program}, which is not on the PATH.")
    logs = runs[0].folder.parent.absolute() / ".slurm"
    logs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="tasks-", dir=logs, ignore_cleanup_errors=True) as tasks:
        task.save_all(Path(tasks), runs, command)
        scheduler = Scheduler(runs, Batch(launcher, logs, Path(tasks)), launcher.workers or DEFAULT_WORKERS)
        try:
            yield from scheduler.endings()
        finally:
            clients.cancel([array.job for array in scheduler.arrays])


@dataclass
class Array:
    """A job array in the queue."""

    job: clients.Job
    throttle: int  # how many of its tasks may run at once
    unended: dict[str, Run]  # by the id that squeue shows

    @property
    def workers(self) -> int:
        """How many of the sweep's workers it can still occupy."""
        return min(self.throttle, len(self.unended))


class Scheduler:
    """Feeds runs to Slurm as there is room, in arrays whose throttles add up to no more than `workers`."""

    def __init__(self, runs: Sequence[Run], batch: Batch, workers: int) -> None:
        self.runs = runs
        self.batch = batch
        self.workers = workers
        self.arrays: list[Array] = []
        self.submitted = 0  # runs are submitted in order
        self.size_limit = MAX_ARRAY_SIZE  # the size to try next: halved by a refusal, doubled by a success
        self.notices: set[str] = set()

    def endings(self) -> Iterator[Ending]:
        """Submit all the runs, and yield each as its job ends."""
        while True:
            try:
                queued = clients.queued({array.job.cluster for array in self.arrays})
            except clients.SlurmError as error:
                if not self.submitted:
                    raise InputError(f"Slurm does not answer: {error}") from None
                self._tell(f"Waiting for Slurm to answer: {error}")
            else:
                yield from self._collect(queued)
                self._fill(user_has_jobs=any(queued.values()))
            if not self.arrays and self.submitted == len(self.runs):
                return
            time.sleep(POLL_SECONDS)

    def _collect(self, queued: dict[str, set[str]]) -> Iterator[Ending]:
        """The runs whose jobs have left the queue."""
        for array in self.arrays:
            for job_id in [job_id for job_id in array.unended if job_id not in queued[array.job.cluster]]:
                run = array.unended.pop(job_id)
                if store.is_finished(run.folder):
                    yield run, None
                else:
                    yield run, OSError(f"job {job_id} ended early; see {self.batch.log(job_id)}")
        self.arrays = [array for array in self.arrays if array.unended]

    def _fill(self, user_has_jobs: bool) -> None:
        """Submit arrays until the runs, the workers or the cluster's room are used up."""
        while (left := len(self.runs) - self.submitted) and (free := self._free_workers()):
            # The free workers take their share of what is left, so that all end at about the same time.
            size = min(max(free, math.ceil(left * free / self.workers)), left, self.size_limit)
            try:
                self._submit(size, min(free, size))
            except clients.SlurmError as refusal:
                # Limits differ by cluster, account and moment, and only sbatch knows them all.
                self.size_limit = max(size // 2, 1)
                if size == 1:
                    self._wait_or_give_up(refusal, user_has_jobs)
                    return
            else:
                self.size_limit = min(2 * self.size_limit, MAX_ARRAY_SIZE)

    def _free_workers(self) -> int:
        return self.workers - sum(array.workers for array in self.arrays)

    def _submit(self, size: int, throttle: int) -> None:
        first = self.submitted
        job = clients.submit(self.batch.arguments(size, throttle), self.batch.script(first))
        job_ids = [f"{job.id}_{index}" for index in range(size)] if size > 1 else [job.id]
        self.arrays.append(Array(job, throttle, dict(zip(job_ids, self.runs[first : first + size]))))
        self.submitted += size

    def _wait_or_give_up(self, refusal: clients.SlurmError, user_has_jobs: bool) -> None:
        """Raise if even a single job is refused, and waiting cannot help. Jobs in the queue always get to end."""
        # A limit that admits no first job is a limit of zero, as on an account that is closed.
        limit_will_pass = refusal.at_submit_limit and (user_has_jobs or self.submitted > 0)
        if not (self.arrays or refusal.queue_is_full or limit_will_pass):
            raise InputError(f"Slurm refused the jobs: {refusal}") from None
        self._tell(f"Slurm takes no more jobs for now, so the other runs wait: {refusal}")

    def _tell(self, notice: str) -> None:
        if notice not in self.notices:
            tqdm.write(notice, file=sys.stderr)
        self.notices.add(notice)
