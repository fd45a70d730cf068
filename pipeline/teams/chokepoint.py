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
    crossings_at,
    nearest_invader,
    nearest_of,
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
Steps = Annotated[float, Meta(ge=0, le=1000)]

# Distances, in steps.
GRAVITY_RANGE = 4  # dots within this pull together
HELD_OFF_RANGE = 6  # a ghost within this holds the attacker off
HUNTED_RANGE = 5  # with a ghost within this, the attacker considers capsules
CAPSULE_RANGE = 2  # a capsule within this makes a dead end safe
MATE_RANGE = 6  # a dot nearer than this to the teammate's target is the teammate's
TRAP_MARGIN = 4  # a ghost makes a dead end a trap only from within the way in and out, and this much more
SECOND_PLAYER_DELAY = 8  # added to the way of the opponents' second player

# The costs of a target, in steps.
MATES_DOT_COST = 10
TRAP_COST = 30.0

# The costs of an action, in steps towards the target.
DEATH_COST = 1000.0
DEAD_END_COST = 10.0  # for each step into one that a ghost can shut
REVERSE_COST = 0.1
HELD_OFF_REVERSE_COST = 2.1  # on top of that
MAX_FEINT_COST = 3  # a random cost, at home while it is held off
ATTACKER_STOP_COST = 2.5
DEFENDER_ABROAD_COST = 3.0
WANDERER_COST = 100.0  # of stopping or crossing, for a defender without a target


class Options(PartOptions, frozen=True):
    """The settings in conf/team/chokepoint.yaml."""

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
    stalled="i4",  # moves since it last got nearer than ever to its target
    closest="i4",  # how near that was
    random_dot="i4",  # the cell that it tries out of impatience, or NOBODY
)


