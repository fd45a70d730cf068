"""Requests one of the four directions at random on every tick."""

from typing import NamedTuple

from sim.chance import PlayerSeeds, below, new_stream, seed_player
from sim.jit import Record
from sim.pacman.episodes import Agent
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import PartOptions, implements

VERSION = 1


@implements(Agent)
class RandomAgent(NamedTuple):
    """The agent that moves at random, heedless of walls."""

    stream: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def choose(self, world: World, game: Game) -> int:
        return below(self.stream, 4)


def build(options: PartOptions, world: World) -> RandomAgent:
    """The random agent, ready to play."""
    return RandomAgent(new_stream())
