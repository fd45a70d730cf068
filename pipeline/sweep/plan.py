"""Which runs a sweep needs, and a trial of each kind before any starts."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from pipeline.config.schema import Config
from pipeline.games import game_module, identify
from pipeline.results.identity import Run
from pipeline.results.store import is_finished


class Plan(NamedTuple):
    runs: list[Run]  # all that were asked for, each once
    pending: list[Run]  # those that are not finished
    repeats: int  # left out, because they differ from another only in settings that cannot affect them


def plan_sweep(configs: Sequence[Config]) -> Plan:
    setups: dict[bytes, Run] = {}
    runs: dict[Path, Run] = {}
    for config in configs:
        key = msgspec.json.encode(replace(config, seed=0))
        if key not in setups:
            setups[key] = identify(config)
        run = dataclasses.replace(setups[key], config=config)
        runs.setdefault(run.folder, run)
    pending = [run for folder, run in runs.items() if not is_finished(folder)]
    return Plan(list(runs.values()), pending, len(configs) - len(runs))


def rehearse(runs: Sequence[Run]) -> None:
    """Play a moment of each set-up. That compiles its kernels once, and finds a fault that all seeds share."""
    for run in {run.setup: run for run in runs}.values():
        game_module(run.config).rehearse(run)
