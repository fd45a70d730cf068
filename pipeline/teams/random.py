"""Each player picks uniformly among its legal actions, stopping included."""

from typing import NamedTuple

from pipeline.agents import Named
from pipeline.teams.reflex import best_action
from sim.capture.field import Field
from sim.capture.state import Match
from sim.chance import new_stream, seed_player
from sim.jit import Record

VERSION = 1
Options = Named


class RandomTeam(NamedTuple):
    stream: Record

    def kick_off(self, field: Field, seed: int) -> None:
        seed_player(self.stream, seed)

    def act(self, field: Field, view: Match) -> int:
        return best_action(self, field, view, self.stream)

    def appraise(self, field: Field, view: Match, action: int) -> float:
        return 0.0


def build(options: Options, field: Field) -> RandomTeam:
    return RandomTeam(new_stream())
