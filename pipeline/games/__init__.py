"""How a run of each game is carried out. Each is a module with:

- `identify(config)`, which reads what a set-up depends on and returns its `Run`;
- `dry_run(run)`, which checks its size and plays a moment of it;
- `play(run, worker)`, which returns the run's files by name;
- `headline(run)`, a finished run's result in a few words.
"""

from importlib import import_module
from types import ModuleType

from pipeline.config.schema import Config
from pipeline.results.identity import Run


def game_module(config: Config) -> ModuleType:
    """The module that carries out runs of the config's game."""
    return import_module(f"{__name__}.{config.game}")


def identify(config: Config) -> Run:
    """The run that a config asks for. Its seed plays no part in this, so one call serves a set-up."""
    return game_module(config).identify(config)
