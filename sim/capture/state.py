"""What changes during a match. It all lies in one small buffer, so a copy is one memcpy."""

from typing import NamedTuple

from sim.capture.field import Field
from sim.jit import Array, Record, fields, one_buffer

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


def new_match(field: Field) -> Match:
    """A blank match, for `start` or `look` to fill."""
    cells = len(field.cells)
    status, *rest = one_buffer((STATUS, 1), (PLAYER, PLAYERS), ("u1", cells), ("u1", cells))
    return Match(status[0], *rest)
