"""Requests one of the four directions at random on every tick."""

from typing import NamedTuple

from pipeline.agents import Named
from sim.chance import below, new_stream, seed_player
from sim.jit import Record
from sim.pacman.state import Game
from sim.pacman.world import World

VERSION = 1
Options = Named


class RandomAgent(NamedTuple):
    stream: Record

    def begin(self, world: World, game: Game, seed: int) -> None:
        seed_player(self.stream, seed)

    def choose(self, world: World, game: Game) -> int:
        return below(self.stream, 4)


def build(options: Options, world: World) -> RandomAgent:
    return RandomAgent(new_stream())
