"""Double offence: each player makes for its own crossing, and from there attacks as the baseline does."""

from typing import NamedTuple

import numpy as np

from pipeline.teams import baseline
from pipeline.teams.reflex import Reflex, best_action, crossings_at, try_action
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.state import PLAYERS, Match
from sim.chance import PlayerSeeds
from sim.jit import Array
from sim.parts import PartOptions, implements
from sim.settings import Share

VERSION = 1


class Options(PartOptions, frozen=True):
    """The settings in conf/team/rush_middle.yaml."""

    heights: tuple[Share, Share]


@implements(Team, Reflex)
class Rush(NamedTuple):
    """The team of two attackers, each of which enters by its own crossing."""

    base: baseline.Baseline
    crossings: Array  # int64[player]: cells
    has_arrived: Array  # bool[player], since it last left its start

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        self.base.reset(field, side, seeds)

    def choose(self, field: Field, view: Match) -> int:
        index = view.status.mover
        cell = view.players[index].cell
        if cell == self.crossings[index]:
            self.has_arrived[index] = True
        elif cell == field.starts[index]:
            self.has_arrived[index] = False
        return best_action(self, field, view, self.base.stream)

    def action_value(self, field: Field, view: Match, action: int) -> float:
        index = view.status.mover
        future = self.base.future
        try_action(field, view, action, future)
        if self.has_arrived[index]:
            return baseline.attack_value(field, view, future)
        return -float(field.distances[future.players[index].cell, self.crossings[index]])


def build(options: Options, field: Field) -> Rush:
    """The rushing team, ready to play."""
    return Rush(baseline.build(options, field), crossings_at(field, options.heights), np.zeros(PLAYERS, bool))
