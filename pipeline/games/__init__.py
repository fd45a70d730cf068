"""How a run of each game is carried out. Each is a module with:

- `identify(config)`, which reads what a set-up depends on and returns its `Run`;
- `rehearse(run)`, which checks its size and plays a moment of it;
- `play(run, worker)`, which returns the run's files by name;
- `headline(run)`, a finished run's result in a few words.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from pipeline.config.schema import Config
from pipeline.results.identity import Run
from pipeline.results.journal import Journal

Files = dict[str, Any]  # a Parquet table, bytes, or else what is written as JSON


class Worker(NamedTuple):
    """What a run has at its disposal."""

    journal: Journal
    threads: int = 1
    progress: Callable[[float], None] = lambda share: None  # is told the share of the run that is done
    watcher: Callable[[Any], None] = lambda trainer: None  # is shown the trainer after each generation


def game_module(config: Config) -> ModuleType:
    return import_module(f"{__name__}.{config.game}")


def identify(config: Config) -> Run:
    """The seed plays no part in this, so one call serves a set-up."""
    return game_module(config).identify(config)
