"""No ghosts at all."""

from sim.mazes.tables import Maze
from sim.pacman.ghosts.aipac import AipacGhosts
from sim.pacman.world import Ghosts

VERSION = 1


def build(options: Ghosts, maze: Maze) -> AipacGhosts:
    """A brain that is never asked. It is that of the usual ghosts, so that both share their compiled code."""
    return AipacGhosts()
