"""Plays each action out many times, and takes the best on average.

Choke-point players stand in for all four in a playout. Each opponent is drawn from four styles (attacker
or defender, naive or careful), by how well each style has foretold its moves.
"""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.teams import chokepoint
from pipeline.teams.reflex import NOBODY, nearest_of, own_score, try_action
from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.rules import TIE, advance, legal_actions, winner
from sim.capture.state import PLAYERS, Match, new_match
from sim.chance import PlayerSeeds, draw_bits, new_stream, scrambled, seed_player, uniform
from sim.directions import has
from sim.jit import Array, Record, copy_into, rule
from sim.parts import implements

VERSION = 1
STYLES, ATTACKS, NAIVE = 4, 1, 2  # a style is a sum of the last two
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Options(chokepoint.Options, frozen=True):
    playouts: Count
    horizon: Count
    role_playouts: Count
    role_horizon: Count
    role_stride: Count


@implements(Team)
class PlayoutTeam(NamedTuple):
    playouts: int
    horizon: int
    role_playouts: int
    role_horizon: int
    role_stride: int
    instinct: chokepoint.Chokepoint  # its plans are the team's real ones
    model: chokepoint.Chokepoint  # plays all four in a playout
    future: Match
    beliefs: Array  # float[player, style]
    forecasts: Array  # int64[player, style]: the cell that each style would move to, or NOBODY
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.instinct.reset(field, side, seeds[1:])
        self.model.reset(field, side, seeds[2:])
        self.forecasts[:] = NOBODY
        for index in range(PLAYERS):
            for style in range(STYLES):
                self.beliefs[index, style] = 0.4 if style & ATTACKS else 0.1

    def choose(self, field: Field, view: Match) -> int:
        _revise_beliefs(self, view)
        action = _decide(self, field, view)
        _forecast(self, field, view, action)
        return action


@rule
def _decide(team: PlayoutTeam, field: Field, view: Match) -> int:
    index = view.status.mover
    if view.status.moves // PLAYERS % team.role_stride == 0:
        _choose_role(team, field, view)
    best = team.instinct.choose(field, view)
    here = view.players[index].cell
    if field.cells[here].home > 12 and not view.players[index].invading and _nearest_opponent(field, view) > 12:
        return best
    luck, legal = draw_bits(team.stream), legal_actions(field, view, index)
    instinct, highest = best, -np.inf
    for action in range(STOP + 1):
        if has(legal, action):
            value = _mean_playout(team, field, view, action, team.playouts, team.horizon, luck) + 0.05 * (
                action == instinct
            )
            best, highest = (action, value) if value > highest else (best, highest)
    return best


@rule
def _nearest_opponent(field: Field, view: Match) -> int:
    side, distances = view.status.mover % 2, field.distances[view.players[view.status.mover].cell]
    return min(distances[view.players[1 - side].cell], distances[view.players[3 - side].cell])


@rule
def _forecast(team: PlayoutTeam, field: Field, view: Match, action: int) -> None:
    future, index = team.future, (view.status.mover + 1) % PLAYERS
    try_action(field, view, action, future)
    for style in range(STYLES):
        copy_into(team.model.plans, team.instinct.plans)
        plan = team.model.plans[index]
        plan.attacks, plan.naive = style & ATTACKS != 0, style & NAIVE != 0
        cell = field.cells[future.players[index].cell].next[team.model.choose(field, future)]
        team.forecasts[index, style] = cell if plan.target != NOBODY and future.players[index].seen else NOBODY


@rule
def _revise_beliefs(team: PlayoutTeam, view: Match) -> None:
    """Bayes' rule on the opponent that has just moved, with a little left over for a change of style."""
    index, total = (view.status.mover - 1) % PLAYERS, 0.0
    beliefs = team.beliefs[index]
    for style in range(STYLES):
        forecast = team.forecasts[index, style]
        beliefs[style] *= 0.55 if forecast == NOBODY else 0.8 if forecast == view.players[index].cell else 0.2
        total += beliefs[style]
    for style in range(STYLES):
        beliefs[style] = 0.98 * beliefs[style] / total + 0.02 / STYLES


@rule
def _draw_style(team: PlayoutTeam, index: int) -> None:
    drawn, style = uniform(team.model.stream) - team.beliefs[index, 0], 0
    while drawn > 0 and style < STYLES - 1:
        style += 1
        drawn -= team.beliefs[index, style]
    team.model.plans[index].attacks, team.model.plans[index].naive = style & ATTACKS != 0, style & NAIVE != 0


@rule
def _choose_role(team: PlayoutTeam, field: Field, view: Match) -> None:
    plan, luck = team.instinct.plans[view.status.mover], draw_bits(team.stream)
    staying = _mean_playout(team, field, view, -1, team.role_playouts, team.role_horizon, luck)
    plan.attacks = not plan.attacks
    if _mean_playout(team, field, view, -1, team.role_playouts, team.role_horizon, luck) < staying + 0.3:
        plan.attacks = not plan.attacks


@rule
def _mean_playout(
    team: PlayoutTeam, field: Field, view: Match, action: int, count: int, horizon: int, luck: np.uint64
) -> float:
    """With the same `luck`, two calls meet the same futures. An action of -1 leaves the first move to the model."""
    future, model, side, total = team.future, team.model, view.status.mover % 2, 0.0
    for playout in range(count):
        model.stream.random = scrambled(luck + np.uint64(playout))
        copy_into(model.plans, team.instinct.plans)
        for index in range(1 - side, PLAYERS, 2):
            _draw_style(team, index)
        try_action(field, view, action if action >= 0 else model.choose(field, view), future)
        value, weight, lead = 0.0, 1.0, _lead(field, view, side)
        while not future.status.over and future.status.moves - view.status.moves < horizon * PLAYERS:
            if future.status.mover == view.status.mover:
                now = _lead(field, future, side)
                value, weight, lead = value + weight * (now - lead), weight * (1 - 0.3 / horizon), now
            advance(field, future, model.choose(field, future))
        total += value + weight * (_lead(field, future, side) - lead + _prospects(field, future, side))
    return total / count


@rule
def _lead(field: Field, match: Match, side: int) -> float:
    held = match.players[side].carrying + match.players[side + 2].carrying
    held -= match.players[1 - side].carrying + match.players[3 - side].carrying
    return own_score(match, side) + 0.5 * held


@rule
def _prospects(field: Field, match: Match, side: int) -> float:
    """In dots: the outcome if there is one, else who is nearer to the play, and who is scared."""
    if match.status.over:
        won = winner(field, match)
        return 0.0 if won == TIE else 10.0 if won == side else -10.0
    value = 0.0
    for index in range(PLAYERS):
        player = match.players[index]
        to_food = min(nearest_of(field, match.dots, index % 2, player.cell), 80)
        value += (1 if index % 2 == side else -1) * (-0.04 * to_food - 0.03 * player.scared)
    return value


def build(options: Options, field: Field) -> PlayoutTeam:
    budgets = (getattr(options, name) for name in PlayoutTeam._fields[:5])
    players = (chokepoint.build(options, field) for _ in range(2))
    return PlayoutTeam(
        *budgets,
        *players,
        new_match(field),
        np.zeros((PLAYERS, STYLES)),
        np.zeros((PLAYERS, STYLES), int),
        new_stream(),
    )  # type: ignore[call-arg]
