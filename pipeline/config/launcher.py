"""Where a sweep runs. The files in conf/launcher/ explain each setting."""

from typing import Annotated, Literal

from msgspec import Meta, field

from sim.settings import Settings


class Launcher(Settings, frozen=True, omit_defaults=True):
    name: Literal["local", "slurm"]
    workers: Annotated[int, Meta(ge=1, le=1024)] | None
    partition: Annotated[str, Meta(pattern=r"^[\w,.-]+$")] | None = None
    time: Annotated[int, Meta(ge=1, le=1_000_000)] = 60
    memory: Annotated[str, Meta(pattern=r"^[0-9]+[KMGT]$")] = "2G"
    cpus: Annotated[int, Meta(ge=1, le=1024)] = 1
    sbatch: dict[str, str | int | bool] = field(default_factory=dict)
