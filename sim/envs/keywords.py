"""From a Pac-Man environment's keywords to its set-up."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from msgspec import UNSET, UnsetType

from sim.envs.base import warn_of_no_effect, whole_number
from sim.errors import InputError
from sim.mazes.files import load_mazes
from sim.mazes.generator import random_maze, with_all_dots
from sim.pacman.control import named_control
from sim.pacman.inputs import ENCODING, named_encoding
from sim.pacman.inputs.observer import observation_size
from sim.pacman.inputs.options import GHOST_INPUTS, Inputs
from sim.pacman.inputs.signals import bounds_of
from sim.pacman.setup import Setup
from sim.pacman.world import GHOST_RULES, World, named_ghosts, named_rules
from sim.parts import find_part
from sim.settings import checked

MAX_MAZES = 100
EACH_EPISODE = "episode"  # as a `maze_seed`


def observation_space(setup: Setup, world: World, encoder: Any) -> gymnasium.spaces.Box:
    """The bounds of all observations, given what the set-up has built."""
    if setup.draws_mazes:
        world, encoder = setup._replace(layouts=(with_all_dots(setup.layouts[0]),)).build()
    low, high = np.tile(bounds_of(encoder, world), observation_size(encoder) // encoder.size)
    return gymnasium.spaces.Box(low, high)


def changed_setup(setup: Setup, **keywords: Any) -> Setup:
    """The same inputs and control in another game. It takes `maze` with its seed and count, `ghosts` and `rules`."""
    if "ghosts" in keywords:
        setup = setup._replace(ghosts=named_ghosts(keywords.pop("ghosts")))
    if "rules" in keywords:
        setup = setup._replace(rules=named_rules(keywords.pop("rules")))
    if "maze" in keywords:
        mazes = _mazes(keywords.pop("maze"), keywords.pop("maze_seed", UNSET), keywords.pop("maze_count", None))
        setup = setup._replace(**mazes)
    for name in keywords:
        raise InputError(f"{name} cannot be changed here. Only maze, ghosts and rules can.")
    return setup


def read_setup(
    maze: str | Path | None = None,
    ghosts: Any = "none",
    ai: Any = "vector",
    rules: str | dict[str, Any] = "aipac",
    maze_seed: int | str | UnsetType | None = UNSET,
    maze_count: int | None = None,
    control: Mapping[str, Any] | None = None,
    **inputs: Any,
) -> Setup:
    """The set-up that an environment's keywords ask for, with a warning for each that has no effect."""
    rule_book = named_rules(rules)
    encoding = named_encoding(ai)
    setup = Setup(
        rules=rule_book,
        ghosts=named_ghosts(ghosts),
        encoding=encoding,
        inputs=checked(Inputs, inputs, "inputs"),
        control=None if control is None else named_control(control, encoding.name),
        **_mazes(maze or ("levels" if rule_book.name == "mspacman" else "default"), maze_seed, maze_count),
    )
    _warn_of_idle_inputs(inputs, setup)
    if not isinstance(rules, str):
        _warn_of_idle_rules(rules, setup)
    return setup


def _mazes(maze: str | Path, seed: Any, count: Any) -> dict[str, Any]:
    """The `layouts` and `draws_mazes` that the keywords `maze`, `maze_seed` and `maze_count` ask for."""
    if not isinstance(maze, str | os.PathLike):
        raise InputError(f"maze must be one name or path, not {maze!r}.")
    if maze != "random":
        given = {"maze_seed": seed not in (UNSET, None), "maze_count": count is not None}
        warn_of_no_effect((name for name in given if given[name]), 'without maze="random"')
        return {"layouts": load_mazes(maze), "draws_mazes": False}
    if isinstance(seed, str) and seed == EACH_EPISODE:
        if count is not None:
            raise InputError(f"maze_seed={EACH_EPISODE!r} draws a maze for each episode, so it takes no maze_count.")
        return {"layouts": (random_maze(0),), "draws_mazes": True}
    if seed is None:
        seed = np.random.default_rng().integers(2**53)
    first = 0 if seed is UNSET else whole_number("maze_seed", seed)
    count = 1 if count is None else whole_number("maze_count", count, MAX_MAZES + 1, least=1)
    return {"layouts": tuple(map(random_maze, range(first, first + count))), "draws_mazes": False}


def _warn_of_idle_inputs(given: Collection[str], setup: Setup) -> None:
    ai = setup.encoding.name
    part = find_part(ENCODING, ai)
    reasons = part.idle(setup.inputs, any(layout.pellets for layout in setup.layouts)) if part.idle else {}
    for name in given:
        if f"inputs.{name}" not in part.reads:
            warn_of_no_effect([name], f"with ai={ai!r}")
        elif name in GHOST_INPUTS and not setup.ghosts.count:
            warn_of_no_effect([name], "without ghosts")
        elif f"inputs.{name}" in reasons:
            warn_of_no_effect([name], reasons[f"inputs.{name}"])


def _warn_of_idle_rules(given: Collection[str], setup: Setup) -> None:
    if not setup.ghosts.count:
        warn_of_no_effect((f"rules.{name}" for name in given if name in GHOST_RULES), "without ghosts")
    elif setup.rules.levels == 1 and "blue_decay" in given:
        warn_of_no_effect(["rules.blue_decay"], "with one level")
