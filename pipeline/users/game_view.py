"""The read-only view of a game that a user's agent gets. docs/extending.md describes it."""

import random
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.actions import MOVE_NAMES
from sim.jit import Array, allocating_kernel
from sim.jit.box import boxed, direct
from sim.mazes.distances import breadth_first, food_distances, food_positions, nearest_food, position_distances
from sim.mazes.layout import TILE, Point
from sim.mazes.tables import Maze
from sim.pacman.driver import Driver
from sim.pacman.rules import lives_left
from sim.pacman.state import MODE_NAMES, PACMAN, STATUS

_HEADINGS = (*MOVE_NAMES, None)
# The names of the moves in each bit mask of directions.
_EXITS = tuple(tuple(move for way, move in enumerate(MOVE_NAMES) if exits >> way & 1) for exits in range(16))
_STREAM_BYTES = STATUS["random"].itemsize  # with which a game's memory begins


class Ghost(NamedTuple):
    """A ghost, as an agent sees it."""

    position: Point  # its door, while it is not in the maze
    mode: str
    heading: str


class Tables:
    """A driver's maze, and a copy of its game without the random stream, in the forms that Python reads fastest."""

    def __init__(self, driver: Driver, observes: bool) -> None:
        self.world = driver.world
        self.observed = (driver.inputs, driver.mask) if observes else None
        self.game = self.world.new_game()
        self._copy, self._original = (each.memory[_STREAM_BYTES:].data for each in (self.game, driver.game))
        # A memoryview gives Python's own numbers, several times as fast as a record does.
        status = self.game.memory[: STATUS.itemsize].view(STATUS)
        pacman = self.game.memory[STATUS.itemsize :][: PACMAN.itemsize].view(PACMAN)
        self.board, self.position, self.heading = status["board"].data, pacman["position"].data, pacman["heading"].data
        self.ghosts = [self.game.ghosts[name].data for name in ("position", "mode", "heading")]

        spots = self.world.maze.spots
        self.points: list[Point] = spots[["x", "y"]].tolist()
        self.exits = [_EXITS[exits] for exits in spots["exits"].tolist()]
        self.boards = [_Board(self.world.maze, board, self.points) for board in self.world.maze.boards]
        self.shown = self.boards[0]
        self.foods = food_positions(self.world.maze)
        self.ghost = cache(lambda at, mode, heading: Ghost(self.points[at], MODE_NAMES[mode], MOVE_NAMES[heading]))
        # Kernels must be loaded before a module of the user's can take the name of one of paclab's.
        breadth_first(np.zeros((1, 4), np.uint32), np.arange(1), np.arange(2))
        self.food_distance = direct(_food_distance, boxed((np.zeros((1, 1), np.int16), self.game.food)), 0)

    def show(self) -> None:
        """Bring the copy of the game up to date."""
        self._copy[:] = self._original
        self.shown = self.boards[self.board[0]]

    def add_distances(self) -> None:
        """Give the boards their distances, which are too large to work out for an agent that never asks."""
        table = position_distances(self.world.maze)
        for board in self.boards:
            board.rows.update((point, table[at].data) for point, at in board.numbers.items())

    @cached_property
    def food_box(self) -> Any:
        """What `food_distance` needs: the ticks from each position to each food, and which are left."""
        return boxed((food_distances(self.world.maze), self.game.food))


class _Board:
    """One board's tables, by point. They are plain dicts, which Python reads fastest."""

    def __init__(self, maze: Maze, board: Any, points: list[Point]) -> None:
        self.numbers = {points[at]: at for at in range(board.first, board.first + board.positions)}
        spots = maze.spots[board.first :][: board.positions]
        self.places = dict(zip(self.numbers, spots["local"].tolist()))  # in a row
        self.rows: dict[Point, Any] = {}  # the ticks from there to each other position
        self.next = {
            move: {point: points[at] for point, at in zip(self.numbers, ahead)}
            for move, ahead in zip(MOVE_NAMES, spots["next"].T.tolist())
        }

    def check(self, *positions: Point) -> None:
        """Refuse any of these that is not a position on this board."""
        for position in positions:
            if position not in self.numbers:
                raise ValueError(f"{position!r} is not a position in the maze") from None


