"""The champion of an earlier run, tested again without training."""

from pathlib import Path

import msgspec

from pipeline.learning import policy
from pipeline.learning.champion import Champion, read_champion
from pipeline.results import store
from sim.errors import InputError
from sim.pacman.world import World
from sim.parts import PartOptions

VERSION = 1


class Options(PartOptions, frozen=True):
    """The settings in conf/agent/saved.yaml."""

    run: str | None

    @property
    def file(self) -> Path:
        """The champion's file: `run` itself, or the one in that folder."""
        if self.run is None:
            raise InputError("agent=saved needs agent.run=FOLDER, the folder of a finished run that trained a network.")
        path = Path(self.run).expanduser()
        return path if path.is_file() else path / store.CHAMPION


def load(options: Options) -> Champion:
    """Read the champion, and refuse a file that its run's record shows to be damaged."""
    champion = read_champion(options.file)
    folder = options.file.parent
    if (folder / store.RECORD).exists():
        store.check_file(options.file, store.read_record(folder))
    return champion


def fingerprint(options: Options) -> object:
    """What identifies the champion: its file as it is, without the settings that later releases fill in."""
    return msgspec.json.decode(options.file.read_bytes())


def build(champion: Champion, world: World) -> policy.NetworkPolicy:
    """The champion's network, ready to play."""
    return champion.policy(world)
