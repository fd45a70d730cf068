"""A network that NEAT evolves within the run. Its settings are ai, inputs, control and evolution."""

from pipeline.agents import Named
from pipeline.evolution.champion import Champion
from pipeline.evolution.pilot import Pilot
from sim.pacman.world import World

VERSION = 1
Options = Named


def build(champion: Champion, world: World) -> Pilot:
    """Unlike other agents, it is built from what the run has learnt."""
    return champion.pilot(world)