@allocating_kernel
def _food_distance(box: Any, position: int) -> int:
    distances, food = box.contents
    return nearest_food(distances[position], food, 1, len(food) - 1)


class GameView:
    """The game as an agent's `choose` gets it. A position is (x, y) in pixels."""

    __slots__ = ("_game", "_random", "_status", "_tables")

    def __init__(self, tables: Tables, stream: random.Random) -> None:
        self._tables = tables
        self._game = tables.game
        self._status = tables.game.status
        self._random = stream

    @property
    def random(self) -> random.Random:
        """A generator for the agent's own use, seeded for this episode."""
        return self._random

    @property
    def tick(self) -> int:
        """The ticks played so far."""
        return int(self._status["tick"])

    @property
    def score(self) -> int:
        """The points so far."""
        return int(self._status["score"])

    @property
    def level(self) -> int:
        """The level, from 1."""
        return int(self._status["level"]) + 1

    @property
    def lives(self) -> int:
        """The lives left."""
        return int(lives_left(self._tables.world, self._game))

    @property
    def blue_ticks(self) -> int:
        """The ticks of blue time left."""
        return max(int(self._status["blue_ends"]) - self.tick, 0)

    @property
    def size(self) -> Point:
        """The maze's width and height in pixels."""
        board = self._tables.world.maze.boards[self._tables.board[0]]
        return int(board["width"]) * TILE, int(board["height"]) * TILE

    @property
    def pacman(self) -> Point:
        """Pac-Man's position."""
        return self._tables.points[self._tables.position[0]]

    @property
    def heading(self) -> str | None:
        """The direction of Pac-Man's last step, or None."""
        return _HEADINGS[self._tables.heading[0]]

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """Pac-Man's moves that are not blocked."""
        return self._tables.exits[self._tables.position[0]]

    @property
    def ghosts(self) -> tuple[Ghost, ...]:
        """Each ghost's position, mode and heading."""
        return tuple(map(self._tables.ghost, *self._tables.ghosts))

    @property
    def dots(self) -> tuple[Point, ...]:
        """The positions of the dots that are left."""
        return self._food(slice(self._pellet_count() + 1, None))

    @property
    def pellets(self) -> tuple[Point, ...]:
        """The positions of the pellets that are left."""
        return self._food(slice(self._pellet_count() + 1))

    @property
    def observation(self) -> Array:
        """What the run's environment would show now."""
        return self._observed()[0].copy()

    @property
    def action_mask(self) -> Array:
        """1 for each of up, down, left and right that competes now."""
        return self._observed()[1].copy()

    def moves_at(self, position: Point) -> tuple[str, ...]:
        """The moves that are not blocked at a position."""
        board = self._tables.shown
        board.check(position)
        return self._tables.exits[board.numbers[position]]

    def after(self, position: Point, move: str) -> Point:
        """Where a move from a position leads."""
        try:
            return self._tables.shown.next[move][position]
        except KeyError:
            self._tables.shown.check(position)
            raise ValueError(f"{move!r} is not one of {MOVE_NAMES}") from None

    def distance(self, one: Point, other: Point) -> int:
        """The maze distance between two positions, in ticks."""
        board = self._tables.shown
        try:
            return board.rows[one][board.places[other]]
        except KeyError:
            board.check(one, other)
        self._tables.add_distances()
        return self.distance(one, other)

    def food_distance(self, position: Point) -> int:
        """The maze distance to the nearest dot or pellet, in ticks."""
        tables = self._tables
        try:
            return tables.food_distance(tables.food_box, tables.shown.numbers[position])
        except KeyError:
            tables.shown.check(position)
            raise

    def _observed(self) -> tuple[Array, Array]:
        if not self._tables.observed:
            raise ValueError("paclab did not see that your agent reads this. Give its class `observes = True`")
        return self._tables.observed

    def _pellet_count(self) -> int:
        return int(self._tables.world.maze.boards["pellets"][self._tables.board[0]])

    def _food(self, part: slice) -> tuple[Point, ...]:
        left = self._tables.foods[self._tables.board[0], part][self._game.food[part].view(bool)]
        return tuple(map(self._tables.points.__getitem__, left.tolist()))
