"""No ghosts at all."""

from sim.mazes.tables import Maze
from sim.pacman.ghosts.aipac import AipacGhosts
from sim.pacman.world import Ghosts

VERSION = 1


def build(options: Ghosts, maze: Maze) -> AipacGhosts:
    """A brain that is never asked. With that of the usual ghosts, both share their compiled code."""
    return AipacGhosts()
