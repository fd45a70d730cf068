"""Directions, and sets of them as bit masks."""

import numpy as np

from sim.actions import DOWN, LEFT, RIGHT, STILL, UP
from sim.chance import below
from sim.jit import Record, rule

OFFSETS = ((0, -1), (0, 1), (-1, 0), (1, 0))  # (x, y), with y growing downwards
OPPOSITE = np.array([DOWN, UP, RIGHT, LEFT, STILL])

VERTICAL = 1 << UP | 1 << DOWN
HORIZONTAL = 1 << LEFT | 1 << RIGHT
ANY = VERTICAL | HORIZONTAL

# By heading: the mask of all but the way back, and that of the turns.
NOT_BACK = ANY & ~(1 << OPPOSITE)
ACROSS = np.array([HORIZONTAL, HORIZONTAL, VERTICAL, VERTICAL, ANY])

# By mask: how many directions it holds, and the four directions with those first.
COUNT = np.array([moves.bit_count() for moves in range(ANY + 1)])
MEMBERS = np.array([sorted(range(4), key=lambda direction: not moves & (1 << direction)) for moves in range(ANY + 1)])


@rule
def has(moves: int, direction: int) -> bool:
    """Whether a mask holds a direction."""
    return moves >> direction & 1 == 1


@rule
def onward(exits: int, heading: int) -> int:
    """The exits without the way back, unless that is the only one."""
    ahead = exits & NOT_BACK[heading]
    return ahead if ahead else exits


@rule
def must_decide(exits: int, heading: int) -> bool:
    """Whether a turn is possible or the way is blocked."""
    return exits & ACROSS[heading] != 0 or not has(exits, heading)


@rule
def draw_direction(stream: Record, moves: int) -> int:
    """Draw one of the directions in a mask, each as likely as another."""
    return MEMBERS[moves, below(stream, COUNT[moves])]
