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


@implements(Team, Reflex)
class Baseline(NamedTuple):
    future: Match
    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def choose(self, field: Field, view: Match) -> int:
        return best_action(self, field, view, self.stream)

    def appraise(self, field: Field, view: Match, action: int) -> float:
        try_action(field, view, action, self.future)
        if view.status.mover < 2 or is_heading_home(field, view):
            return attack_value(field, view, self.future)
        return defence_value(field, view, self.future, action)


@rule
def is_heading_home(field: Field, view: Match) -> bool:
    return field.rules.carries and view.status.left[1 - view.status.mover % 2] <= SPARE_DOTS


@rule
def attack_value(field: Field, view: Match, future: Match) -> float:
    index = view.status.mover
    side, cell = index % 2, future.players[index].cell
    if is_heading_home(field, view):
        return -1.0 * field.distances[cell, field.starts[index]]
    gain = -future.status.left[1 - side] if field.rules.carries else own_score(future, side)
    distance = nearest_of(field, future.dots, side, cell)
    return 100.0 * gain - (distance if distance < FAR else 0)


@rule
def defence_value(field: Field, view: Match, future: Match, action: int) -> float:
    index = view.status.mover
    player = future.players[index]
    _, distance, invaders = nearest_invader(field, future, index % 2, player.cell, False)
    value = -1000.0 * invaders + 100 * (not player.invading) - 10 * (distance if invaders else 0)
    return value - 100 * (action == STOP) - 2 * (action == OPPOSITE[view.players[index].heading])


def build(options: PartOptions, field: Field) -> Baseline:
    return Baseline(new_match(field), new_stream())
