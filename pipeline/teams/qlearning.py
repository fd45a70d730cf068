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
ATTACKER, DEFENDER = 0, 1  # the roles; player p has role p // 2
STEP_REWARD = 0.05  # for a step towards its target, in dots
LIFE_REWARD = 2.0  # for a kill, and the cost of a death, in dots
NEARNESS_DECAY = 0.9  # of BEST_NEAR, for each step to the target
THREAT_RANGE = 6  # steps over which THREAT_NEAR falls to 0
LAST_MOVE = fields(value="f8", left="2i4", deaths="4i4", has_moved="?")  # its Q, and the match's counts before it


class Options(chokepoint.Options, frozen=True):
    """The choke-point team's settings, and those in conf/team/qlearning.yaml."""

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
    """The features of an action. Their names are stored in a run's weights."""

    BIAS = 0
    STOPS = auto()
    REVERSES = auto()
    ABROAD = auto()
    IN_PERIL = auto()
    TO_NEAREST = auto()  # the nearest dot; for the defender, the midpoint
    TO_BEST = auto()  # the choke-point team's target; for the defender, the crossing to guard
    BEST_NEAR = auto()  # before the move: it accounts for the state, and leaves the rest to rate the action
    EATS = auto()
    THREAT_NEAR = auto()
    INVADED = auto()
    TO_INVADER = auto()
    KILLS = auto()


