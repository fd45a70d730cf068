"""The kinds of ghost. Each is a part, as `sim.parts` has it, whose `build(options, maze)` gives a `Brain`."""

from sim.pacman.world import World


def stand_in(world: World) -> World:
    """The world that a search simulates: a brain too slow for that names a cheaper one as its `model`."""
    return world._replace(brain=getattr(world.brain, "model", world.brain))
