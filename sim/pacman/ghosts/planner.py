"""Ghosts that plan together: nearest first, each one's path to Pac-Man is a wall to those after it."""

from typing import NamedTuple

from sim.jit import rule
from sim.mazes.distances import FAR
from sim.mazes.pathfinding import Pathfinder, claim_path, drop_claims, find_path, new_pathfinder
from sim.mazes.tables import Maze
from sim.pacman.ghosts import astar
from sim.pacman.rules import ghost_ways
from sim.pacman.state import Game, Mode
from sim.pacman.world import Brain, Ghosts, World
from sim.parts import implements

VERSION = 1
NO_PATH = -1


@implements(Brain)
class Planner(NamedTuple):
    """Ghosts that hunt by A*, each avoiding the paths of those that are nearer to Pac-Man."""

    model: astar.ShortestPaths  # for blue and dead ghosts, and for a search to simulate
    finder: Pathfinder

    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        if game.ghosts[index].mode == Mode.HUNTING:
            drop_claims(self.finder)
            self.claim_paths(world, game, index, self.finder)
            direction = _plan(self.finder, world, game, index)
            if direction != NO_PATH:
                return direction
        return self.model.choose_way(world, game, index, ways)

    def claim_paths(self, world: World, game: Game, index: int, finder: Pathfinder) -> None:
        """Plan for each hunting ghost that is nearer to Pac-Man than this one."""
        planned = 0  # a mask of ghosts
        while True:
            nearest = index
            least = FAR + 1
            for other in range(len(game.ghosts)):
                ghost = game.ghosts[other]
                distance = self.model.distances[game.pacman.position, world.maze.spots[ghost.position].local]
                if ghost.mode == Mode.HUNTING and not planned & (1 << other) and distance < least:
                    nearest = other
                    least = distance
            if nearest == index:
                return
            _plan(finder, world, game, nearest)
            planned |= 1 << nearest

    def describe_paths(self) -> str:
        return self.model.describe_paths()


@rule
def _plan(finder: Pathfinder, world: World, game: Game, index: int) -> int:
    """Find and claim a ghost's path to Pac-Man, and return its first direction or NO_PATH."""
    start = game.ghosts[index].position
    goal = game.pacman.position
    maze = world.maze
    ways = ghost_ways(world, game.ghosts[index])
    if start == goal or not find_path(finder, maze, start, ways, goal, len(maze.spots)):
        return NO_PATH
    return claim_path(finder, maze, start, goal)


def build(options: Ghosts, maze: Maze) -> Planner:
    """The brain, with a pathfinder for this maze."""
    return Planner(astar.build(options, maze), new_pathfinder(maze))
