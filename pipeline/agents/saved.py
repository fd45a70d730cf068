"""The champion of an earlier run, tested again without training."""

from pathlib import Path

from pipeline.agents import Named
from pipeline.evolution.champion import read_champion
from pipeline.evolution.pilot import Pilot
from pipeline.results.store import CHAMPION
from sim.errors import InputError
from sim.pacman.world import World

VERSION = 1


class Options(Named, frozen=True):
    run: str | None

    @property
    def file(self) -> Path:
        if self.run is None:
            raise InputError("agent=saved needs agent.run=FOLDER, the folder of a finished NEAT run.")
        path = Path(self.run).expanduser()
        return path if path.is_file() else path / CHAMPION


def fingerprint(options: Options) -> object:
    """What the run's identity holds in place of the path."""
    return read_champion(options.file)


def build(options: Options, world: World) -> Pilot:
    return read_champion(options.file).pilot(world)
