"""The settings of the training loop, with those switched off that have no part in a run."""

from collections.abc import Sequence

from msgspec.structs import replace

from pipeline.config.schema import Config, Evolution
from pipeline.parts import part_of
from sim.chance import Purpose
from sim.jit import Array
from sim.mazes.layout import Layout
from sim.pacman.episodes import draw_episode_seeds
from sim.pacman.setup import Setup
from sim.pacman.world import World

_SWITCHED_OFF = {
    "penalize_links": False,
    "clone_penalty": 0.0,
    "random_search": False,
    "restart_after": 0,
    "stop_at_ceiling": False,
}
_NEED_CHANCE = ("replicates", "scoring_method", "validation_episodes")
_NEED_NO_CHANCE = ("stop_at_ceiling", "restart_after", "clone_penalty")


def unread_settings(config: Config) -> set[str]:
    """The names in `evolution` that neither the loop nor the agent's method reads in this run."""
    evolution, reads = config.evolution, part_of(config, "agent").reads
    unread = set(_NEED_NO_CHANCE if config.ghosts.count else _NEED_CHANCE)
    if "evolution" not in reads:
        unread |= {name for name in evolution.__struct_fields__ if f"evolution.{name}" not in reads}
    if evolution.fitness or (evolution.penalize_links and "penalize_links" not in unread):
        unread.add("clone_penalty")
    return unread


def loop_settings(config: Config) -> Evolution:
    """The settings that the loop goes by. What is no part of a run's identity is switched off."""
    unread = unread_settings(config)
    return replace(config.evolution, **{name: value for name, value in _SWITCHED_OFF.items() if name in unread})


def is_spent(settings: Evolution, generations: int, ticks: int) -> bool:
    """Whether this much training has used up the budget."""
    return generations >= settings.generations or (settings.ticks is not None and ticks >= settings.ticks)


def setup_of(config: Config, layouts: Sequence[Layout]) -> Setup:
    """A run's game on some mazes, with its encoding and its control."""
    return Setup(tuple(layouts), config.rules, config.ghosts, config.ai, config.inputs, config.control)


def episode_seeds_of(config: Config, world: World, purpose: Purpose, on_each_maze: int, draw: int = 0) -> Array:
    """So many episodes on each maze. Without ghosts there is no chance, and one on each is enough."""
    count = world.openings * (on_each_maze if config.ghosts.count else 1)
    return draw_episode_seeds(world, config.seed, purpose, count, draw)


def validation_seeds_of(config: Config, world: World) -> Array:
    """A run's validation episodes, which are the same for every learner with that seed."""
    return episode_seeds_of(
        config, world, Purpose.VALIDATION, -(-config.evolution.validation_episodes // world.openings)
    )
