"""The match loop. A team is a NamedTuple with the methods below.

Each team is compiled once and called by its address, so a round robin does not compile every pairing.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.box import Hook, boxed, call_hook, hook
from sim.capture.field import ACTION_LETTERS, STOP, Field
from sim.capture.rules import advance, legal_actions, start, winner
from sim.capture.sight import guess_opponents, look, new_tracker
from sim.capture.state import Match, new_match
from sim.directions import has
from sim.jit import Array, allocating_kernel, declare_method, kernel

ASK = -1  # in place of a seed
_SPELLING = bytes.maketrans(bytes(range(STOP + 1)), ACTION_LETTERS.encode())


@declare_method
def kick_off(self: Any, field: Field, seed: int) -> None:
    """Get ready for a match. The seed is even for red and odd for blue."""


@declare_method
def act(self: Any, field: Field, view: Match) -> int:
    """A legal action for the view's mover. Every team has this."""
    raise NotImplementedError


class Result(NamedTuple):
    winner: int
    score: int  # red's
    actions: str


class Bench:
    """A compiled team, ready to be asked about one match object."""

    def __init__(self, team: Any, field: Field, match: Match) -> None:
        self._parts = (team, field, match, new_match(field), new_tracker(field))
        self._box = boxed(self._parts)
        self.hook: Hook = hook(_consult, self._box)

    def kick_off(self, seed: int) -> None:
        _consult_by_hook(self.hook, seed)

    def act(self) -> int:
        return _consult_by_hook(self.hook, ASK)


@allocating_kernel
def _consult(box: Any, seed: int) -> int:
    team, field, match, view, tracker = box.contents
    if seed != ASK:
        team.kick_off(field, seed)
        return STOP
    look(field, match, match.status.mover, view)
    if field.rules.hides:
        guess_opponents(tracker, field, view)
    return np.int64(team.act(field, view))  # type: ignore[return-value]


@kernel
def _consult_by_hook(team: Hook, seed: int) -> int:
    return call_hook(team, seed)


def spelt(actions: Array | list[int]) -> str:
    return bytes(actions).translate(_SPELLING).decode()


def play_match(red: Bench, blue: Bench, field: Field, match: Match, seed: int) -> Result:
    actions = np.empty(field.rules.max_moves, np.uint8)
    won, score, moves = _play((red.hook, blue.hook), field, match, seed, actions)
    return Result(won, score, spelt(actions[:moves]))


@kernel
def _play(teams: tuple[Hook, Hook], field: Field, match: Match, seed: int, actions: Array) -> tuple[int, int, int]:
    start(field, match, seed)
    for side in range(2):
        call_hook(teams[side], 2 * seed + side)
    while not match.status.over:
        action = call_hook(teams[match.status.mover % 2], ASK)
        if not has(legal_actions(field, match, match.status.mover), action):
            raise RuntimeError("a built-in team chose an illegal action")
        actions[match.status.moves] = action
        advance(field, match, action)
    return winner(field, match), match.status.score, match.status.moves
