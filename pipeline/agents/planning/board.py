"""A board in plain Python values, and walks over it that eat as Pac-Man does."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from sim.actions import DOWN, RIGHT
from sim.jit import Array
from sim.mazes.tables import NOTHING, Maze

ByPosition = tuple[tuple[int, ...], ...]


class Board(NamedTuple):
    """One board of a maze, as hashable tables. Its positions are numbered from 0."""

    start: int
    exits: tuple[int, ...]  # masks
    ahead: ByPosition  # the position a step away in each direction
    eats: ByPosition  # the food that is sure to be eaten there
    touches: ByPosition  # the dots that go with any dot of those
    pellets: int  # the foods up to this one are pellets

    @property
    def has_rooms(self) -> bool:
        """Whether it is anywhere wider than Pac-Man, so that four steps lead him round a square."""
        for here, ahead in enumerate(self.ahead):
            below, right = ahead[DOWN], ahead[RIGHT]
            diagonal = self.ahead[below][RIGHT]
            if len({here, below, right, diagonal}) == 4 and self.ahead[right][DOWN] == diagonal:
                return True
        return False


def board_of(maze: Maze, index: int) -> Board:
    """The maze's board of that number, in plain Python values."""
    board = maze.boards[index]
    spots = maze.spots[board.first : board.first + board.positions]
    return Board(
        start=int(board.start - board.first),
        exits=tuple(spots["exits"].tolist()),
        ahead=tuple(map(tuple, (spots["next"] - board.first).tolist())),
        eats=_foods(np.column_stack([spots["pellet"], spots["block"]])),
        touches=_foods(spots["covered"]),
        pellets=int(board.pellets),
    )


def _foods(table: Array) -> ByPosition:
    """Each position's foods, without the padding."""
    return tuple(tuple(food for food in row if food != NOTHING) for row in table.tolist())


class Walk:
    """A route in the making."""

    def __init__(self, board: Board, directions: Iterable[int] = ()) -> None:
        self.board = board
        self.position = board.start
        self.left = {food for foods in board.eats for food in foods}
        self.directions: list[int] = []
        self.meals: list[int] = []  # the foods eaten, in order
        self.follow(directions)

    def follow(self, directions: Iterable[int]) -> None:
        """Take these steps, and eat what lies on the way."""
        for direction in directions:
            self.directions.append(direction)
            self.position = self.board.ahead[self.position][direction]
            eaten = self.left.intersection(self.board.eats[self.position])
            if max(eaten, default=NOTHING) > self.board.pellets:
                eaten |= self.left.intersection(self.board.touches[self.position])
            self.left -= eaten
            self.meals += sorted(eaten)

    def finish(self, order: Iterable[int] = ()) -> list[int]:
        """All the directions, after eating what is left: in this order, and then the nearest first."""
        for food in order:
            if food in self.left:
                self.follow(self._way_to({food}))
        while self.left:
            self.follow(self._way_to(self.left))
        return self.directions

    def _way_to(self, wanted: Container[int]) -> list[int]:
        """The shortest way to any wanted food, by breadth-first search.

        It is at least a step long, since nothing is eaten by standing on the start.
        """
        queue = [self.position]
        arrivals: dict[int, tuple[int, int]] = {}  # by position: the one before it, and the direction from there
        for here in queue:
            for direction, there in enumerate(self.board.ahead[here]):
                if there == here or there in arrivals:
                    continue
                arrivals[there] = here, direction
                queue.append(there)
                if any(food in wanted for food in self.board.eats[there]):
                    way = [direction]
                    while here != self.position:
                        here, step = arrivals[here]
                        way.append(step)
                    return way[::-1]
        raise AssertionError("a surveyed maze has no food out of reach")
