"""What changes during a match. It all lies in one small buffer, so a copy is one memcpy."""

from typing import NamedTuple

import numpy as np

from sim.capture.field import Field
from sim.jit import Array, Record, array_in, fields, macro

PLAYERS = 4

PLAYER = fields(
    cell="i4",
    heading="i4",  # its last action other than STOP; STOP at the start and after dying
    scared="i4",  # its own moves for which it stays so
    carrying="i4",
    deaths="i4",
    noisy_distance="i4",  # in a view: the noisy Manhattan distance from the viewer
    invading="?",  # it is a Pac-Man, on the other side
    seen="?",  # in a view: if not, `cell` is only the team's guess
)
STATUS = fields(
    random="u8",
    score="i4",  # red's points less blue's
    moves="i4",
    mover="i4",
    left="2i4",  # the dots on each side
    banked="2i4",  # those that each side has scored
    over="?",
)


class Match(NamedTuple):
    """The state of a match. A view is a copy of one, less what the viewer may not know."""

    status: Record
    players: Array  # PLAYER[player]
    dots: Array  # uint8[cell]
    capsules: Array  # uint8[cell]
    memory: Array  # uint8: the buffer that holds all of the above


_PLAYERS_START = STATUS.itemsize  # in `Match.memory`
_DOTS_START = _PLAYERS_START + PLAYERS * PLAYER.itemsize


def new_match(field: Field) -> Match:
    """A blank match, for `start` or `look` to fill."""
    words = -(-(_DOTS_START + 2 * len(field.cells)) // 8)  # so that matches in a row stay aligned
    return match_in(np.zeros(8 * words, np.uint8), len(field.cells))


@macro
def match_in(memory: Array, cells: int) -> Match:
    """The match that lies in a buffer."""
    return Match(
        array_in(memory, 0, STATUS, 1)[0],
        array_in(memory, _PLAYERS_START, PLAYER, PLAYERS),
        memory[_DOTS_START : _DOTS_START + cells],
        memory[_DOTS_START + cells : _DOTS_START + 2 * cells],
        memory,
    )
