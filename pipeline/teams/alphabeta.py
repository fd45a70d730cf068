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
DOT, CAPSULE, LIFE = 12.0, 15.0, 60.0  # in steps towards the target
PLY = fields(alpha="f8", beta="f8", action="i8")  # negamax bounds, and the next action to try


class Options(chokepoint.Options, frozen=True):
    depth: Annotated[int, Meta(ge=1, le=8)]


@implements(Team, Reflex)
class AlphaBeta(NamedTuple):
    guide: chokepoint.Chokepoint
    future: Match
    saved: Array  # uint8[ply, byte]: the state before each ply
    plies: Array  # PLY[ply]

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        self.guide.reset(field, side, seeds)

    def choose(self, field: Field, view: Match) -> int:
        self.guide.choose(field, view)
        return best_action(self, field, view, self.guide.stream)

    def appraise(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        distances, rival = field.distances[view.players[index].cell], 1 - index % 2
        rival += 2 * (distances[view.players[rival + 2].cell] < distances[view.players[rival].cell])
        instinct = self.guide.appraise(field, view, action)
        if distances[view.players[rival].cell] > len(self.plies) + 1:  # they cannot meet in time
            return instinct
        try_action(field, view, action, self.future)
        return -_negamax(self, field, view, rival) + 0.01 * max(instinct, -50.0)


@rule
def _negamax(team: AlphaBeta, field: Field, view: Match, rival: int) -> float:
    """The value for the rival of `team.future`, with the rival to move. Compiled code keeps its own stack."""
    future, plies, ply = team.future, team.plies, 0
    plies[0].alpha, plies[0].beta, plies[0].action = -np.inf, np.inf, 0
    copy_into(team.saved[0], future.memory)
    while True:
        node, mover = plies[ply], view.status.mover if ply % 2 else rival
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
            node.alpha = max(node.alpha, value if ply % 2 else -value)
        else:
            ply += 1
            plies[ply].alpha, plies[ply].beta, plies[ply].action = -node.beta, -node.alpha, 0
            copy_into(team.saved[ply], future.memory)


@rule
def _evaluate(team: AlphaBeta, field: Field, view: Match) -> float:
    index, future = view.status.mover, team.future
    side, player, plan = index % 2, future.players[index], team.guide.plans[index]
    one, other = future.players[1 - side], future.players[3 - side]
    value = DOT * (future.status.left[side] - future.status.left[1 - side])
    value += LIFE * (one.deaths + other.deaths - player.deaths) + CAPSULE * ((one.scared > 0) - (player.scared > 0))
    if plan.attacks:
        has_meal = (
            view.dots[plan.target] > future.dots[plan.target]
            or view.capsules[plan.target] > future.capsules[plan.target]
        )
        return value - (
            0 if has_meal or player.deaths > view.players[index].deaths else field.distances[player.cell, plan.target]
        )
    return value


def build(options: Options, field: Field) -> AlphaBeta:
    future, plies = new_match(field), 2 * options.depth - 1
    saved = np.zeros((plies, len(future.memory)), np.uint8)
    return AlphaBeta(chokepoint.build(options, field), future, saved, np.zeros(plies, PLY))