@implements(Team, Reflex)
class Learner(NamedTuple):
    """The team that takes the action of the highest Q. With a learning rate, it also explores and learns."""

    weights: Array  # float[role, feature]
    learning_rate: float  # 0 once it is trained
    discount: float
    exploration: float
    guide: chokepoint.Chokepoint  # knows the dead ends and the crossings
    features: Array  # float[feature], of the action last valued
    chosen: Array  # float[player, feature], of its last action
    last_moves: Array  # LAST_MOVE[player]
    explores: Array  # bool[1]: whether this move is a random one
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.guide.reset(field, side, seeds[1:])
        for index in range(PLAYERS):
            self.last_moves[index].has_moved = False

    def choose(self, field: Field, view: Match) -> int:
        self.guide.choose(field, view)
        action = best_action(self, field, view, self.stream)
        if self.learning_rate:
            _learn(self, view, self.action_value(field, view, action))
            if uniform(self.stream) < self.exploration:
                self.explores[0] = True  # all actions then tie
                action = best_action(self, field, view, self.stream)
                self.explores[0] = False
            _remember(self, view, self.action_value(field, view, action))
        return action

    def action_value(self, field: Field, view: Match, action: int) -> float:
        if self.explores[0]:
            return 0.0
        _fill_features(self, field, view, action)
        value = 0.0
        for feature in range(len(self.features)):
            value += self.weights[view.status.mover // 2, feature] * self.features[feature]
        return value


@rule
def _fill_features(team: Learner, field: Field, view: Match, action: int) -> None:
    """Set `team.features` to those of an action of the mover."""
    index = view.status.mover
    side = index % 2
    role = index // 2
    player = view.players[index]
    here = player.cell
    cell = field.cells[here].next[action]
    target = team.guide.plans[index].target
    is_abroad = field.cells[cell].side != side
    features = team.features
    features[:] = 0
    features[Feature.BIAS] = 1
    features[Feature.STOPS] = action == STOP
    features[Feature.REVERSES] = action == OPPOSITE[player.heading]
    features[Feature.ABROAD] = is_abroad
    features[Feature.IN_PERIL] = chokepoint.danger(field, view, index, cell) > 0
    _, to_invader, invaders = nearest_invader(field, view, side, cell, True)
    if role == DEFENDER and invaders:
        features[Feature.INVADED] = 1
        features[Feature.KILLS] = to_invader == 0 and not player.scared
        features[Feature.TO_INVADER] = field.distances[cell, target] < field.distances[here, target]
        return
    features[Feature.TO_BEST] = field.distances[cell, target] < max(field.distances[here, target], 1)
    features[Feature.BEST_NEAR] = NEARNESS_DECAY ** field.distances[here, target]
    if role == ATTACKER:
        to_dot = nearest_of(field, view.dots, side, cell)
        features[Feature.TO_NEAREST] = to_dot < nearest_of(field, view.dots, side, here)
        if is_abroad:
            features[Feature.EATS] = view.dots[cell]
            features[Feature.THREAT_NEAR] = max(1 - threat_distance(field, view, side, cell) / THREAT_RANGE, 0)
    else:
        midpoint = team.guide.midpoints[index]
        features[Feature.TO_NEAREST] = field.distances[cell, midpoint] < max(field.distances[here, midpoint], 1)


@rule
def _learn(team: Learner, view: Match, best_value: float) -> None:
    """Update the mover's weights by the TD error of its last move, given the highest Q that it has now.

    The attacker is paid for the dots that it eats; the defender for kills, less the dots that it loses.
    """
    index = view.status.mover
    side = index % 2
    role = index // 2
    players = view.players
    last = team.last_moves[index]
    if not last.has_moved:
        return
    reward = -LIFE_REWARD * (players[index].deaths - last.deaths[index])
    if role == ATTACKER:
        reward += last.left[1 - side] - view.status.left[1 - side]
    else:
        kills = players[1 - side].deaths + players[3 - side].deaths - last.deaths[1 - side] - last.deaths[3 - side]
        reward += LIFE_REWARD * kills + view.status.left[side] - last.left[side]
    reward += STEP_REWARD * (team.chosen[index, Feature.TO_BEST] + team.chosen[index, Feature.TO_INVADER])
    td_error = reward + team.discount * best_value - last.value
    for feature in range(len(team.features)):
        team.weights[role, feature] += team.learning_rate * td_error * team.chosen[index, feature]


@rule
def _remember(team: Learner, view: Match, value: float) -> None:
    """Keep what `_learn` will need of the action last valued, which the mover now takes."""
    last = team.last_moves[view.status.mover]
    last.value = value
    last.has_moved = True
    copy_into(team.chosen[view.status.mover], team.features)
    copy_into(last.left, view.status.left)
    for index in range(PLAYERS):
        last.deaths[index] = view.players[index].deaths


def _new_learner(options: Options, field: Field, weights: Array, learning_rate: float) -> Learner:
    return Learner(
        weights=weights,
        learning_rate=learning_rate,
        discount=options.discount,
        exploration=options.exploration,
        guide=chokepoint.build(options, field),
        features=np.zeros(len(Feature)),
        chosen=np.zeros((PLAYERS, len(Feature))),
        last_moves=np.zeros(PLAYERS, LAST_MOVE),
        explores=np.zeros(1, bool),
        stream=new_stream(),
    )


def train(options: Options, rules: CaptureRules, seed: int) -> Learnt:
    """Learn the weights from zero, against the baseline on random maps. The learning rate falls to nothing."""
    weights = np.zeros((2, len(Feature)))
    for number, match_seed in enumerate(draw_seeds(seed, Purpose.TRAIN, options.training_matches).tolist()):
        field = build_field(maps.random_map(match_seed), rules)
        match = new_match(field)
        learning_rate = options.learning_rate * (1 - number / options.training_matches)
        learner = CompiledTeam(_new_learner(options, field, weights, learning_rate), field, match)
        opponent = CompiledTeam(baseline.build(options, field), field, match)
        if number % 2 == 0:
            play_match(learner, opponent, field, match, match_seed)
        else:
            play_match(opponent, learner, field, match, match_seed)
    if not np.isfinite(weights).all():
        raise InputError("qlearning's weights grew without bound. Lower its learning_rate or its discount.")
    return Learnt(options, attacker=_by_name(weights[ATTACKER]), defender=_by_name(weights[DEFENDER]))


def _by_name(weights: Array) -> dict[str, float]:
    return {feature.name.lower(): weight for feature, weight in zip(Feature, weights.tolist())}


def build(learnt: Learnt, field: Field) -> Learner:
    """The team that plays by the learnt weights, and learns no more."""
    weights = np.array([list(learnt.attacker.values()), list(learnt.defender.values())])
    return _new_learner(learnt.options, field, weights, learning_rate=0.0)
