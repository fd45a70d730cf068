"""The choke-point team: an attacker that enters a dead end only with time to get out, and a defender.

The write-up enters a corridor when the enemy is nearer than the steps that it takes. That is backwards:
here the enemy must be farther.
"""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.teams.reflex import (
    NOBODY,
    Reflex,
    best_action,
    nearest_invader,
    nearest_of,
    posts,
    should_go_home,
    threat_distance,
)
from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.state import PLAYERS, Match
from sim.chance import PlayerSeeds, below, new_stream, seed_player, uniform
from sim.directions import OPPOSITE
from sim.jit import Array, Record, fields, rule
from sim.mazes.distances import FAR
from sim.parts import PartOptions, implements

VERSION = 1
GRAVITY_REACH = 4  # steps within which dots pull together
DEADLY = 1000.0
Steps = Annotated[float, Meta(ge=0, le=1000)]


class Options(PartOptions, frozen=True):
    defender: bool
    gravity: bool
    guard: bool
    caution: Steps
    patience: Annotated[int, Meta(ge=0, le=10_000)]
    capsule_lure: Steps
    alert: Annotated[int, Meta(ge=0, le=1000)]


PLAN = fields(
    attacks="?",
    naive="?",  # it plays as the baseline would; only for modelling an opponent
    target="i4",  # cell
    idle="i4",  # moves since it last got nearer than ever to a meal
    closest="i4",
    whim="i4",  # a dot that it tries out of impatience, or NOBODY
)


