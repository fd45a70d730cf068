"""Double offence: each player makes for its own crossing, and from there attacks as the baseline does."""

from typing import NamedTuple

import numpy as np

from pipeline.teams import baseline
from pipeline.teams.reflex import Reflex, best_action, posts, try_action
from sim.capture.field import Field
from sim.capture.matches import Team
from sim.capture.state import PLAYERS, Match
from sim.chance import PlayerSeeds
from sim.jit import Array
from sim.parts import PartOptions, implements
from sim.settings import Share

VERSION = 1


class Options(PartOptions, frozen=True):
    heights: tuple[Share, Share]


@implements(Team, Reflex)
class Rush(NamedTuple):
    base: baseline.Baseline
    crossings: Array  # int64[player]: cells
    has_arrived: Array  # bool[player], since it last left its start

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        self.base.reset(field, side, seeds)

    def choose(self, field: Field, view: Match) -> int:
        index = view.status.mover
        cell = view.players[index].cell
        self.has_arrived[index] = cell == self.crossings[index] or (
            self.has_arrived[index] and cell != field.starts[index]
        )
        return best_action(self, field, view, self.base.stream)

    def appraise(self, field: Field, view: Match, action: int) -> float:
        index, future = view.status.mover, self.base.future
        try_action(field, view, action, future)
        if self.has_arrived[index]:
            return baseline.attack_value(field, view, future)
        return -1.0 * field.distances[future.players[index].cell, self.crossings[index]]


def build(options: Options, field: Field) -> Rush:
    return Rush(baseline.build(options, field), posts(field, options.heights), np.zeros(PLAYERS, bool))
