"""The read-only view of a match that a user's team gets. docs/extending.md describes it."""

import random
from itertools import compress
from typing import NamedTuple

from sim.actions import ACTION_NAMES

Point = tuple[int, int]  # (x, y), with y from the bottom

# As in `sim.capture.field`, which would load Numba into the team's process. Player p is on side p % 2.
RED, BLUE = 0, 1


class Player(NamedTuple):
    """One of the four players, as a team sees it."""

    position: Point | None  # None while it is unseen
    heading: str
    is_pacman: bool
    scared: int
    carrying: int
    noisy_distance: int | None


class MapTables(NamedTuple):
    """What is fixed in a match, as plain data."""

    width: int
    height: int
    points: list[Point]  # by cell; red's come first
    reds: int  # how many cells are red's
    next: list[list[int]]  # [cell][action]
    distances: bytes  # int16[cell, cell]
    max_moves: int


class Observation(NamedTuple):
    """What the mover may know, as plain data."""

    mover: int
    score: int  # red's
    moves: int
    players: list[tuple[int | None, int, bool, int, int, int | None]]  # as in `Player`, with numbers for names
    dots: bytes
    capsules: bytes


class MatchView:
    """The match as a team's `choose` gets it. A position is a cell (x, y), with y counted from the bottom."""

    __slots__ = ("_cells", "_distances", "_observation", "_random", "_side", "_tables")
    _observation: Observation

    def __init__(self, tables: MapTables, side: int, stream: random.Random) -> None:
        self._tables = tables
        self._side = side
        self._random = stream
        self._cells = {point: cell for cell, point in enumerate(tables.points)}
        self._distances = memoryview(tables.distances).cast("h", (len(tables.points),) * 2)

    @property
    def random(self) -> random.Random:
        """A generator for the team's own use, seeded for this match."""
        return self._random

    @property
    def size(self) -> tuple[int, int]:
        """The map's width and height."""
        return self._tables.width, self._tables.height

    @property
    def side(self) -> str:
        """The team's colour, "red" or "blue"."""
        return "red" if self._side == RED else "blue"

    @property
    def member(self) -> int:
        """Which of the team's two members is to move, 0 or 1."""
        return self._observation.mover // 2

    @property
    def score(self) -> int:
        """The team's lead."""
        reds_lead = self._observation.score
        return reds_lead if self._side == RED else -reds_lead

    @property
    def moves_left(self) -> int:
        """The moves left to all four players together."""
        return self._tables.max_moves - self._observation.moves

    @property
    def me(self) -> Player:
        """The member that is to move."""
        return self._player(self._observation.mover)

    @property
    def teammate(self) -> Player:
        """The team's other member."""
        return self._player((self._observation.mover + 2) % 4)

    @property
    def opponents(self) -> tuple[Player, Player]:
        """The other team's members."""
        first = 1 - self._side
        return self._player(first), self._player(first + 2)

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The moves open to the member that is to move, "stop" among them."""
        return self.moves_at(self.me.position)  # type: ignore[arg-type]

    @property
    def dots(self) -> tuple[Point, ...]:
        """The cells of the dots to eat."""
        return self._items(self._observation.dots, 1 - self._side)

    @property
    def capsules(self) -> tuple[Point, ...]:
        """The cells of the capsules to eat."""
        return self._items(self._observation.capsules, 1 - self._side)

    @property
    def own_dots(self) -> tuple[Point, ...]:
        """The cells of the dots to defend."""
        return self._items(self._observation.dots, self._side)

    @property
    def own_capsules(self) -> tuple[Point, ...]:
        """The cells of the capsules to defend."""
        return self._items(self._observation.capsules, self._side)

    def is_wall(self, position: Point) -> bool:
        """Whether a position is a wall, or off the map."""
        return position not in self._cells

    def is_home(self, position: Point) -> bool:
        """Whether a position is in the team's own half."""
        half = RED if self._cell(position) < self._tables.reds else BLUE
        return half == self._side

    def moves_at(self, position: Point) -> tuple[str, ...]:
        """The moves that are open at a position, "stop" among them."""
        cell = self._cell(position)
        return (*(move for move, ahead in zip(ACTION_NAMES, self._tables.next[cell]) if ahead != cell), "stop")

    def after(self, position: Point, move: str) -> Point:
        """Where a move from a position leads."""
        if move not in ACTION_NAMES:
            raise ValueError(f"{move!r} is not one of {ACTION_NAMES}")
        return self._tables.points[self._tables.next[self._cell(position)][ACTION_NAMES.index(move)]]

    def distance(self, one: Point, other: Point) -> int:
        """The maze distance between two positions, in moves."""
        return self._distances[self._cell(one), self._cell(other)]

    def _cell(self, position: Point) -> int:
        try:
            return self._cells[position]
        except KeyError:
            raise ValueError(f"{position!r} is not a floor cell") from None

    def _player(self, index: int) -> Player:
        cell, heading, *rest = self._observation.players[index]
        position = None if cell is None else self._tables.points[cell]
        return Player(position, ACTION_NAMES[heading], *rest)  # type: ignore[arg-type]

    def _items(self, items: bytes, side: int) -> tuple[Point, ...]:
        half = slice(self._tables.reds) if side == RED else slice(self._tables.reds, None)
        return tuple(compress(self._tables.points[half], items[half]))
