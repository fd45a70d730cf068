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
Count = Annotated[int, Meta(ge=1, le=10_000)]
MODELS_ACTION = -1  # in place of a playout's first action, which is then left to the model
QUIET_RANGE = 12  # steps; at home, and farther than this from the border and both opponents, it runs no playouts

STYLES = 4
ATTACKS, NAIVE = 1, 2  # the bits of a style

# Probabilities, for the beliefs about an opponent's style.
ATTACKER_PRIOR = 0.4  # of each attacking style
DEFENDER_PRIOR = 0.1
HIT_LIKELIHOOD = 0.8  # of a move that a style foretold
MISS_LIKELIHOOD = 0.2
NO_FORECAST_LIKELIHOOD = 0.55
STYLE_CHANGE = 0.02  # that its style is drawn afresh between two moves

# Values, in dots.
WIN_VALUE = 10.0
CARRIED_VALUE = 0.5  # of a dot that is not home yet
FOOD_DISTANCE_COST = 0.04  # for each step between a player and its nearest dot
MAX_FOOD_DISTANCE = 80  # steps that count for that
SCARED_COST = 0.03  # for each move that a player stays scared
GUIDE_BONUS = 0.05  # for the action that the guide would take
ROLE_CHANGE_COST = 0.3

HORIZON_DISCOUNT = 0.3  # each round of a playout discounts what follows by this share over the horizon


class Options(chokepoint.Options, frozen=True):
    """The choke-point team's settings, and those in conf/team/champion.yaml."""

    playouts: Count
    horizon: Count
    role_playouts: Count
    role_horizon: Count
    role_stride: Count


@implements(Team)
class PlayoutTeam(NamedTuple):
    """The team that picks each player's role and action by their mean value over playouts."""

    playouts: int
    horizon: int
    role_playouts: int
    role_horizon: int
    role_stride: int
    guide: chokepoint.Chokepoint  # its plans are the team's real ones
    model: chokepoint.Chokepoint  # plays all four in a playout
    future: Match
    beliefs: Array  # float[player, style]
    forecasts: Array  # int64[player, style]: the cell that each style would move to, or NOBODY
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)
        self.guide.reset(field, side, seeds[1:])
        self.model.reset(field, side, seeds[2:])
        self.forecasts[:] = NOBODY
        for index in range(PLAYERS):
            for style in range(STYLES):
                self.beliefs[index, style] = ATTACKER_PRIOR if style & ATTACKS else DEFENDER_PRIOR

    def choose(self, field: Field, view: Match) -> int:
        _revise_beliefs(self, view)
        action = _decide(self, field, view)
        _forecast(self, field, view, action)
        return action


@rule
def _decide(team: PlayoutTeam, field: Field, view: Match) -> int:
    """The mover's action, after a fresh choice of role if one is due. Far from the play, it is the guide's."""
    index = view.status.mover
    if view.status.moves // PLAYERS % team.role_stride == 0:
        _choose_role(team, field, view)
    guides_action = team.guide.choose(field, view)
    player = view.players[index]
    is_deep_at_home = field.cells[player.cell].home > QUIET_RANGE and not player.invading
    if is_deep_at_home and _opponent_distance(field, view) > QUIET_RANGE:
        return guides_action
    seed = draw_bits(team.stream)
    legal = legal_actions(field, view, index)
    best = guides_action
    highest = -np.inf
    for action in range(STOP + 1):
        if has(legal, action):
            value = _mean_playout(team, field, view, action, team.playouts, team.horizon, seed)
            if action == guides_action:
                value += GUIDE_BONUS
            if value > highest:
                best = action
                highest = value
    return best


@rule
def _opponent_distance(field: Field, view: Match) -> int:
    """The steps from the mover to the nearer opponent."""
    side = view.status.mover % 2
    distances = field.distances[view.players[view.status.mover].cell]
    return min(distances[view.players[1 - side].cell], distances[view.players[3 - side].cell])


@rule
def _forecast(team: PlayoutTeam, field: Field, view: Match, action: int) -> None:
    """Note where each style would move the next opponent, after this action."""
    future = team.future
    index = (view.status.mover + 1) % PLAYERS
    try_action(field, view, action, future)
    for style in range(STYLES):
        copy_into(team.model.plans, team.guide.plans)
        plan = team.model.plans[index]
        plan.attacks = (style & ATTACKS) != 0
        plan.naive = (style & NAIVE) != 0
        cell = field.cells[future.players[index].cell].next[team.model.choose(field, future)]
        team.forecasts[index, style] = cell if plan.target != NOBODY and future.players[index].seen else NOBODY


