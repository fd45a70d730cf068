"""What the teams share: picking the best-rated action, and the features that ratings are made of."""

from abc import abstractmethod
from typing import Any, Protocol

import numpy as np

from sim.actions import STOP
from sim.capture.field import RED, Field
from sim.capture.maps import SPARE_DOTS
from sim.capture.rules import advance, legal_actions
from sim.capture.state import PLAYERS, Match
from sim.chance import below
from sim.directions import has
from sim.jit import Array, Record, copy_into, rule, signed
from sim.mazes.distances import FAR, nearest_food

NOBODY = -1
FULL_LOAD = 4  # dots that a player carries before it turns for home
SPARE_MOVES = 4  # of its own, that it leaves in hand when it turns for home at the end of a match
TIE_BREAK = 1e-3  # rows; between two crossings that are equally near, red takes the higher and blue the lower


class Reflex(Protocol):
    """A team that rates each of its actions, so that `best_action` can pick one."""

    @abstractmethod
    def action_value(self, field: Field, view: Match, action: int) -> float:
        """How good an action is for the view's mover."""


@rule
def best_action(team: Any, field: Field, view: Match, stream: Record) -> int:
    """The legal action that a `Reflex` team values highest. Exact ties are broken uniformly at random."""
    legal = legal_actions(field, view, view.status.mover)
    best = STOP
    highest = -np.inf
    ties = 0
    for action in range(STOP + 1):
        if has(legal, action):
            value = team.action_value(field, view, action)
            if value > highest:
                best = action
                highest = value
                ties = 1
            elif value == highest:
                ties += 1
                if below(stream, ties) == 0:
                    best = action
    return best


@rule
def try_action(field: Field, view: Match, action: int, future: Match) -> None:
    """Set `future` to the view as it would be after the mover's action."""
    copy_into(future.memory, view.memory)
    advance(field, future, action)


@rule
def own_score(match: Match, side: int) -> int:
    """A side's points less its opponents'."""
    score = signed(match.status.score)
    return score if side == RED else -score


@rule
def nearest_of(field: Field, items: Array, side: int, cell: int) -> int:
    """The distance to the nearest of the dots or capsules that `side` is after; FAR if there is none."""
    return nearest_food(field.distances[cell], items, field.halves[1 - side], field.halves[2 - side] - 1)


@rule
def nearest_invader(field: Field, match: Match, side: int, cell: int, guesses: bool) -> tuple[int, int, int]:
    """Which opposing Pac-Man is nearest, or NOBODY; how far it is; and how many there are.

    One that is not seen counts only with `guesses`.
    """
    nearest = NOBODY
    least = FAR
    count = 0
    for index in range(1 - side, PLAYERS, 2):
        player = match.players[index]
        if player.invading and (player.seen or guesses):
            count += 1
            distance = field.distances[cell, player.cell]
            if distance < least:
                nearest = index
                least = distance
    return nearest, least, count


@rule
def threat_distance(field: Field, match: Match, side: int, cell: int) -> int:
    """The moves until an opponent could kill a Pac-Man of `side` on this cell."""
    least = FAR
    for index in range(1 - side, PLAYERS, 2):
        player = match.players[index]
        recovery = player.scared + 1 if player.scared > 0 else 0
        least = min(least, max(field.distances[player.cell, cell], recovery))
    return least


@rule
def should_go_home(field: Field, match: Match, index: int) -> bool:
    """Whether a player should bring its dots home: its load is full, nothing is left to eat, or time is short."""
    player = match.players[index]
    moves_left = (field.rules.max_moves - match.status.moves) // PLAYERS
    is_eaten_up = match.status.left[1 - index % 2] <= SPARE_DOTS
    is_done = is_eaten_up or moves_left <= field.cells[player.cell].home + SPARE_MOVES
    return player.carrying > 0 and (player.carrying >= FULL_LOAD or is_done)


def _crossing_at(field: Field, side: int, height: float) -> int:
    """Of a side's cells from which one can cross, the nearest to a share of the map's height."""
    cells = field.cells
    crossings = np.flatnonzero((cells["side"] == side) & (cells["home"] == 1))
    offsets = cells["y"][crossings] - height * (field.grid.shape[1] - 1)
    return int(crossings[np.argmin(abs(offsets + (side - 0.5) * TIE_BREAK))])


def crossings_at(field: Field, heights: tuple[float, float]) -> Array:
    """A crossing for each player, as int64[player], at these heights for the first and the second of a team."""
    return np.array([_crossing_at(field, index % 2, heights[index // 2]) for index in range(PLAYERS)])
