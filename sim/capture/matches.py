"""The match loop, and what it asks of a team.

Each team is compiled once and called by its address, so a round robin does not compile every pairing.
"""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np

from sim.actions import ACTION_LETTERS, STOP
from sim.capture.field import Field
from sim.capture.rules import advance, legal_actions, start, winner
from sim.capture.sight import guess_opponents, look, new_tracker
from sim.capture.state import Match, new_match
from sim.chance import PlayerSeeds, player_seeds
from sim.directions import has
from sim.jit import Array, allocating_kernel, kernel, rule
from sim.jit.box import Hook, boxed, call_hook, hook

ASK = -1  # in place of a seed
_LETTERS = bytes.maketrans(bytes(range(STOP + 1)), ACTION_LETTERS.encode())


class Team(Protocol):
    """What plays both members of one side. It is given views of the match, and never the match itself."""

    def reset(self, field: Field, side: int, seeds: PlayerSeeds) -> None:
        """Get ready to play a side in a match."""

    @abstractmethod
    def choose(self, field: Field, view: Match) -> int:
        """A legal action for the view's mover."""


class Result(NamedTuple):
    """How a match went: the winner (RED, BLUE or TIE), the score, and a letter for each move."""

    winner: int
    score: int  # red's
    actions: str


class CompiledTeam:
    """A compiled team, ready to be asked about one match object."""

    def __init__(self, team: Any, field: Field, match: Match) -> None:
        self._parts = (team, field, match, new_match(field), new_tracker(field))
        self._box = boxed(self._parts)
        self.hook: Hook = hook(_consult, self._box)

    def reset(self, seed: int, side: int) -> None:
        """Get ready to play a side in the match with this seed."""
        _consult_by_hook(self.hook, side_seed(seed, side))

    def choose(self) -> int:
        """The team's action for the mover of the match."""
        return _consult_by_hook(self.hook, ASK)


@rule
def side_seed(seed: int, side: int) -> int:
    """The number that a side's own seeds are made from. It is even for red and odd for blue."""
    return 2 * seed + side


@allocating_kernel
def _consult(box: Any, seed: int) -> int:
    """Reset the team with a side's seed, or with ASK have it choose an action from the mover's view."""
    team, field, match, view, tracker = box.contents
    if seed != ASK:
        team.reset(field, seed % 2, player_seeds(seed))
        return STOP
    look(field, match, match.status.mover, view)
    if field.rules.hides:
        guess_opponents(tracker, field, view)
    return np.int64(team.choose(field, view))  # type: ignore[return-value]


@kernel
def _consult_by_hook(team: Hook, seed: int) -> int:
    return call_hook(team, seed)


def to_text(actions: Array | list[int]) -> str:
    """Actions as a string with a letter for each."""
    return bytes(actions).translate(_LETTERS).decode()


def play_match(red: CompiledTeam, blue: CompiledTeam, field: Field, match: Match, seed: int) -> Result:
    """Play one match to its end. `match` must be the one that both teams were compiled with."""
    actions = np.empty(field.rules.max_moves, np.uint8)
    won, score, moves = _play((red.hook, blue.hook), field, match, seed, actions)
    return Result(won, score, to_text(actions[:moves]))


@kernel
def _play(teams: tuple[Hook, Hook], field: Field, match: Match, seed: int, actions: Array) -> tuple[int, int, int]:
    start(field, match, seed)
    for side in range(2):
        call_hook(teams[side], side_seed(seed, side))
    while not match.status.over:
        action = call_hook(teams[match.status.mover % 2], ASK)
        if not has(legal_actions(field, match, match.status.mover), action):
            raise RuntimeError("a built-in team chose an illegal action")
        actions[match.status.moves] = action
        advance(field, match, action)
    return winner(field, match), match.status.score, match.status.moves
