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
    nearest_invader,
    nearest_of,
    posts,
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


class Options(PartOptions, frozen=True):
    alert: Annotated[int, Meta(ge=0, le=1000)]
    bias: Annotated[float, Meta(ge=0, le=0.5)]
    fear: Weight
    spread: Weight
    capsule: Weight


class Role(IntEnum):
    GO_TO_CENTRE = 0
    ATTACK = 1
    DEFEND = 2


@implements(Team, Reflex)
class Roles(NamedTuple):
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

    def appraise(self, field: Field, view: Match, action: int) -> float:
        index, future = view.status.mover, self.base.future
        try_action(field, view, action, future)
        cell = future.players[index].cell
        if self.roles[index] == Role.GO_TO_CENTRE:
            return -1.0 * field.distances[cell, self.centres[index]]
        if self.roles[index] == Role.DEFEND:
            _, distance, invaders = nearest_invader(field, future, index % 2, cell, True)
            return -1000.0 * invaders - 10 * (distance if invaders else 0)
        habit = 2.0 * (action == STOP) + 0.5 * (action == OPPOSITE[view.players[index].heading])
        return _attack_value(self, field, view, future) - habit


@rule
def _attack_value(team: Roles, field: Field, view: Match, future: Match) -> float:
    index = view.status.mover
    side, player, mate = index % 2, future.players[index], future.players[index ^ 2]
    value = baseline.attack_value(field, view, future)
    if should_go_home(field, view, index):
        value = -1.0 * field.cells[player.cell].home * player.invading
    value -= 300.0 * (player.deaths - view.players[index].deaths)
    if player.invading:
        threat = threat_distance(field, future, side, player.cell)
        value -= 150.0 * (threat <= 1) + team.fear * max(6 - threat, 0)
    if view.players[index].invading:  # not the future's, or two that arrive together would never cross
        value += team.spread * min(field.distances[player.cell, mate.cell], 10)
    capsule = nearest_of(field, view.capsules, side, player.cell)
    if capsule < FAR and (_is_threatened(field, view, index) or _is_threatened(field, view, index ^ 2)):
        value -= team.capsule * capsule
    return value


@rule
def _is_threatened(field: Field, view: Match, index: int) -> bool:
    player = view.players[index]
    return player.invading and threat_distance(field, view, index % 2, player.cell) <= 5


def build(options: Options, field: Field) -> Roles:
    centres, weights = (
        posts(field, (0.5 + options.bias, 0.5 - options.bias)),
        (options.fear, options.spread, options.capsule),
    )
    return Roles(options.alert, *weights, baseline.build(options, field), centres, np.zeros(PLAYERS, int))
