"""Ghosts that plan together: nearest first, each one's path to Pac-Man is a wall to those after it."""

from typing import NamedTuple

from sim.jit import rule
from sim.mazes.distances import FAR
from sim.mazes.pathfinding import Pathfinder, claim_path, drop_claims, find_path, new_pathfinder
from sim.mazes.tables import Maze
from sim.pacman.ghosts import astar
from sim.pacman.rules import ghost_ways
from sim.pacman.state import Game, Mode
from sim.pacman.world import World

NO_PATH = -1


class Planner(NamedTuple):
    model: astar.ShortestPaths  # for blue and dead ghosts, and for a search to simulate
    finder: Pathfinder

    def steer(self, world: World, game: Game, index: int, ways: int) -> int:
        if game.ghosts[index].mode == Mode.HUNTING:
            claim_paths_before(self, world, game, index)
            direction = _plan(self, world, game, index)
            if direction != NO_PATH:
                return direction
        return self.model.steer(world, game, index, ways)


@rule
def claim_paths_before(planner: Planner, world: World, game: Game, index: int) -> None:
    """Plan for each hunting ghost that is nearer to Pac-Man than this one."""
    drop_claims(planner.finder)
    planned = 0
    while True:
        nearest, least = index, FAR + 1
        for other in range(len(game.ghosts)):
            ghost = game.ghosts[other]
            distance = planner.model.distances[game.pacman.position, world.maze.spots[ghost.position].local]
            if ghost.mode == Mode.HUNTING and not planned >> other & 1 and distance < least:
                nearest, least = other, distance
        if nearest == index:
            return
        _plan(planner, world, game, nearest)
        planned |= 1 << nearest


@rule
def _plan(planner: Planner, world: World, game: Game, index: int) -> int:
    start, goal, maze = game.ghosts[index].position, game.pacman.position, world.maze
    ways = ghost_ways(world, game.ghosts[index])
    if start == goal or not find_path(planner.finder, maze, start, ways, goal, len(maze.spots)):
        return NO_PATH
    return claim_path(planner.finder, maze, start, goal)


def build(maze: Maze) -> Planner:
    return Planner(astar.build(maze), new_pathfinder(maze))
