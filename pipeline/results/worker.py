"""What a run has at its disposal, and what it hands back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pipeline.results.checkpoint import Checkpoint

Files = dict[str, Any]  # by name: a Parquet table, bytes, or else what is written as JSON


class Worker(NamedTuple):
    """The process that plays a run, as the run sees it."""

    checkpoint: Checkpoint
    threads: int = 1
    progress: Callable[[float], None] = lambda share: None  # is told the share of the run that is done
    watcher: Callable[[Any], None] = lambda trainer: None  # is shown the trainer after each generation
