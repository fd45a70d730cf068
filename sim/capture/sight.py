"""What a team may see. A team is only ever given a view, never the match itself."""

from typing import NamedTuple

import numpy as np

from sim.actions import STOP
from sim.capture.field import Field
from sim.capture.state import PLAYERS, Match
from sim.chance import below
from sim.directions import COUNT
from sim.jit import Array, copy_into, rule

MIN_BELIEF = 1e-12  # of a cell that fits the view, so that the beliefs never sum to zero


@rule
def manhattan(field: Field, one: int, other: int) -> int:
    """The Manhattan distance between two cells."""
    return abs(field.cells[one].x - field.cells[other].x) + abs(field.cells[one].y - field.cells[other].y)


@rule
def in_sight(field: Field, match: Match, side: int, cell: int) -> bool:
    """Whether either of a side's players can see a cell, where the rules limit sight."""
    one, other = match.players[side].cell, match.players[side + 2].cell
    return min(manhattan(field, one, cell), manhattan(field, other, cell)) <= field.rules.sight


@rule
def look(field: Field, match: Match, viewer: int, view: Match) -> None:
    """Fill `view` with what a player may know. The noise is drawn from the match's stream."""
    copy_into(view.memory, match.memory)
    view.status.random = 0
    if not field.rules.hides:
        return
    noise = field.rules.noise
    for index in range(PLAYERS):
        player = view.players[index]
        distance = manhattan(field, match.players[viewer].cell, player.cell)
        player.noisy_distance = distance + below(match.status, 2 * noise + 1) - noise
        if not in_sight(field, match, viewer % 2, player.cell):
            player.seen = False
            player.cell = field.starts[index]
            player.heading = STOP


class Tracker(NamedTuple):
    """A team's belief about where its two opponents are, worked out from its views alone."""

    beliefs: Array  # float32[opponent, cell]
    spread: Array  # float32[cell]
    deaths: Array  # int64[opponent], as of the last view


def new_tracker(field: Field) -> Tracker:
    """A tracker with no beliefs yet."""
    return Tracker(
        beliefs=np.zeros((2, len(field.cells)), np.float32),
        spread=np.zeros(len(field.cells), np.float32),
        deaths=np.zeros(2, int),
    )


@rule
def guess_opponents(tracker: Tracker, field: Field, view: Match) -> None:
    """Put each unseen opponent of the mover on its likeliest cell."""
    viewer = view.status.mover
    for index in range(1 - viewer % 2, PLAYERS, 2):
        player = view.players[index]
        belief = tracker.beliefs[index // 2]
        if player.seen or view.status.moves < 2 or player.deaths != tracker.deaths[index // 2]:
            belief[:] = 0
            belief[player.cell] = 1
            tracker.deaths[index // 2] = player.deaths
        if not player.seen:
            if (index + 1) % PLAYERS == viewer:  # it has just moved
                _predict(field, belief, tracker.spread)
            player.cell = _update(field, view, index, belief)


@rule
def _predict(field: Field, belief: Array, spread: Array) -> None:
    """Spread a belief over one move of the opponent, with each of its actions as likely as another."""
    copy_into(spread, belief)
    belief[:] = 0
    for cell in range(len(belief)):
        if spread[cell] > 0:
            share = spread[cell] / (COUNT[field.cells[cell].exits] + 1)
            for action in range(STOP + 1):
                ahead = field.cells[cell].next[action]
                # A blocked action leads back to this cell, but is not one that it can take.
                belief[ahead] += share if ahead != cell or action == STOP else 0


@rule
def _update(field: Field, view: Match, index: int, belief: Array) -> int:
    """Rule out the cells that the view contradicts, and return the likeliest."""
    player = view.players[index]
    viewer = view.status.mover
    side = 1 - index % 2 if player.invading else index % 2  # the half that it is on
    total = 0.0
    likeliest = field.starts[index]
    for cell in range(len(belief)):
        fits = (
            field.cells[cell].side == side
            and not in_sight(field, view, viewer % 2, cell)
            and abs(manhattan(field, view.players[viewer].cell, cell) - player.noisy_distance) <= field.rules.noise
        )
        belief[cell] = max(belief[cell], MIN_BELIEF) if fits else 0
        total += belief[cell]
        if belief[cell] > belief[likeliest]:
            likeliest = cell
    for cell in range(len(belief)):
        belief[cell] /= total
    return likeliest
