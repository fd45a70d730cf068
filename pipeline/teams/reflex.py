"""What the teams share: picking the best-rated action, and the features that ratings are made of."""

from abc import abstractmethod
from typing import Any, Protocol

import numpy as np

from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.maps import SPARE_DOTS
from sim.capture.rules import advance, legal_actions
from sim.capture.state import PLAYERS, Match
from sim.chance import below
from sim.directions import has
from sim.jit import Array, Record, copy_into, rule
from sim.mazes.distances import FAR, nearest_food

NOBODY = -1
LOAD = 4  # dots that a player carries before it turns for home


class Reflex(Protocol):
    """A team that rates each of its actions, so that `best_action` can pick one."""

    @abstractmethod
    def appraise(self, field: Field, view: Match, action: int) -> float:
        """How good an action is for the view's mover."""


@rule
def best_action(team: Any, field: Field, view: Match, stream: Record) -> int:
    """Uniformly among those of exactly the highest value."""
    legal, best, highest, ties = legal_actions(field, view, view.status.mover), STOP, -np.inf, 0
    for action in range(STOP + 1):
        if has(legal, action):
            value = team.appraise(field, view, action)
            ties = 1 if value > highest else ties + (value == highest)
            if value > highest or (value == highest and below(stream, ties) == 0):
                best, highest = action, value
    return best


@rule
def try_action(field: Field, view: Match, action: int, future: Match) -> None:
    copy_into(future.memory, view.memory)
    advance(field, future, action)


@rule
def own_score(match: Match, side: int) -> int:
    return match.status.score * (1 - 2 * side)


@rule
def nearest_of(field: Field, items: Array, side: int, cell: int) -> int:
    """The distance to the nearest of the dots or capsules that `side` is after; FAR if there is none."""
    return nearest_food(field.distances[cell], items, field.halves[1 - side], field.halves[2 - side] - 1)


@rule
def nearest_invader(field: Field, match: Match, side: int, cell: int, guesses: bool) -> tuple[int, int, int]:
    """Which opposing Pac-Man is nearest, or NOBODY; how far it is; and how many there are."""
    nearest, least, count = NOBODY, FAR, 0
    for index in range(1 - side, PLAYERS, 2):
        player = match.players[index]
        if player.invading and (player.seen or guesses):
            count += 1
            if field.distances[cell, player.cell] < least:
                nearest, least = index, field.distances[cell, player.cell]
    return nearest, least, count


@rule
def threat_distance(field: Field, match: Match, side: int, cell: int) -> int:
    """The moves until an opponent could kill a Pac-Man of `side` on this cell."""
    least = FAR
    for index in range(1 - side, PLAYERS, 2):
        player = match.players[index]
        least = min(least, max(field.distances[player.cell, cell], player.scared + (player.scared > 0)))
    return least


@rule
def should_go_home(field: Field, match: Match, index: int) -> bool:
    """Under `carry`: with a full load, with nothing left to eat, or with just the time to get there."""
    player, status = match.players[index], match.status
    moves_left = (field.rules.max_moves - status.moves) // PLAYERS
    is_done = status.left[1 - index % 2] <= SPARE_DOTS or moves_left <= field.cells[player.cell].home + 4
    return player.carrying > 0 and (player.carrying >= LOAD or is_done)


def border_cell(field: Field, side: int, height: float) -> int:
    """The cell on a side from which one can cross that is nearest to a share of the map's height."""
    cells = field.cells
    border = np.flatnonzero((cells["side"] == side) & (cells["home"] == 1))
    return int(border[np.argmin(abs(cells["y"][border] - height * (field.grid.shape[1] - 1) + (side - 0.5) * 1e-3))])


def posts(field: Field, heights: tuple[float, float]) -> Array:
    """int64[player]: a border cell for each, at these heights for the first and the second of a team."""
    return np.array([border_cell(field, index % 2, heights[index // 2]) for index in range(PLAYERS)])
