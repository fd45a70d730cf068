"""Ghost brains. Each is a module whose `build(maze)` returns a NamedTuple with the methods below."""

from typing import Any

from sim.jit import declare_method
from sim.pacman.state import Game
from sim.pacman.world import World


@declare_method
def steer(self: Any, world: World, game: Game, index: int, ways: int) -> int:
    """The direction that a hunting, blue or dead ghost takes, of two or more `ways`. Every brain has this."""
    raise NotImplementedError


@declare_method
def startle(self: Any, world: World, game: Game, index: int) -> None:
    """React to a pellet, straight after the ghost's change of colour."""


def stand_in(world: World) -> World:
    """The world that a search simulates: a brain too slow for that names a cheaper one as its `model`."""
    return world._replace(brain=getattr(world.brain, "model", world.brain))
