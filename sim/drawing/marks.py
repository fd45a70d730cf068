"""Marks that are drawn over a game, by which a part explains itself to the viewer. Lengths are in tiles."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from sim.drawing.colours import GREEN, Colour
from sim.jit import Array
from sim.mazes.layout import TILE
from sim.pacman.state import Game
from sim.pacman.world import World

BESIDE = np.array([(0, -2.6), (0, 1.6), (-3.4, -1.5), (3.4, -1.5)])  # a label's offset from Pac-Man, by direction


class Mark(NamedTuple):
    """Something drawn over a scene, to explain it."""

    kind: Literal["squares", "line", "box", "text"]
    points: Array | Sequence[Array | Sequence[float]]  # centres; a line's corners; a box's two corners; a text's centre
    colour: Colour
    size: float = 0.5  # of a square
    text: str = ""


class Explanation(NamedTuple):
    """Marks, and a line of text that says what they show."""

    marks: list[Mark]
    caption: str


def centres(world: World, positions: Array | int) -> Array:
    """The x and y of the middle of a sprite at each position."""
    spots = world.maze.spots[positions]
    return np.stack([spots["x"], spots["y"]], axis=-1) / TILE + 1


def window_frame(world: World, game: Game, radius: int) -> Mark:
    """A box round the tiles that lie within `radius` of Pac-Man."""
    spot = world.maze.spots[game.pacman.position]
    corner = np.array([spot.column, spot.row], int) - radius
    return Mark("box", [corner, corner + 2 * radius + 2], GREEN)


def crosshairs(world: World, game: Game) -> list[Mark]:
    """Two lines through Pac-Man that span the board."""
    board = world.maze.boards[game.status.board]
    x, y = centres(world, game.pacman.position)
    return [Mark("line", [(0, y), (board.width, y)], GREEN), Mark("line", [(x, 0), (x, board.height)], GREEN)]
