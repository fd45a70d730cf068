"""Where a sweep runs. The files in conf/launcher/ explain each setting."""

import re
from typing import Annotated, Literal

from msgspec import Meta, field

from sim.errors import InputError
from sim.settings import Settings

TIME = r"([0-9]+-)?[0-9]+(:[0-9]+){0,2}|infinite|unlimited|-1"
MEMORY = r"[0-9]+([KMGT]B?)?"
# With these, sbatch would queue other jobs than the sweep's, or would not say which it has queued.
RESERVED_OPTIONS = {"array", "wrap", "wait", "quiet", "test-only", "help", "usage", "version"}

Options = dict[str, str | bool]  # sbatch's, by long name; a flag is True, and an option to leave out is False


class Launcher(Settings, frozen=True, omit_defaults=True):
    """This machine's cores, or Slurm and what to ask of it."""

    name: Literal["local", "slurm"]
    workers: Annotated[int, Meta(ge=1, le=1024)] | None
    partition: str | int | None = None
    time: str | int | None = None
    memory: str | int | None = None
    cpus: Annotated[int, Meta(ge=1, le=1024)] = 1
    sbatch: dict[str, str | int | bool | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_form("time", self.time, TIME, "minutes, or a time such as 01:30:00 or 1-12")
        _check_form("memory", self.memory, MEMORY, "megabytes, or a whole number and a unit, such as 2G")
        for name in self.sbatch_options():
            if not re.fullmatch(r"[a-z][a-z0-9-]+", name):
                raise InputError(f"launcher.sbatch.{name} is not valid. Expected a long option, such as mail-type.")
            if name in RESERVED_OPTIONS:
                raise InputError(
                    f"launcher.sbatch.{name} cannot be set: paclab queues a job for each run, and waits for them. "
                    "To limit the jobs at once, set launcher.workers."
                )

    def sbatch_options(self) -> Options:
        """The options under `sbatch`, spelt as sbatch spells them."""
        return {key.replace("_", "-"): _option_value(value) for key, value in self.sbatch.items()}


def _check_form(key: str, value: str | int | None, pattern: str, expected: str) -> None:
    if value is not None and not re.fullmatch(pattern, str(value), re.IGNORECASE):
        raise InputError(f"launcher.{key}={value} is not valid. Expected {expected}.")


def _option_value(value: str | int | bool | None) -> str | bool:
    if value is None:
        return False
    return {"true": True, "false": False}.get(str(value).lower(), str(value))