@rule
def _revise_beliefs(team: PlayoutTeam, view: Match) -> None:
    """Apply Bayes' rule to the opponent that has just moved, with a little left over for a change of style."""
    index = (view.status.mover - 1) % PLAYERS
    beliefs = team.beliefs[index]
    total = 0.0
    for style in range(STYLES):
        forecast = team.forecasts[index, style]
        if forecast == NOBODY:
            beliefs[style] *= NO_FORECAST_LIKELIHOOD
        elif forecast == view.players[index].cell:
            beliefs[style] *= HIT_LIKELIHOOD
        else:
            beliefs[style] *= MISS_LIKELIHOOD
        total += beliefs[style]
    for style in range(STYLES):
        beliefs[style] = (1 - STYLE_CHANGE) * beliefs[style] / total + STYLE_CHANGE / STYLES


@rule
def _draw_style(team: PlayoutTeam, index: int) -> None:
    """Give an opponent in the model a style, drawn from the beliefs about it."""
    style = 0
    drawn = uniform(team.model.stream) - team.beliefs[index, 0]
    while drawn > 0 and style < STYLES - 1:
        style += 1
        drawn -= team.beliefs[index, style]
    plan = team.model.plans[index]
    plan.attacks = (style & ATTACKS) != 0
    plan.naive = (style & NAIVE) != 0


@rule
def _choose_role(team: PlayoutTeam, field: Field, view: Match) -> None:
    """Switch the mover between attack and defence, if the other role's playouts are clearly better."""
    plan = team.guide.plans[view.status.mover]
    seed = draw_bits(team.stream)
    staying = _mean_playout(team, field, view, MODELS_ACTION, team.role_playouts, team.role_horizon, seed)
    plan.attacks = not plan.attacks
    switching = _mean_playout(team, field, view, MODELS_ACTION, team.role_playouts, team.role_horizon, seed)
    if switching < staying + ROLE_CHANGE_COST:
        plan.attacks = not plan.attacks


@rule
def _mean_playout(
    team: PlayoutTeam, field: Field, view: Match, action: int, count: int, horizon: int, seed: np.uint64
) -> float:
    """An action's mean value over playouts: the discounted gain in the lead, and the prospects at the end.

    With the same `seed`, two calls meet the same futures.
    """
    future = team.future
    model = team.model
    side = view.status.mover % 2
    discount = 1 - HORIZON_DISCOUNT / horizon
    total = 0.0
    for playout in range(count):
        model.stream.random = scrambled(seed + np.uint64(playout))
        copy_into(model.plans, team.guide.plans)
        for index in range(1 - side, PLAYERS, 2):
            _draw_style(team, index)
        first_action = model.choose(field, view) if action == MODELS_ACTION else action
        try_action(field, view, first_action, future)
        value = 0.0
        weight = 1.0
        lead = _lead(field, view, side)
        while not future.status.over and future.status.moves - view.status.moves < horizon * PLAYERS:
            if future.status.mover == view.status.mover:
                new_lead = _lead(field, future, side)
                value += weight * (new_lead - lead)
                weight *= discount
                lead = new_lead
            advance(field, future, model.choose(field, future))
        total += value + weight * (_lead(field, future, side) - lead + _prospects(field, future, side))
    return total / count


@rule
def _lead(field: Field, match: Match, side: int) -> float:
    """How many dots a side is ahead by. Those that are still carried count in part."""
    carried = match.players[side].carrying + match.players[side + 2].carrying
    carried -= match.players[1 - side].carrying + match.players[3 - side].carrying
    return own_score(match, side) + CARRIED_VALUE * carried


@rule
def _prospects(field: Field, match: Match, side: int) -> float:
    """What a side may yet gain, in dots: by the outcome if there is one, else by who is near food and who is scared."""
    if match.status.over:
        won = winner(field, match)
        if won == TIE:
            return 0.0
        return WIN_VALUE if won == side else -WIN_VALUE
    value = 0.0
    for index in range(PLAYERS):
        player = match.players[index]
        to_food = min(nearest_of(field, match.dots, index % 2, player.cell), MAX_FOOD_DISTANCE)
        cost = FOOD_DISTANCE_COST * to_food + SCARED_COST * player.scared
        if index % 2 == side:
            value -= cost
        else:
            value += cost
    return value


def build(options: Options, field: Field) -> PlayoutTeam:
    """The playout team, ready to play."""
    return PlayoutTeam(
        playouts=options.playouts,
        horizon=options.horizon,
        role_playouts=options.role_playouts,
        role_horizon=options.role_horizon,
        role_stride=options.role_stride,
        guide=chokepoint.build(options, field),
        model=chokepoint.build(options, field),
        future=new_match(field),
        beliefs=np.zeros((PLAYERS, STYLES)),
        forecasts=np.zeros((PLAYERS, STYLES), int),
        stream=new_stream(),
    )
