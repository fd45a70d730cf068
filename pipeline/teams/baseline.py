"""pacai's baseline: the first player runs at the nearest dot, and the second chases invaders."""

from typing import NamedTuple

from pipeline.teams.reflex import Reflex, best_action, nearest_invader, nearest_of, own_score, try_action
from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.maps import SPARE_DOTS
from sim.capture.matches import Team
from sim.capture.state import Match, new_match
from sim.chance import PlayerSeeds, new_stream, seed_player
from sim.directions import OPPOSITE
from sim.jit import Record, rule
from sim.mazes.distances import FAR
from sim.parts import PartOptions, implements

VERSION = 1

# pacai's weights. The attacker's is in steps towards a dot.
DOT_VALUE = 100.0
INVADER_COST = 1000.0  # for each that is left
INVADER_DISTANCE_COST = 10  # for each step to the nearest
HOME_VALUE = 100
STOP_COST = 100
REVERSE_COST = 2


@implements(Team, Reflex)
class Baseline(NamedTuple):
    """The team that looks one move ahead, with one attacker and one defender."""

    future: Match
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def choose(self, field: Field, view: Match) -> int:
        return best_action(self, field, view, self.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        try_action(field, view, action, self.future)
        is_attacker = view.status.mover < 2
        if is_attacker or is_heading_home(field, view):
            return attack_value(field, view, self.future)
        return defence_value(field, view, self.future, action)


@rule
def is_heading_home(field: Field, view: Match) -> bool:
    """Whether the mover goes back to its start: dots must be carried home, and its team has eaten all it needs."""
    return field.rules.carries and view.status.left[1 - view.status.mover % 2] <= SPARE_DOTS


@rule
def attack_value(field: Field, view: Match, future: Match) -> float:
    """What the mover's attack is worth in `future`: dots eaten, then nearness to the next one or to its start."""
    index = view.status.mover
    side = index % 2
    cell = future.players[index].cell
    if is_heading_home(field, view):
        return -float(field.distances[cell, field.starts[index]])
    gain = -future.status.left[1 - side] if field.rules.carries else own_score(future, side)
    value = DOT_VALUE * gain
    distance = nearest_of(field, future.dots, side, cell)
    if distance < FAR:
        value -= distance
    return value


@rule
def defence_value(field: Field, view: Match, future: Match, action: int) -> float:
    """What the mover's defence is worth in `future`: few invaders, staying at home, and nearness to an invader."""
    index = view.status.mover
    player = future.players[index]
    _, distance, invaders = nearest_invader(field, future, index % 2, player.cell, False)
    value = -INVADER_COST * invaders
    if not player.invading:
        value += HOME_VALUE
    if invaders:
        value -= INVADER_DISTANCE_COST * distance
    if action == STOP:
        value -= STOP_COST
    if action == OPPOSITE[view.players[index].heading]:
        value -= REVERSE_COST
    return value


def build(options: PartOptions, field: Field) -> Baseline:
    """The baseline team, ready to play."""
    return Baseline(new_match(field), new_stream())
