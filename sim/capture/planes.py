"""A view as planes over the map, for the environment."""

from enum import IntEnum, auto

import numpy as np

from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.rules import legal_actions
from sim.capture.state import PLAYERS, Match
from sim.jit import Array, allocating_kernel


class Plane(IntEnum):
    """The planes of an observation, in order."""

    WALLS = 0
    HOME = auto()  # the floor of the viewer's side
    DOTS = auto()
    CAPSULES = auto()
    SELF = auto()
    TEAMMATE = auto()
    OPPONENTS = auto()  # those that are seen; this and the next two add up where players share a cell
    SCARED = auto()  # at each seen player, its timer
    CARRYING = auto()
    ECHOES = auto()  # with limited sight: at each opponent's start, its noisy distance


def new_planes(field: Field) -> Array:
    """Planes with only the walls filled in, as float32[x, y, plane]."""
    planes = np.zeros((*field.grid.shape, len(Plane)), np.float32)
    planes[..., Plane.WALLS] = field.grid < 0
    return planes


def plane_bounds(field: Field, most_carried: int) -> Array:
    """The planes' least and greatest values, as float32[2, x, y, plane]. One that the rules leave empty has 0 and 1."""
    rules = field.rules
    width, height = field.grid.shape
    low, high = bounds = np.zeros((2, width, height, len(Plane)), np.float32)
    high[:] = 1
    high[..., Plane.OPPONENTS] = 2
    high[..., Plane.SCARED] = PLAYERS * rules.scared_moves
    if rules.carries:
        high[..., Plane.CARRYING] = most_carried
    if rules.hides:
        farthest = (width - 3) + (height - 3)  # inside the rim
        low[..., Plane.ECHOES], high[..., Plane.ECHOES] = -rules.noise, farthest + rules.noise
    return bounds


@allocating_kernel
def observe_planes(field: Field, view: Match, viewer: int, walls: Array) -> tuple[Array, Array]:
    """A view as planes, and the mask of the viewer's legal actions. `walls` is from `new_planes`."""
    planes = walls.copy()
    for cell in range(len(field.cells)):
        here = planes[field.cells[cell].x, field.cells[cell].y]
        here[Plane.HOME] = field.cells[cell].side == viewer % 2
        here[Plane.DOTS] = view.dots[cell]
        here[Plane.CAPSULES] = view.capsules[cell]
    for index, player in enumerate(view.players):
        is_opponent = index % 2 != viewer % 2
        if is_opponent:
            start = field.cells[field.starts[index]]
            planes[start.x, start.y, Plane.ECHOES] = player.noisy_distance
        if player.seen:
            here = planes[field.cells[player.cell].x, field.cells[player.cell].y]
            if is_opponent:
                here[Plane.OPPONENTS] += 1
            elif index == viewer:
                here[Plane.SELF] += 1
            else:
                here[Plane.TEAMMATE] += 1
            here[Plane.SCARED] += player.scared
            here[Plane.CARRYING] += player.carrying
    legal = legal_actions(field, view, viewer)
    return planes, np.array([legal >> action & 1 for action in range(STOP + 1)]).astype(np.int8)
