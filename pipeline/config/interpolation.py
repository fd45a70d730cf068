"""Resolving ${...} in settings."""

from datetime import datetime
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from pipeline.config.yaml_files import Tree
from sim.errors import InputError


def resolved(tree: Tree, choices: Tree, now: datetime, key: str | None = None) -> Any:
    """The whole tree, or the value of one key, with each ${...} resolved. `choices` has the option of each group."""
    runtime = {"runtime.cwd": str(Path.cwd())} | {f"runtime.choices.{group}": each for group, each in choices.items()}

    def hydra(name: str) -> Any:
        if name not in runtime:
            raise InputError(
                f"paclab has no ${{hydra:{name}}}, and names each run's folder itself. "
                "Refer to settings, as in ${seed}, ${agent.name} or ${out}."
            )
        return runtime[name]

    # Hydra puts its own resolvers back whenever it composes, and its `now` reads the clock anew for each run.
    OmegaConf.register_new_resolver("now", lambda pattern: now.strftime(pattern), replace=True)
    OmegaConf.register_new_resolver("hydra", hydra, replace=True)
    try:
        config = OmegaConf.create(tree)
        value = config[key] if key else config
        return OmegaConf.to_container(value, resolve=True) if OmegaConf.is_config(value) else value
    except OmegaConfBaseException as error:
        cause = str(error).splitlines()[0].rpartition("raised while resolving interpolation: ")[2]
        raise InputError(f"{error.full_key}: {cause}") from None