@implements(Team, Reflex)
class Chokepoint(NamedTuple):
    defender: bool
    guard: bool
    caution: float
    patience: int
    capsule_lure: float
    alert: int
    pantry: Array  # int64: the cells that may hold a dot or a capsule, red's first
    shelves: Array  # int64[3]: side s has pantry[shelves[s] : shelves[s + 1]]
    pull: Array  # float[cell]: map gravity, in steps
    borders: Array  # int64[side, crossing]: cells
    midpoints: Array  # int64[player]: cells
    plans: Array  # PLAN[player]
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        for index in range(PLAYERS):
            plan = self.plans[index]
            plan.target = field.starts[index]
            plan.attacks, plan.idle, plan.closest, plan.whim = index < 2, 0, FAR, NOBODY

    def choose(self, field: Field, view: Match) -> int:
        plan = self.plans[view.status.mover]
        plan.target = choose_meal(self, field, view, plan) if plan.attacks else _choose_post(self, field, view)
        return best_action(self, field, view, self.stream)

    def appraise(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        player, plan = view.players[index], self.plans[index]
        cell = field.cells[player.cell].next[action]
        value = -peril(field, view, index, cell) - 0.1 * (action == OPPOSITE[player.heading])
        if plan.naive and plan.attacks:
            is_fatal = field.cells[cell].side != index % 2 and threat_distance(field, view, index % 2, cell) == 0
            return -DEADLY * is_fatal - field.distances[cell, plan.target]
        if plan.target == NOBODY:  # without the midpoint, it wanders on its own side as the baseline does
            return value - 100.0 * (field.cells[cell].side != index % 2 or action == STOP)
        if plan.attacks:
            # Near a ghost it seldom waits or turns back, and at home it feints, or the two would mirror each other.
            is_held_off = threat_distance(field, view, index % 2, player.cell) <= 6
            value -= 2.1 * (is_held_off and action == OPPOSITE[player.heading])
            value -= 3 * uniform(self.stream) if is_held_off and not player.invading else 0
            return value - field.distances[cell, plan.target] - 2.5 * (action == STOP)
        return value - field.distances[cell, plan.target] - 3.0 * (field.cells[cell].side != index % 2)


@rule
def peril(field: Field, view: Match, index: int, cell: int) -> float:
    """What it costs to stand on a cell: within a killer's reach, or in a dead end that one can shut."""
    side, spot = index % 2, field.cells[cell]
    if spot.side == side:
        return DEADLY * (view.players[index].scared > 0 and nearest_invader(field, view, side, cell, True)[1] <= 1)
    if view.capsules[cell]:
        return 0.0
    threat = threat_distance(field, view, side, cell)
    if threat <= 1:
        return DEADLY * (2 - threat)
    is_shut = spot.depth and threat_distance(field, view, side, spot.mouth) <= spot.depth + 1
    if is_shut and nearest_of(field, view.capsules, side, cell) > 2:
        return 10.0 * spot.depth
    return 0.0


@rule
def choose_meal(team: Chokepoint, field: Field, view: Match, plan: Record) -> int:
    index = view.status.mover
    side, here = index % 2, view.players[index].cell
    if should_go_home(field, view, index):
        return _nearest_border(team, field, side, here)
    invader, distance, _ = nearest_invader(field, view, side, here, True)
    if distance < team.alert and not (plan.naive or view.players[index].invading or view.players[index].scared):
        return view.players[invader].cell
    first, last, mate = team.shelves[1 - side], team.shelves[2 - side], team.plans[index ^ 2]
    is_hunted = threat_distance(field, view, side, here) <= 5
    best, least = NOBODY, np.inf
    for cell in team.pantry[first:last]:
        if plan.naive:
            cost = field.distances[here, cell] if view.dots[cell] else np.inf
            best, least = (cell, cost) if cost < least else (best, least)
        elif view.dots[cell] or (view.capsules[cell] and is_hunted):
            distance, spot = field.distances[here, cell], field.cells[cell]
            cost = distance - team.pull[cell] - team.capsule_lure * view.capsules[cell]
            cost += 10 * (mate.attacks and field.distances[cell, mate.target] < 6)
            if cost < least:
                # The choke-point test: in, and out again, before a ghost is at the mouth.
                is_trap = spot.depth and threat_distance(field, view, side, spot.mouth) <= min(
                    distance + spot.depth + 1, 2 * spot.depth + 4
                )
                cost += 30 * (is_trap and not view.capsules[cell]) + team.caution * (
                    threat_distance(field, view, side, cell) <= distance
                )
                best, least = (cell, cost) if cost < least else (best, least)
    if best == NOBODY:
        return _nearest_border(team, field, side, here)
    return _with_impatience(team, field, view, plan, best) if team.patience and not plan.naive else best


@rule
def _with_impatience(team: Chokepoint, field: Field, view: Match, plan: Record, meal: int) -> int:
    """Held off for too long, it tries another dot, picked at random."""
    side, here = view.status.mover % 2, view.players[view.status.mover].cell
    if plan.whim != NOBODY and not view.dots[plan.whim]:
        plan.whim = NOBODY
    target = meal if plan.whim == NOBODY else plan.whim
    distance = field.distances[here, target]
    has_gained = distance < plan.closest or here == plan.target or here == field.starts[view.status.mover]
    plan.idle, plan.closest = (0, distance) if has_gained else (plan.idle + 1, plan.closest)
    if plan.idle > team.patience:
        first = team.shelves[1 - side]
        plan.whim = team.pantry[first + below(team.stream, team.shelves[2 - side] - first)]
        plan.idle, plan.closest = 0, FAR
    return target


@rule
def _choose_post(team: Chokepoint, field: Field, view: Match) -> int:
    index = view.status.mover
    side, here = index % 2, view.players[index].cell
    invader, _, _ = nearest_invader(field, view, side, here, True)
    if invader != NOBODY:
        return view.players[invader].cell
    if team.plans[index].naive:
        return NOBODY
    if team.guard:
        return crossing_to_guard(team, field, view)
    return team.midpoints[index] if team.defender else NOBODY


@rule
def crossing_to_guard(team: Chokepoint, field: Field, view: Match) -> int:
    """The crossing on an enemy's shortest way to a dot. Their second player is likelier to stay at home."""
    side = view.status.mover % 2
    one, other = view.players[1 - side].cell, view.players[3 - side].cell
    best, least = team.midpoints[side], FAR
    for border in team.borders[side]:
        approach = min(field.distances[one, border], field.distances[other, border] + 8)
        if approach < least:
            trip = approach + nearest_of(field, view.dots, 1 - side, border)
            best, least = (border, trip) if trip < least else (best, least)
    return best


@rule
def _nearest_border(team: Chokepoint, field: Field, side: int, here: int) -> int:
    best = team.borders[side, 0]
    for border in team.borders[side]:
        best = border if field.distances[here, border] < field.distances[here, best] else best
    return best


def build(options: Options, field: Field) -> Chokepoint:
    pantry = np.flatnonzero(field.dots | field.capsules | field.rules.carries)
    near = field.distances[:, field.dots > 0] <= GRAVITY_REACH
    return Chokepoint(
        defender=options.defender,
        guard=options.guard,
        caution=options.caution,
        patience=options.patience,
        capsule_lure=options.capsule_lure,
        alert=options.alert,
        pantry=pantry,
        shelves=np.searchsorted(pantry, field.halves),
        pull=near.sum(axis=1) * float(options.gravity),
        borders=np.flatnonzero(field.cells["home"] == 1).reshape(2, -1),
        midpoints=posts(field, (0.5, 0.5)),
        plans=np.zeros(PLAYERS, PLAN),
        stream=new_stream(),
    )
