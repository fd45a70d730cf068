"""Minimax with alpha-beta pruning: the mover against its nearest opponent, while the other two stand still.

The choke-point team says what each player is after; the search finds how to get it, whatever that opponent does.
"""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.teams import chokepoint
from pipeline.teams.reflex import Reflex, best_action, try_action
from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.rules import advance, legal_actions
from sim.capture.state import Match, new_match
from sim.chance import PlayerSeeds
from sim.directions import has
from sim.jit import Array, copy_into, fields, rule
from sim.parts import implements

VERSION = 1

# What each is worth, in steps towards the target.
DOT = 12.0
CAPSULE = 15.0
LIFE = 60.0

# The guide's value of an action breaks the search's ties. Scaled and bounded so, it is less than a step.
GUIDE_WEIGHT = 0.01
MIN_GUIDE_VALUE = -50.0

PLY = fields(alpha="f8", beta="f8", action="i8")  # negamax bounds, and the next action to try


class Options(chokepoint.Options, frozen=True):
    """The choke-point team's settings, and those in conf/team/alphabeta.yaml."""

    depth: Annotated[int, Meta(ge=1, le=8)]


@implements(Team, Reflex)
class AlphaBeta(NamedTuple):
    """The team that searches when an opponent is near enough to meet, and otherwise plays as its guide."""

    guide: chokepoint.Chokepoint  # picks the targets
    future: Match
    saved: Array  # uint8[ply, byte]: the state before each ply
    plies: Array  # PLY[ply]

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        self.guide.reset(field, side, seeds)

    def choose(self, field: Field, view: Match) -> int:
        self.guide.choose(field, view)
        return best_action(self, field, view, self.guide.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        side = index % 2
        distances = field.distances[view.players[index].cell]
        rival = 1 - side
        if distances[view.players[3 - side].cell] < distances[view.players[rival].cell]:
            rival = 3 - side
        guide_value = self.guide.action_value(field, view, action)
        if distances[view.players[rival].cell] > len(self.plies) + 1:  # they cannot meet in time
            return guide_value
        try_action(field, view, action, self.future)
        return -_negamax(self, field, view, rival) + GUIDE_WEIGHT * max(guide_value, MIN_GUIDE_VALUE)


@rule
def _negamax(team: AlphaBeta, field: Field, view: Match, rival: int) -> float:
    """The value for the rival of `team.future`, with the rival to move. Compiled code keeps its own stack."""
    future = team.future
    plies = team.plies
    ply = 0
    plies[0].alpha, plies[0].beta = -np.inf, np.inf
    plies[0].action = 0
    copy_into(team.saved[0], future.memory)
    while True:
        node = plies[ply]
        is_rivals_turn = ply % 2 == 0
        mover = rival if is_rivals_turn else view.status.mover
        if node.action > STOP or node.alpha >= node.beta:
            if ply == 0:
                return node.alpha
            ply -= 1
            plies[ply].alpha = max(plies[ply].alpha, -node.alpha)
            continue
        action = node.action
        node.action += 1
        copy_into(future.memory, team.saved[ply])
        if not has(legal_actions(field, future, mover), action):
            continue
        future.status.mover = mover
        advance(field, future, action)
        if ply + 1 == len(plies) or future.status.over:
            value = _evaluate(team, field, view)
            node.alpha = max(node.alpha, -value if is_rivals_turn else value)
        else:
            ply += 1
            plies[ply].alpha, plies[ply].beta = -node.beta, -node.alpha
            plies[ply].action = 0
            copy_into(team.saved[ply], future.memory)


@rule
def _evaluate(team: AlphaBeta, field: Field, view: Match) -> float:
    """The value of `team.future` for the view's mover: dots, deaths, who is scared, and an attacker's way to go."""
    index = view.status.mover
    side = index % 2
    future = team.future
    player = future.players[index]
    plan = team.guide.plans[index]
    one, other = future.players[1 - side], future.players[3 - side]
    value = DOT * (future.status.left[side] - future.status.left[1 - side])
    value += LIFE * (one.deaths + other.deaths - player.deaths)
    if one.scared > 0:
        value += CAPSULE
    if player.scared > 0:
        value -= CAPSULE
    if plan.attacks:
        target = plan.target
        has_eaten = view.dots[target] > future.dots[target] or view.capsules[target] > future.capsules[target]
        has_died = player.deaths > view.players[index].deaths
        if not (has_eaten or has_died):
            value -= field.distances[player.cell, target]
    return value


def build(options: Options, field: Field) -> AlphaBeta:
    """The searching team, with a stack for its depth."""
    future = new_match(field)
    plies = 2 * options.depth - 1  # the mover's first action is tried before the search
    saved = np.zeros((plies, len(future.memory)), np.uint8)
    return AlphaBeta(chokepoint.build(options, field), future, saved, np.zeros(plies, PLY))
