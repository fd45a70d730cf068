"""Plays each action out many times, with choke-point players on both sides, and takes the best on average."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.teams import chokepoint
from pipeline.teams.reflex import nearest_of, own_score, try_action
from sim.capture.field import STOP, Field
from sim.capture.rules import TIE, advance, legal_actions, winner
from sim.capture.state import PLAYERS, Match, new_match
from sim.chance import draw_bits, new_stream, scrambled, seed_player, uniform
from sim.directions import has
from sim.jit import Array, Record, copy_into, rule

VERSION = 1
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Options(chokepoint.Options, frozen=True):
    playouts: Count
    horizon: Count
    role_playouts: Count
    role_horizon: Count
    role_stride: Count


class Champion(NamedTuple):
    playouts: int
    horizon: int
    role_playouts: int
    role_horizon: int
    role_stride: int
    instinct: chokepoint.Chokepoint  # its plans are the team's real ones
    model: chokepoint.Chokepoint  # plays all four in a playout
    future: Match
    boldness: Array  # float[player]: how much of late an opponent has been making for this side
    stream: Record

    def kick_off(self, field: Field, seed: int) -> None:
        seed_player(self.stream, seed)
        self.instinct.kick_off(field, seed + 2**60)
        for index in range(PLAYERS):
            self.boldness[index] = 0.95 if index < 2 else 0.5

    def act(self, field: Field, view: Match) -> int:
        index = view.status.mover
        _watch_opponents(self, field, view)
        if view.status.moves // PLAYERS % self.role_stride == 0:
            _choose_role(self, field, view)
        best = self.instinct.act(field, view)
        here = view.players[index].cell
        if field.cells[here].home > 12 and not view.players[index].invading and _nearest_opponent(field, view) > 12:
            return best
        luck, legal = draw_bits(self.stream), legal_actions(field, view, index)
        instinct, highest = best, -np.inf
        for action in range(STOP + 1):
            if has(legal, action):
                value = _mean_playout(self, field, view, action, self.playouts, self.horizon, luck) + 0.05 * (
                    action == instinct
                )
                best, highest = (action, value) if value > highest else (best, highest)
        return best


@rule
def _nearest_opponent(field: Field, view: Match) -> int:
    side, distances = view.status.mover % 2, field.distances[view.players[view.status.mover].cell]
    return min(distances[view.players[1 - side].cell], distances[view.players[3 - side].cell])


@rule
def _watch_opponents(team: Champion, field: Field, view: Match) -> None:
    """One that invades is an attacker; one that lingers near the border without crossing is a defender."""
    for index in range(1 - view.status.mover % 2, PLAYERS, 2):
        player = view.players[index]
        if player.invading and field.cells[player.cell].home > 1:
            team.boldness[index] += 0.2 * (1 - team.boldness[index])
        elif field.cells[player.cell].home < 8 and index >= 2:
            team.boldness[index] *= 0.97


@rule
def _choose_role(team: Champion, field: Field, view: Match) -> None:
    plan, luck = team.instinct.plans[view.status.mover], draw_bits(team.stream)
    staying = _mean_playout(team, field, view, -1, team.role_playouts, team.role_horizon, luck)
    plan.attacks = not plan.attacks
    if _mean_playout(team, field, view, -1, team.role_playouts, team.role_horizon, luck) < staying + 0.3:
        plan.attacks = not plan.attacks


@rule
def _mean_playout(
    team: Champion, field: Field, view: Match, action: int, count: int, horizon: int, luck: np.uint64
) -> float:
    """With the same `luck`, two calls meet the same futures. An action of -1 leaves the first move to the model."""
    future, model, side, total = team.future, team.model, view.status.mover % 2, 0.0
    for playout in range(count):
        model.stream.random = scrambled(luck + np.uint64(playout))
        copy_into(model.plans, team.instinct.plans)
        for index in range(1 - side, PLAYERS, 2):
            model.plans[index].attacks = uniform(model.stream) < team.boldness[index]
        try_action(field, view, action if action >= 0 else model.act(field, view), future)
        value, weight, lead = 0.0, 1.0, _lead(field, view, side)
        while not future.status.over and future.status.moves - view.status.moves < horizon * PLAYERS:
            if future.status.mover == view.status.mover:
                now = _lead(field, future, side)
                value, weight, lead = value + weight * (now - lead), weight * (1 - 0.3 / horizon), now
            advance(field, future, model.act(field, future))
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


def build(options: Options, field: Field) -> Champion:
    budgets = (getattr(options, name) for name in Champion._fields[:5])
    players = (chokepoint.build(options, field) for _ in range(2))
    return Champion(*budgets, *players, new_match(field), np.zeros(PLAYERS), new_stream())  # type: ignore[call-arg]
