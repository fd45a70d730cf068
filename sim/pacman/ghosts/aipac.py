"""AIPac's ghosts: at each turning, a random direction that leans towards Pac-Man."""

from typing import NamedTuple

from sim.actions import DOWN, LEFT, RIGHT, UP
from sim.chance import below
from sim.directions import has
from sim.jit import Record, rule
from sim.mazes.layout import STEP
from sim.mazes.tables import Maze
from sim.pacman.cage import CRAWL
from sim.pacman.state import Game, Mode
from sim.pacman.world import Brain, Ghosts, World
from sim.parts import implements

VERSION = 1


@implements(Brain)
class AipacGhosts(NamedTuple):
    """Ghosts that aim at Pac-Man some of the time, and else go at random."""

    aim_tenths: int = 5  # how often ghost 0 aims; each later ghost aims a tenth more often

    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        ghost = game.ghosts[index]
        if ghost.mode == Mode.DEAD:
            return _drift_home(world, game, index, ways)
        aim = _aim(ghost, world.maze.spots[game.pacman.position])
        tenths = self.aim_tenths + index
        # With four ways open, the bonus is `tenths` tenths of all the weight.
        return _draw(game.status, ways, 10 - tenths, 1 << aim, 4 * tenths)

    def on_pellet(self, world: World, game: Game, index: int) -> None:
        """Have a dead ghost that has just turned into the gate decide afresh. It may walk on."""
        ghost = game.ghosts[index]
        if ghost.mode == Mode.ENTERING and ghost.y == world.maze.homes[game.status.board, index].door_y:
            ghost.heading = _drift_home(world, game, index, world.maze.spots[ghost.position].exits | 1 << DOWN)
            if ghost.heading == DOWN:
                ghost.y += STEP - CRAWL
            else:
                ghost.mode = Mode.DEAD
                ghost.passing = True


@rule
def _aim(ghost: Record, pacman: Record) -> int:
    """The direction along a ghost's larger gap to Pac-Man. As in the original, a blue ghost flees only sideways."""
    dx, dy = pacman.x - ghost.x, pacman.y - ghost.y
    if abs(dx) > abs(dy):
        return RIGHT if (dx > 0) != (ghost.mode == Mode.BLUE) else LEFT
    return UP if dy < 0 else DOWN


@rule
def _drift_home(world: World, game: Game, index: int, exits: int) -> int:
    """Draw a dead ghost's direction, favouring those towards the cage."""
    ghost = game.ghosts[index]
    home = world.maze.homes[game.status.board, index]
    vertical = DOWN if ghost.y < home.inside_y else UP
    horizontal = RIGHT if ghost.x <= home.door_x else LEFT
    return _draw(game.status, exits, 1, 1 << vertical | 1 << horizontal, 2)


@rule
def _draw(stream: Record, exits: int, weight: int, favoured: int, bonus: int) -> int:
    """Draw one of the exits. Each has `weight`, and a favoured one `bonus` more."""
    # Running totals of the weights. Flags are multiplied, since a branch on a random draw is often mispredicted.
    up = has(exits, UP) * (weight + bonus * has(favoured, UP))
    down = up + has(exits, DOWN) * (weight + bonus * has(favoured, DOWN))
    left = down + has(exits, LEFT) * (weight + bonus * has(favoured, LEFT))
    right = left + has(exits, RIGHT) * (weight + bonus * has(favoured, RIGHT))
    drawn = below(stream, right)
    return int(drawn >= up) + int(drawn >= down) + int(drawn >= left)


def build(options: Ghosts, maze: Maze) -> AipacGhosts:
    """The brain of AIPac's ghosts."""
    return AipacGhosts()
