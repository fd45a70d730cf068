"""What changes during a game. It all lies in one small buffer, so a copy is one memcpy."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sim.jit import Array, Record, array_in, fields, macro
from sim.mazes.tables import MAX_GHOSTS

NEVER = -1  # as a tick


class Mode(IntEnum):
    """What a ghost is doing. The order matters: from DEAD on it is in the maze, and from HUNTING on it can be met."""

    CAGED = 0
    LEAVING = 1
    ENTERING = 2
    DEAD = 3
    HUNTING = 4
    BLUE = 5


class End(IntEnum):
    """Why an episode ended, or PLAYING until it has."""

    PLAYING = 0
    STALL = 1
    SCORE_STALL = 2
    DEAD = 3
    CLEARED = 4
    TIME = 5


MODE_NAMES = tuple(mode.name.lower() for mode in Mode)
END_NAMES = (None, *(end.name.lower() for end in End if end))
# By `End`. In Gymnasium's words, a limit truncates an episode, and dying or clearing the maze terminates it.
TRUNCATES = tuple(end in (End.STALL, End.SCORE_STALL, End.TIME) for end in End)
TERMINATES = tuple(end in (End.DEAD, End.CLEARED) for end in End)

PACMAN = fields(
    position="u4",
    heading="u1",  # his last step, or STILL
)
GHOST = fields(
    credit="f4",  # it steps when this reaches 1
    due="i4",  # on a schedule, the tick on which it enters the maze
    position="u4",  # its door, while it is not in the maze
    x="i2",  # pixels
    y="i2",
    heading="u1",
    mode="u1",
    reverses="?",  # it must turn round at its next step
    passing="?",  # a dead ghost that goes past its door this once
)
STATUS = fields(
    random="u8",
    tick="i4",  # ticks played
    score="i4",
    dot_score="i4",
    ghosts_eaten="i4",
    eaten="i4",  # dots and pellets, on this board
    last_move="i4",  # ticks
    last_points="i4",
    blue_ends="i4",
    next_release="i4",
    first_death="i4",
    ghost_points="i4",  # what the next blue ghost pays
    level_start="i4",  # tick
    blue_ticks="i4",  # on this level
    pack_ticks="i4",  # ticks with two or more hunting ghosts
    stacked_ticks="i4",  # those of them on which two overlapped
    board="u2",
    level="u1",  # from 0
    deaths="u1",
    ran_out="?",  # a level ended on its time limit
    end="u1",
)


class Game(NamedTuple):
    """The state of a Pac-Man episode."""

    status: Record
    pacman: Record
    ghosts: Array  # GHOST[ghost]
    food: Array  # uint8[food]: 1 until it is eaten
    memory: Array  # uint8: the buffer that holds all of the above
    meals: Array  # uint16: the first `status.eaten` are the food eaten, in order. A copy needs none of it.


_PACMAN_START = STATUS.itemsize  # in `Game.memory`
_GHOSTS_START = _PACMAN_START + PACMAN.itemsize
_GHOST_BYTES = GHOST.itemsize
_FOOD = np.dtype(np.uint8)


def new_game(ghosts: int, foods: int) -> Game:
    """A blank game, for `start` to fill."""
    words = -(-(_GHOSTS_START + ghosts * _GHOST_BYTES + foods) // 8)  # so that games in a row stay aligned
    return game_in(np.zeros(8 * words, np.uint8), ghosts, np.zeros(foods, np.uint16))


@macro
def game_in(memory: Array, ghosts: int, meals: Array) -> Game:
    """The game that lies in a buffer."""
    count = int(min(max(ghosts, 0), MAX_GHOSTS))  # knowing that, the compiler keeps each loop over them simple
    return Game(
        array_in(memory, 0, STATUS, 1)[0],
        array_in(memory, _PACMAN_START, PACMAN, 1)[0],
        array_in(memory, _GHOSTS_START, GHOST, count),
        array_in(memory, _GHOSTS_START + count * _GHOST_BYTES, _FOOD, len(meals)),
        memory,
        meals,
    )
