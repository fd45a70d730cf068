"""Ghosts that take shortest paths: to Pac-Man, away from him when blue, and home when dead."""

from typing import NamedTuple

from sim.directions import MEMBERS
from sim.jit import Array
from sim.mazes.distances import nearest_ways, position_distances
from sim.mazes.tables import Maze
from sim.pacman.state import Game, Mode
from sim.pacman.world import Brain, Ghosts, World
from sim.parts import implements

VERSION = 1


@implements(Brain)
class ShortestPaths(NamedTuple):
    """Ghosts that each steer by a table of maze distances, with no regard for the others."""

    distances: Array  # int16[position, other.local]; A* finds the same lengths, but this is a look-up

    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        ghost = game.ghosts[index]
        spots = world.maze.spots
        goal = world.maze.homes[game.status.board, index].door if ghost.mode == Mode.DEAD else game.pacman.position
        sign = -1 if ghost.mode == Mode.BLUE else 1
        return MEMBERS[nearest_ways(self.distances, spots[ghost.position], ways, spots[goal].local, sign), 0]

    def describe_paths(self) -> str:
        return "each hunting ghost's path"


def build(options: Ghosts, maze: Maze) -> ShortestPaths:
    """The brain, with this maze's table of distances."""
    return ShortestPaths(position_distances(maze))
