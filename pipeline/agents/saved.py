"""The champion of an earlier run, tested again without training."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from pipeline.learning import policy
from pipeline.learning.champion import Champion, champion_file, read_whole_champion
from sim.errors import InputError
from sim.pacman.world import World
from sim.parts import PartOptions
from sim.references import SEED, paths_by_seed

VERSION = 1
PER_SEED = ("run",)


class Options(PartOptions, frozen=True):
    """The settings in conf/agent/saved.yaml."""

    run: str | None


def load(options: Options) -> Champion | dict[int, Champion]:
    """Read the champion, or with ${seed} that of each seed."""
    return _for_each(options, read_whole_champion)


def fingerprint(options: Options) -> object:
    """What identifies the champions: their files as they are, without the settings that later releases fill in."""
    contents = _for_each(options, lambda file: msgspec.json.decode(file.read_bytes()))
    return list(contents.items()) if SEED in str(options.run) else contents


def _for_each(options: Options, read: Callable[[Path], Any]) -> Any:
    if options.run is None:
        raise InputError("agent=saved needs agent.run=FOLDER, the folder of a finished run that trained a network.")
    if SEED not in options.run:
        return read(champion_file(options.run))
    files = {seed: champion_file(path) for seed, path in paths_by_seed(options.run).items()}
    if not any(file.exists() for file in files.values()):
        raise InputError(f"agent.run={options.run} names no champion, for any seed.")
    return {seed: read(file) for seed, file in files.items() if file.exists()}


def build(champion: Champion, world: World) -> policy.NetworkPolicy:
    """The champion's network, ready to play."""
    return champion.policy(world)
