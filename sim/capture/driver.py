"""A match played from Python, a move at a time."""

from typing import Any

from sim.capture.field import Field
from sim.capture.rules import advance, legal_actions, start, winner
from sim.capture.sight import in_sight, look
from sim.capture.state import PLAYERS, new_match
from sim.jit import Array, allocating_kernel
from sim.jit.box import boxed, direct

Report = tuple[int, int, int, bool, int]  # the mover, its legal actions as a mask, red's score, over, the winner
_RESET, _LOOK, _PASS, _SEES = -1, -2, -3, -4  # commands, in place of an action


class MatchDriver:
    """Plays a match a move at a time. `match` is its true state, and `view` what `look` last showed of it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.match = new_match(field)
        self.view = new_match(field)
        self._box = boxed((field, self.match, self.view))
        self._play = direct(_play, self._box, 0, 0, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy it as its field and its bytes: a box cannot be copied, and a copied match would not be one buffer."""
        return type(self), (self.field,), (self.match.memory, self.view.memory)

    def __setstate__(self, memories: tuple[Array, Array]) -> None:
        self.match.memory[:], self.view.memory[:] = memories

    def reset(self, seed: int, first: int | None = None) -> Report:
        """Start a match. Without `first`, the seed's coin picks who begins."""
        return self._play(self._box, _RESET, seed, -1 if first is None else first)

    def step(self, action: int) -> Report:
        """Play a legal action for the mover."""
        return self._play(self._box, action, 0, 0)

    def pass_turn(self) -> Report:
        """Give the turn to the next player, without counting a move."""
        return self._play(self._box, _PASS, 0, 0)

    def sees(self, side: int) -> int:
        """The mask of the players that are in a side's sight."""
        return self._play(self._box, _SEES, 0, side)[1]

    def look(self, viewer: int) -> None:
        """Fill `view` for a player."""
        self._play(self._box, _LOOK, 0, viewer)


@allocating_kernel
def _play(box: Any, action: int, seed: int, player: int) -> Report:
    """Play an action, or carry out one of the commands `_RESET`, `_LOOK`, `_PASS` and `_SEES`."""
    field, match, view = box.contents
    if action == _RESET:
        start(field, match, seed)
        if player >= 0:
            match.status.mover = player
    elif action == _LOOK:
        look(field, match, player, view)
    elif action == _SEES:
        seen = 0
        for index in range(PLAYERS):
            if in_sight(field, match, player, match.players[index].cell):
                seen |= 1 << index
        return match.status.mover, seen, match.status.score, match.status.over, 0
    elif action == _PASS:
        match.status.mover = (match.status.mover + 1) % PLAYERS
    else:
        advance(field, match, action)
    status = match.status
    return status.mover, legal_actions(field, match, status.mover), status.score, status.over, winner(field, match)
