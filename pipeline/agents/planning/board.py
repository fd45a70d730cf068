"""A board in plain Python values, and walks over it that eat as Pac-Man does."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from sim.actions import DOWN, RIGHT
from sim.jit import Array
from sim.mazes.tables import NOTHING, Maze

ByPosition = tuple[tuple[int, ...], ...]


class Board(NamedTuple):
    """Its positions are numbered from 0."""

    start: int
    exits: tuple[int, ...]  # masks
    ahead: ByPosition  # the position a step away in each direction
    eats: ByPosition  # the food that is sure to be eaten there
    touches: ByPosition  # the dots that go with any dot of those
    pellets: int  # the foods up to this one are pellets

    @property
    def has_rooms(self) -> bool:
        """Whether it is anywhere wider than Pac-Man, so that four steps lead him round a square."""
        squares = ((here, way[DOWN], way[RIGHT], self.ahead[way[DOWN]][RIGHT]) for here, way in enumerate(self.ahead))
        return any(len(set(square)) == 4 and self.ahead[square[2]][DOWN] == square[3] for square in squares)


def board_of(maze: Maze, index: int) -> Board:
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
    return tuple(tuple(food for food in row if food != NOTHING) for row in table.tolist())


class Walk:
    """A route in the making."""

    def __init__(self, board: Board, directions: Iterable[int] = ()) -> None:
        self.board, self.position = board, board.start
        self.left = {food for foods in board.eats for food in foods}
        self.directions: list[int] = []
        self.meals: list[int] = []
        self.follow(directions)

    def follow(self, directions: Iterable[int]) -> None:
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
        """Breadth first. It is at least a step long, since nothing is eaten by standing on the start."""
        queue, arrivals = [self.position], dict[int, tuple[int, int]]()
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
