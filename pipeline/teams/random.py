"""Each player picks uniformly among its legal actions, stopping included."""

from typing import NamedTuple

from pipeline.teams.reflex import Reflex, best_action
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.state import Match
from sim.chance import PlayerSeeds, new_stream, seed_player
from sim.jit import Record
from sim.parts import PartOptions, implements

VERSION = 1


@implements(Team, Reflex)
class RandomTeam(NamedTuple):
    """The team that values all actions alike, so that the tie-break picks one."""

    stream: Record

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def choose(self, field: Field, view: Match) -> int:
        return best_action(self, field, view, self.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        return 0.0


def build(options: PartOptions, field: Field) -> RandomTeam:
    """The random team, ready to play."""
    return RandomTeam(new_stream())
