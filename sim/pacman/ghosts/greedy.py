"""Ghosts that close the larger gap to Pac-Man, with no thought for walls. They flee and go home by the map."""

from typing import NamedTuple

from sim.actions import DOWN, LEFT, RIGHT, UP
from sim.directions import draw_direction, has, onward
from sim.mazes.tables import Maze
from sim.pacman.ghosts import astar
from sim.pacman.state import Game, Mode
from sim.pacman.world import Brain, Ghosts, World
from sim.parts import implements

VERSION = 1


@implements(Brain)
class GreedyGhosts(NamedTuple):
    """Ghosts that hunt along their larger gap to Pac-Man, and never turn back while they do."""

    paths: astar.ShortestPaths

    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        ghost = game.ghosts[index]
        pacman = world.maze.spots[game.pacman.position]
        if ghost.mode != Mode.HUNTING:
            return self.paths.choose_way(world, game, index, ways)
        dx, dy = pacman.x - ghost.x, pacman.y - ghost.y
        horizontal = RIGHT if dx > 0 else LEFT
        vertical = DOWN if dy > 0 else UP
        ways = onward(ways, ghost.heading)  # or one behind a wall would pace there for ever
        can_close_x = dx != 0 and has(ways, horizontal)
        can_close_y = dy != 0 and has(ways, vertical)
        if can_close_x and (abs(dx) > abs(dy) or not can_close_y):
            return horizontal
        return vertical if can_close_y else draw_direction(game.status, ways)


def build(options: Ghosts, maze: Maze) -> GreedyGhosts:
    """The brain, with shortest paths for blue and dead ghosts."""
    return GreedyGhosts(astar.build(options, maze))
