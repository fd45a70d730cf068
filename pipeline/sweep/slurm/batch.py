"""What sbatch is given: a script and its arguments.

sbatch ranks arguments over SBATCH_* variables, and those over a script's #SBATCH lines. So paclab's defaults go in
the script, and the user's settings are arguments, which no shell ever reads.
"""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from pipeline.config.launcher import Launcher, Options
from pipeline.sweep.slurm import task

DEFAULTS: Options = {"job-name": "paclab", "time": "60", "mem": "2G", "requeue": True, "open-mode": "append"}
# sbatch takes only one of these.
MEMORY_VARIABLES = {
    "mem": "SBATCH_MEM_PER_NODE",
    "mem-per-cpu": "SBATCH_MEM_PER_CPU",
    "mem-per-gpu": "SBATCH_MEM_PER_GPU",
}
WARNING = "USR2@15"  # the signal that a run gets, and how many seconds before its time is up
MAX_RESTARTS = 1000

SCRIPT = """\
#!/bin/sh
{directives}
cd {folder} || exit
srun --nodes=1 --ntasks=1 --export=ALL ${{SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK}} {python}
status=$?
# The warning kills the run, even inside a kernel. Queued again, it finds its checkpoint.
if [ $status -gt 128 ] && [ "$(kill -l $status)" = USR2 ] && [ "${{SLURM_RESTART_COUNT:-0}}" -lt {max_restarts} ]; then
  # The last task's own id is also its array's, and would name all the tasks.
  scontrol requeue "${{SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}}${{SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}}"
fi
exit $status
"""


@dataclass(frozen=True)
class Batch:
    """How the jobs of one sweep are submitted."""

    launcher: Launcher
    logs: Path
    tasks: Path  # the folder of saved runs

    def arguments(self, size: int, throttle: int) -> list[str]:
        """The arguments of sbatch for an array of that size. A lone job is no array, since a cluster may allow none."""
        logs = str(self.logs).replace("%", "%%")
        options: Options = {"signal": WARNING, "output": f"{logs}/%j.log"}
        if size > 1:
            options |= {"array": f"0-{size - 1}%{throttle}", "output": f"{logs}/%A_%a.log"}
        return _as_arguments(options | self._chosen())

    def script(self, first: int) -> str:
        """The job script for the array that starts with the run of that index."""
        # With this process's sys.path, the job imports the same paclab, whatever lies in the working folder.
        code = (
            f"import sys; sys.path[:] = {[str(entry) for entry in sys.path]!r}; "
            f"from {task.__name__} import play; play({str(self.tasks)!r}, {first})"
        )
        return SCRIPT.format(
            directives="\n".join(f"#SBATCH {argument}" for argument in _as_arguments(self._defaults())),
            folder=shlex.quote(str(Path.cwd())),
            python=shlex.join([sys.executable, "-u", "-c", code]),
            max_restarts=MAX_RESTARTS,
        )

    def log(self, job_id: str) -> str:
        """Where a job's errors go. A user's own choice is given as the pattern that they wrote."""
        chosen = self._chosen()
        pattern = chosen.get("error") or os.environ.get("SBATCH_ERROR") or chosen.get("output")
        return str(pattern or self.logs / f"{job_id}.log")

    def _chosen(self) -> Options:
        """The user's options. One under launcher.sbatch replaces the setting that it repeats."""
        launcher = self.launcher
        options = launcher.sbatch_options()
        settings = {"partition": launcher.partition, "time": launcher.time}
        if not any(options.get(name) for name in MEMORY_VARIABLES):
            settings["mem"] = launcher.memory
        if launcher.cpus > 1:
            settings["cpus-per-task"] = launcher.cpus
        return {name: str(value) for name, value in settings.items() if value is not None} | options

    def _defaults(self) -> Options:
        chosen = self._chosen()
        defaults = {name: value for name, value in DEFAULTS.items() if name not in chosen}
        if any(chosen.get(name) or variable in os.environ for name, variable in MEMORY_VARIABLES.items()):
            defaults.pop("mem", None)
        return defaults


def _as_arguments(options: Options) -> list[str]:
    """Options as sbatch's arguments. Flags go last, or one that needs a value would take the next option for it."""
    values = [f"--{name}={value}" for name, value in options.items() if isinstance(value, str)]
    return values + [f"--{name}" for name, value in options.items() if value is True]
