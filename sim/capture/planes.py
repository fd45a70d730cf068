"""A view as planes over the map, for the environment."""

from enum import IntEnum, auto

import numpy as np

from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.rules import legal_actions
from sim.capture.state import PLAYERS, Match
from sim.directions import has
from sim.jit import Array, allocating_kernel, copy_into, rule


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
    """The planes that never change, for a viewer of each side, as float32[side, x, y, plane]."""
    planes = np.zeros((2, *field.grid.shape, len(Plane)), np.float32)
    planes[..., Plane.WALLS] = field.grid < 0
    planes[field.cells["side"], field.cells["x"], field.cells["y"], Plane.HOME] = 1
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
def observe_planes(field: Field, view: Match, viewer: int, fixed: Array) -> tuple[Array, Array]:
    """A view as planes, and the mask of the viewer's legal actions. `fixed` is from `new_planes`."""
    planes, mask = np.empty_like(fixed[0]), np.empty(STOP + 1, np.int8)
    fill_planes(field, view, viewer, fixed, planes, mask)
    return planes, mask


@rule
def fill_planes(field: Field, view: Match, viewer: int, fixed: Array, planes: Array, mask: Array) -> None:
    """As `observe_planes`, into arrays that exist."""
    copy_into(planes, fixed[viewer % 2])
    for cell in range(len(field.cells)):
        if view.dots[cell] | view.capsules[cell]:
            here = planes[field.cells[cell].x, field.cells[cell].y]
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
    for action in range(STOP + 1):
        mask[action] = has(legal, action)
