"""Approximate Q-learning: a linear Q for the attacker and one for the defender, trained against the baseline."""

from enum import IntEnum, auto
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from pipeline.teams import baseline, chokepoint
from pipeline.teams.reflex import Reflex, best_action, nearest_invader, nearest_of, threat_distance
from sim.actions import STOP
from sim.capture import maps
from sim.capture.field import CaptureRules, Field, build_field
from sim.capture.matches import CompiledTeam, Team, play_match
from sim.capture.state import PLAYERS, Match, new_match
from sim.chance import PlayerSeeds, Purpose, draw_seeds, new_stream, seed_player, uniform
from sim.directions import OPPOSITE
from sim.errors import InputError
from sim.jit import Array, Record, copy_into, fields, rule
from sim.parts import implements
from sim.settings import Share

VERSION = 1
STEP = 0.05  # the reward for a step towards its meal, its post or an invader, in dots
LIFE = 2.0  # the reward for a kill and the cost of a death, in dots
MEMORY = fields(value="f8", left="2i4", deaths="4i4", has_moved="?")  # as of a player's last move


class Options(chokepoint.Options, frozen=True):
    training_matches: Annotated[int, Meta(ge=0, le=100_000)]
    learning_rate: Share
    discount: Annotated[float, Meta(ge=0, lt=1)]
    exploration: Share


class Learnt(msgspec.Struct, frozen=True):
    """What a run saves: each role's weights by feature."""

    options: Options
    attacker: dict[str, float]
    defender: dict[str, float]


class Feature(IntEnum):
    BIAS = 0
    STOPS = auto()
    REVERSES = auto()
    ABROAD = auto()
    IN_PERIL = auto()
    TO_NEAREST = auto()  # the nearest dot; for the defender, the midpoint
    TO_BEST = auto()  # the choke-point team's meal; for the defender, the crossing to guard
    BEST_NEAR = auto()  # before the move: it accounts for the state, and leaves the rest to rate the action
    EATS = auto()
    THREAT_NEAR = auto()
    INVADED = auto()
    TO_INVADER = auto()
    KILLS = auto()


