"""The role-switching team: go to the centre, one north and one south, then attack, or defend if an enemy is near."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.teams import baseline
from pipeline.teams.reflex import (
    NOBODY,
    Reflex,
    best_action,
    crossings_at,
    nearest_invader,
    nearest_of,
    should_go_home,
    threat_distance,
    try_action,
)
from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.sight import manhattan
from sim.capture.state import PLAYERS, Match
from sim.chance import PlayerSeeds
from sim.directions import OPPOSITE
from sim.jit import Array, rule
from sim.mazes.distances import FAR
from sim.parts import PartOptions, implements

VERSION = 1
Weight = Annotated[float, Meta(ge=0, le=1000)]

# In steps.
FEAR_RANGE = 6  # `fear` counts for each step that a ghost is nearer than this
SPREAD_RANGE = 10  # `spread` counts up to this far from the teammate
THREAT_RANGE = 5  # a Pac-Man is threatened by a ghost within this

# The defender's weights.
INVADER_COST = 1000.0  # for each that is left
INVADER_DISTANCE_COST = 10  # for each step to the nearest

# The attacker's, in steps towards a dot.
DEATH_COST = 300.0
IN_REACH_COST = 150.0  # of a cell where a ghost could kill it next
STOP_COST = 2.0
REVERSE_COST = 0.5


class Options(PartOptions, frozen=True):
    """The settings in conf/team/roles.yaml."""

    alert: Annotated[int, Meta(ge=0, le=1000)]
    bias: Annotated[float, Meta(ge=0, le=0.5)]
    fear: Weight
    spread: Weight
    capsule: Weight


class Role(IntEnum):
    """What a player is doing."""

    GO_TO_CENTRE = 0
    ATTACK = 1
    DEFEND = 2


@implements(Team, Reflex)
class Roles(NamedTuple):
    """The team whose players each take a `Role` before they move, and look one move ahead in it."""

    alert: int
    fear: float
    spread: float
    capsule: float
    base: baseline.Baseline
    centres: Array  # int64[player]: cells
    roles: Array  # int64[player]

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        self.base.reset(field, side, seeds)

    def choose(self, field: Field, view: Match) -> int:
        index = view.status.mover
        player = view.players[index]
        if player.cell == field.starts[index]:
            self.roles[index] = Role.GO_TO_CENTRE
        invader, _, _ = nearest_invader(field, view, index % 2, player.cell, True)
        is_near = invader != NOBODY and manhattan(field, player.cell, view.players[invader].cell) < self.alert
        if is_near and not (player.scared or player.invading):
            self.roles[index] = Role.DEFEND
        elif self.roles[index] != Role.GO_TO_CENTRE or player.cell == self.centres[index]:
            self.roles[index] = Role.ATTACK
        return best_action(self, field, view, self.base.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        future = self.base.future
        try_action(field, view, action, future)
        cell = future.players[index].cell
        if self.roles[index] == Role.GO_TO_CENTRE:
            return -float(field.distances[cell, self.centres[index]])
        if self.roles[index] == Role.DEFEND:
            _, distance, invaders = nearest_invader(field, future, index % 2, cell, True)
            if not invaders:
                return 0.0
            return -INVADER_COST * invaders - INVADER_DISTANCE_COST * distance
        cost = 0.0
        if action == STOP:
            cost += STOP_COST
        if action == OPPOSITE[view.players[index].heading]:
            cost += REVERSE_COST
        return _attack_value(self, field, view, future) - cost


@rule
def _attack_value(team: Roles, field: Field, view: Match, future: Match) -> float:
    """The baseline's value of an attack, with terms for ghosts, the teammate and capsules."""
    index = view.status.mover
    side = index % 2
    player = future.players[index]
    mate = future.players[index ^ 2]
    value = baseline.attack_value(field, view, future)
    if should_go_home(field, view, index):
        value = -float(field.cells[player.cell].home) if player.invading else 0.0
    value -= DEATH_COST * (player.deaths - view.players[index].deaths)
    if player.invading:
        threat = threat_distance(field, future, side, player.cell)
        danger = team.fear * max(FEAR_RANGE - threat, 0)
        if threat <= 1:
            danger += IN_REACH_COST
        value -= danger
    if view.players[index].invading:  # not the future's, or two that arrive together would never cross
        value += team.spread * min(field.distances[player.cell, mate.cell], SPREAD_RANGE)
    capsule = nearest_of(field, view.capsules, side, player.cell)
    if capsule < FAR and (_is_threatened(field, view, index) or _is_threatened(field, view, index ^ 2)):
        value -= team.capsule * capsule
    return value


@rule
def _is_threatened(field: Field, view: Match, index: int) -> bool:
    player = view.players[index]
    return player.invading and threat_distance(field, view, index % 2, player.cell) <= THREAT_RANGE


def build(options: Options, field: Field) -> Roles:
    """The role-switching team, ready to play."""
    return Roles(
        alert=options.alert,
        fear=options.fear,
        spread=options.spread,
        capsule=options.capsule,
        base=baseline.build(options, field),
        centres=crossings_at(field, (0.5 + options.bias, 0.5 - options.bias)),
        roles=np.zeros(PLAYERS, int),
    )
