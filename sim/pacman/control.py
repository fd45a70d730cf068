"""When a player is asked for a move, and which moves compete."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from sim.actions import STILL
from sim.conf import shared_settings
from sim.directions import ANY, must_decide, onward
from sim.errors import InputError
from sim.jit import Array, rule
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.settings import Settings, checked


class Control(Settings, frozen=True):
    """The `control` settings. conf/config.yaml explains each."""

    enforce_intersections: bool
    moves: Literal["any", "legal", "forward"]


def named_control(changes: Mapping[str, Any], ai: str) -> Control:
    """The control that a run has with this encoding, after some changes."""
    if not isinstance(changes, Mapping):
        raise InputError(f"control must be a dict, not {changes!r}. With {{}}, it is that of a default run.")
    return checked(Control, {**shared_settings("control", "ai", ai), **changes}, "control")


def choices_under(control: Control | None, is_directed: bool) -> Array:
    """The mask of the moves that compete, as uint8[exits, heading]. Without a control, all four always do."""
    choices = np.full((ANY + 1, STILL + 1), ANY, np.uint8)
    if control:
        for exits, heading in np.ndindex(choices.shape):
            choices[exits, heading] = _competing(control, is_directed, exits, heading)
    return choices


def _competing(control: Control, is_directed: bool, exits: int, heading: int) -> int:
    if control.enforce_intersections and not must_decide(exits, heading):
        return 1 << heading
    if control.moves == "forward":
        return onward(exits, heading)
    if control.moves == "legal" or is_directed:  # a blocked direction has no inputs of its own
        return exits
    return ANY


@rule
def competing_moves(choices: Array, world: World, game: Game) -> int:
    """The mask of the moves that compete now. With only one, there is nothing to decide."""
    return choices[world.maze.spots[game.pacman.position].exits, game.pacman.heading]