@implements(Team, Reflex)
class Chokepoint(NamedTuple):
    """The team whose mover first picks a target cell, and then the best step towards it."""

    defender: bool
    guard: bool
    caution: float
    patience: int
    capsule_lure: float
    alert: int
    food_cells: Array  # int64: the cells that may hold a dot or a capsule, red's first
    food_starts: Array  # int64[3]: side s has food_cells[food_starts[s] : food_starts[s + 1]]
    gravity: Array  # float[cell]: how much the dots around it draw the attacker, in steps
    crossings: Array  # int64[side, crossing]: cells
    midpoints: Array  # int64[player]: cells
    plans: Array  # PLAN[player]
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        for index in range(PLAYERS):
            plan = self.plans[index]
            plan.attacks = index < 2
            plan.target = field.starts[index]
            plan.stalled = 0
            plan.closest = FAR
            plan.random_dot = NOBODY

    def choose(self, field: Field, view: Match) -> int:
        plan = self.plans[view.status.mover]
        if plan.attacks:
            plan.target = _attack_target(self, field, view, plan)
        else:
            plan.target = _defence_target(self, field, view)
        return best_action(self, field, view, self.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        side = index % 2
        player = view.players[index]
        plan = self.plans[index]
        cell = field.cells[player.cell].next[action]
        is_abroad = field.cells[cell].side != side
        if plan.naive and plan.attacks:
            value = -float(field.distances[cell, plan.target])
            if is_abroad and threat_distance(field, view, side, cell) == 0:
                value -= DEATH_COST
            return value
        reverses = action == OPPOSITE[player.heading]
        value = -danger(field, view, index, cell)
        if reverses:
            value -= REVERSE_COST
        if plan.target == NOBODY:  # without the midpoint, it wanders on its own side as the baseline does
            if is_abroad or action == STOP:
                value -= WANDERER_COST
            return value
        if not plan.attacks:
            value -= field.distances[cell, plan.target]
            if is_abroad:
                value -= DEFENDER_ABROAD_COST
            return value
        if threat_distance(field, view, side, player.cell) <= HELD_OFF_RANGE:
            # Near a ghost it seldom waits or turns back, and at home it feints, or the two would mirror each other.
            if reverses:
                value -= HELD_OFF_REVERSE_COST
            if not player.invading:
                value -= MAX_FEINT_COST * uniform(self.stream)
        value -= field.distances[cell, plan.target]
        if action == STOP:
            value -= ATTACKER_STOP_COST
        return value


@rule
def danger(field: Field, view: Match, index: int, cell: int) -> float:
    """What it costs a player to stand on a cell: within a killer's reach, or in a dead end that one can shut."""
    side = index % 2
    spot = field.cells[cell]
    if spot.side == side:
        if view.players[index].scared > 0:
            _, to_invader, _ = nearest_invader(field, view, side, cell, True)
            if to_invader <= 1:
                return DEATH_COST
        return 0.0
    if view.capsules[cell]:
        return 0.0
    threat = threat_distance(field, view, side, cell)
    if threat <= 1:
        return DEATH_COST * (2 - threat)  # twice over on the ghost's own cell
    is_shut = spot.depth > 0 and threat_distance(field, view, side, spot.mouth) <= spot.depth + 1
    if is_shut and nearest_of(field, view.capsules, side, cell) > CAPSULE_RANGE:
        return DEAD_END_COST * spot.depth
    return 0.0


@rule
def _attack_target(team: Chokepoint, field: Field, view: Match, plan: Record) -> int:
    """The cell that an attacker makes for: home if it is time, an invader that is near, or the cheapest food."""
    index = view.status.mover
    side = index % 2
    player = view.players[index]
    here = player.cell
    if should_go_home(field, view, index):
        return _nearest_crossing(team, field, side, here)
    invader, to_invader, _ = nearest_invader(field, view, side, here, True)
    if to_invader < team.alert and not (plan.naive or player.invading or player.scared):
        return view.players[invader].cell
    mate = team.plans[index ^ 2]
    is_hunted = threat_distance(field, view, side, here) <= HUNTED_RANGE
    best = NOBODY
    least = np.inf
    for cell in team.food_cells[team.food_starts[1 - side] : team.food_starts[2 - side]]:
        if plan.naive:
            cost = field.distances[here, cell] if view.dots[cell] else np.inf
        elif view.dots[cell] or (view.capsules[cell] and is_hunted):
            distance = field.distances[here, cell]
            cost = distance - team.gravity[cell]
            if view.capsules[cell]:
                cost -= team.capsule_lure
            if mate.attacks and field.distances[cell, mate.target] < MATE_RANGE:
                cost += MATES_DOT_COST
            if cost >= least:  # the risk, which is slow to work out, can only add to it
                continue
            # The choke-point test: in, and out again, before a ghost is at the mouth.
            spot = field.cells[cell]
            moves_needed = min(distance + spot.depth + 1, 2 * spot.depth + TRAP_MARGIN)
            is_trap = spot.depth > 0 and threat_distance(field, view, side, spot.mouth) <= moves_needed
            risk = TRAP_COST if is_trap and not view.capsules[cell] else 0.0
            if threat_distance(field, view, side, cell) <= distance:
                risk += team.caution
            cost += risk
        else:
            continue
        if cost < least:
            best = cell
            least = cost
    if best == NOBODY:
        return _nearest_crossing(team, field, side, here)
    if team.patience and not plan.naive:
        return _with_impatience(team, field, view, plan, best)
    return best


@rule
def _with_impatience(team: Chokepoint, field: Field, view: Match, plan: Record, food: int) -> int:
    """The attacker's target: this food, or a dot picked at random once it has been held off for too long.

    It keeps the count of that in `plan`.
    """
    index = view.status.mover
    side = index % 2
    here = view.players[index].cell
    if plan.random_dot != NOBODY and not view.dots[plan.random_dot]:
        plan.random_dot = NOBODY
    target = food if plan.random_dot == NOBODY else plan.random_dot
    distance = field.distances[here, target]
    if distance < plan.closest or here == plan.target or here == field.starts[index]:
        plan.stalled = 0
        plan.closest = distance
    else:
        plan.stalled += 1
    if plan.stalled > team.patience:
        first, end = team.food_starts[1 - side], team.food_starts[2 - side]
        plan.random_dot = team.food_cells[first + below(team.stream, end - first)]
        plan.stalled = 0
        plan.closest = FAR
    return target


@rule
def _defence_target(team: Chokepoint, field: Field, view: Match) -> int:
    """The cell that a defender makes for: an invader's, or else a crossing to wait at. With NOBODY, it wanders."""
    index = view.status.mover
    invader, _, _ = nearest_invader(field, view, index % 2, view.players[index].cell, True)
    if invader != NOBODY:
        return view.players[invader].cell
    if team.plans[index].naive:
        return NOBODY
    if team.guard:
        return _crossing_to_guard(team, field, view)
    return team.midpoints[index] if team.defender else NOBODY


@rule
def _crossing_to_guard(team: Chokepoint, field: Field, view: Match) -> int:
    """The crossing on an opponent's shortest way to a dot. Their second player is likelier to stay at home."""
    side = view.status.mover % 2
    first, second = view.players[1 - side].cell, view.players[3 - side].cell
    best = team.midpoints[side]
    least = FAR
    for crossing in team.crossings[side]:
        approach = min(field.distances[first, crossing], field.distances[second, crossing] + SECOND_PLAYER_DELAY)
        if approach < least:
            trip = approach + nearest_of(field, view.dots, 1 - side, crossing)
            if trip < least:
                best = crossing
                least = trip
    return best


@rule
def _nearest_crossing(team: Chokepoint, field: Field, side: int, here: int) -> int:
    best = team.crossings[side, 0]
    for crossing in team.crossings[side]:
        if field.distances[here, crossing] < field.distances[here, best]:
            best = crossing
    return best


def build(options: Options, field: Field) -> Chokepoint:
    """The choke-point team, with its tables for this field."""
    food_cells = np.flatnonzero(field.dots | field.capsules | field.rules.carries)
    near = field.distances[:, field.dots > 0] <= GRAVITY_RANGE
    return Chokepoint(
        defender=options.defender,
        guard=options.guard,
        caution=options.caution,
        patience=options.patience,
        capsule_lure=options.capsule_lure,
        alert=options.alert,
        food_cells=food_cells,
        food_starts=np.searchsorted(food_cells, field.halves),
        gravity=near.sum(axis=1) * float(options.gravity),
        crossings=np.flatnonzero(field.cells["home"] == 1).reshape(2, -1),
        midpoints=crossings_at(field, (0.5, 0.5)),
        plans=np.zeros(PLAYERS, PLAN),
        stream=new_stream(),
    )