@implements(Team, Reflex)
class Learner(NamedTuple):
    weights: Array  # float[role, feature]
    rate: float
    discount: float
    exploration: float
    guide: chokepoint.Chokepoint  # knows the dead ends and the crossings
    features: Array  # float[feature], of the action last appraised
    chosen: Array  # float[player, feature], of its last action
    memories: Array  # MEMORY[player]
    explores: Array  # bool[1]: whether this move is a random one
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.guide.reset(field, side, seeds[1:])
        for index in range(PLAYERS):
            self.memories[index].has_moved = False

    def choose(self, field: Field, view: Match) -> int:
        self.guide.choose(field, view)
        action = best_action(self, field, view, self.stream)
        if self.rate:
            _learn(self, view, self.appraise(field, view, action))
            if uniform(self.stream) < self.exploration:
                self.explores[0] = True
                action = best_action(self, field, view, self.stream)
                self.explores[0] = False
            _remember(self, view, self.appraise(field, view, action))
        return action

    def appraise(self, field: Field, view: Match, action: int) -> float:
        if self.explores[0]:
            return 0.0
        _describe(self, field, view, action)
        value = 0.0
        for feature in range(len(self.features)):
            value += self.weights[view.status.mover // 2, feature] * self.features[feature]
        return value


@rule
def _describe(team: Learner, field: Field, view: Match, action: int) -> None:
    index, features = view.status.mover, team.features
    side, player = index % 2, view.players[index]
    here, cell = player.cell, field.cells[player.cell].next[action]
    abroad, best = field.cells[cell].side != side, team.guide.plans[index].target
    features[:] = 0
    features[Feature.BIAS], features[Feature.STOPS] = 1, action == STOP
    features[Feature.REVERSES], features[Feature.ABROAD] = action == OPPOSITE[player.heading], abroad
    features[Feature.IN_PERIL] = chokepoint.peril(field, view, index, cell) > 0
    _, distance, invaders = nearest_invader(field, view, side, cell, True)
    if index >= 2 and invaders:
        features[Feature.INVADED], features[Feature.KILLS] = 1, distance == 0 and not player.scared
        features[Feature.TO_INVADER] = field.distances[cell, best] < field.distances[here, best]
        return
    features[Feature.TO_BEST] = field.distances[cell, best] < max(field.distances[here, best], 1)
    features[Feature.BEST_NEAR] = 0.9 ** field.distances[here, best]
    if index < 2:
        features[Feature.TO_NEAREST] = nearest_of(field, view.dots, side, cell) < nearest_of(
            field, view.dots, side, here
        )
        features[Feature.EATS] = abroad and view.dots[cell]
        features[Feature.THREAT_NEAR] = abroad * max(1 - threat_distance(field, view, side, cell) / 6, 0)
    else:
        midpoint = team.guide.midpoints[index]
        features[Feature.TO_NEAREST] = field.distances[cell, midpoint] < max(field.distances[here, midpoint], 1)


@rule
def _learn(team: Learner, view: Match, best_value: float) -> None:
    """The attacker is paid for the dots that it eats; the defender for kills, less the dots that it loses."""
    index = view.status.mover
    side, memory, players = index % 2, team.memories[index], view.players
    if not memory.has_moved:
        return
    reward = -LIFE * (players[index].deaths - memory.deaths[index])
    if index < 2:
        reward += memory.left[1 - side] - view.status.left[1 - side]
    else:
        kills = players[1 - side].deaths + players[3 - side].deaths - memory.deaths[1 - side] - memory.deaths[3 - side]
        reward += LIFE * kills + view.status.left[side] - memory.left[side]
    reward += STEP * (team.chosen[index, Feature.TO_BEST] + team.chosen[index, Feature.TO_INVADER])
    td_error = reward + team.discount * best_value - memory.value
    for feature in range(len(team.features)):
        team.weights[index // 2, feature] += team.rate * td_error * team.chosen[index, feature]


@rule
def _remember(team: Learner, view: Match, value: float) -> None:
    memory = team.memories[view.status.mover]
    memory.value, memory.has_moved = value, True
    copy_into(team.chosen[view.status.mover], team.features)
    copy_into(memory.left, view.status.left)
    for index in range(PLAYERS):
        memory.deaths[index] = view.players[index].deaths


def _learner(options: Options, field: Field, weights: Array, rate: float) -> Learner:
    features, chosen = np.zeros(len(Feature)), np.zeros((PLAYERS, len(Feature)))
    notes = features, chosen, np.zeros(PLAYERS, MEMORY), np.zeros(1, bool), new_stream()
    return Learner(weights, rate, options.discount, options.exploration, chokepoint.build(options, field), *notes)


def train(options: Options, rules: CaptureRules, seed: int) -> Learnt:
    """From zero weights, on random maps of its own. The learning rate falls to nothing."""
    weights = np.zeros((2, len(Feature)))
    for number, match_seed in enumerate(draw_seeds(seed, Purpose.TRAIN, options.training_matches).tolist()):
        field = build_field(maps.random_map(match_seed), rules)
        match, rate = new_match(field), options.learning_rate * (1 - number / options.training_matches)
        teams = _learner(options, field, weights, rate), baseline.build(options, field)
        red, blue = (CompiledTeam(team, field, match) for team in (teams[::-1] if number % 2 else teams))
        play_match(red, blue, field, match, match_seed)
    if not np.isfinite(weights).all():
        raise InputError("qlearning's weights grew without bound. Lower its learning_rate or its discount.")
    return Learnt(
        options,
        *({feature.name.lower(): weight for feature, weight in zip(Feature, role)} for role in weights.tolist()),
    )


def build(learnt: Learnt, field: Field) -> Learner:
    return _learner(
        learnt.options, field, np.array([list(learnt.attacker.values()), list(learnt.defender.values())]), 0.0
    )
