"""The read-only view of a game that a user's agent gets. docs/extending.md describes it."""

import random
from functools import cached_property
from typing import NamedTuple

from sim.actions import MOVE_NAMES, STILL
from sim.jit import Array
from sim.mazes.distances import FAR, food_distances, food_positions, position_distances
from sim.mazes.layout import Point
from sim.pacman.rules import lives_left
from sim.pacman.state import Game, Mode
from sim.pacman.world import World

_MODES = tuple(mode.name.lower() for mode in Mode)
# The names of the moves in each bit mask of directions.
_EXITS = tuple(tuple(move for way, move in enumerate(MOVE_NAMES) if exits >> way & 1) for exits in range(16))


class Ghost(NamedTuple):
    """A ghost, as an agent sees it."""

    position: Point  # its door, while it is not in the maze
    mode: str
    heading: str


class MazeView:
    """The tables of a maze in the forms that Python reads fastest. Distances are built when first asked for."""

    def __init__(self, world: World) -> None:
        self.world = world
        spots = world.maze.spots
        self.points: list[Point] = spots[["x", "y"]].tolist()
        self.exits = spots["exits"].tolist()
        self.next = spots["next"].tolist()
        self.local = spots["local"].tolist()
        self.numbers = [
            {self.points[at]: at for at in range(board.first, board.first + board.positions)}
            for board in world.maze.boards
        ]
        self.foods = food_positions(world.maze)

    @cached_property
    def distances(self) -> memoryview:
        """The ticks from each position to each other of its maze, as [position, local position]."""
        return memoryview(position_distances(self.world.maze))  # type: ignore[arg-type]

    @cached_property
    def food_distances(self) -> Array:
        """The ticks from each position to each dot and pellet of its maze, as [position, food]."""
        return food_distances(self.world.maze)


class GameView:
    """The game as an agent's `choose` gets it. A position is (x, y) in pixels."""

    __slots__ = ("_game", "_maze", "_pacman", "_random", "_status")

    def __init__(self, maze: MazeView, game: Game, stream: random.Random) -> None:
        self._maze = maze
        self._game = game
        self._random = stream
        self._status = game.status
        self._pacman = game.pacman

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
        return int(lives_left(self._maze.world, self._game))

    @property
    def blue_ticks(self) -> int:
        """The ticks of blue time left."""
        return max(int(self._status["blue_ends"]) - self.tick, 0)

    @property
    def pacman(self) -> Point:
        """Pac-Man's position."""
        return self._maze.points[self._pacman["position"]]

    @property
    def heading(self) -> str | None:
        """The direction of Pac-Man's last step, or None."""
        heading = self._pacman["heading"]
        return None if heading == STILL else MOVE_NAMES[heading]

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """Pac-Man's moves that are not blocked."""
        return _EXITS[self._maze.exits[self._pacman["position"]]]

    @property
    def ghosts(self) -> tuple[Ghost, ...]:
        """Each ghost's position, mode and heading."""
        columns = (self._game.ghosts[name].tolist() for name in ("position", "mode", "heading"))
        return tuple(Ghost(self._maze.points[at], _MODES[mode], MOVE_NAMES[way]) for at, mode, way in zip(*columns))

    @property
    def dots(self) -> tuple[Point, ...]:
        """The positions of the dots that are left."""
        return self._food(slice(self._pellet_count() + 1, None))

    @property
    def pellets(self) -> tuple[Point, ...]:
        """The positions of the pellets that are left."""
        return self._food(slice(self._pellet_count() + 1))

    def moves_at(self, position: Point) -> tuple[str, ...]:
        """The moves that are not blocked at a position."""
        return _EXITS[self._maze.exits[self._number(position)]]

    def after(self, position: Point, move: str) -> Point:
        """Where a move from a position leads."""
        if move not in MOVE_NAMES:
            raise ValueError(f"{move!r} is not one of {MOVE_NAMES}")
        return self._maze.points[self._maze.next[self._number(position)][MOVE_NAMES.index(move)]]

    def distance(self, one: Point, other: Point) -> int:
        """The maze distance between two positions, in ticks."""
        return self._maze.distances[self._number(one), self._maze.local[self._number(other)]]

    def food_distance(self, position: Point) -> int:
        """The maze distance to the nearest dot or pellet, in ticks."""
        return int(self._maze.food_distances[self._number(position)].min(initial=FAR, where=self._game.food.view(bool)))

    def _pellet_count(self) -> int:
        return int(self._maze.world.maze.boards["pellets"][self._status["board"]])

    def _food(self, part: slice) -> tuple[Point, ...]:
        left = self._maze.foods[self._status["board"], part][self._game.food[part].view(bool)]
        return tuple(map(self._maze.points.__getitem__, left.tolist()))

    def _number(self, position: Point) -> int:
        try:
            return self._maze.numbers[self._status["board"]][position]
        except KeyError:
            raise ValueError(f"{position!r} is not a position in the maze") from None
