"""A Pac-Man maze as it is drawn: tiles and marks."""

import hashlib

import msgspec
import numpy as np

from sim.jit import Array, rule

TILE = 16  # pixels; a sprite is two tiles wide
STEP = 8  # pixels a tick
MAX_SIDE = 250  # tiles
WALL, GATE, DOT, FLOOR = "#-. "
DOT_POINTS, PELLET_POINTS = 10, 50

Point = tuple[int, int]  # (x, y) of a sprite's top-left pixel


class Layout(msgspec.Struct, frozen=True, omit_defaults=True):
    """One Pac-Man maze as it is drawn: its tiles, and the marks on them.

    Files and the generator give layouts. To be played on, each is compiled into one board of a `Maze`.
    """

    rows: tuple[str, ...]  # of WALL, GATE, DOT and FLOOR, all equally long
    start: Point
    pellets: tuple[Point, ...]
    ghost_marks: tuple[Point, ...] = ()  # where ghosts live if there is no cage
    from_cells: bool = False  # a .lay file, whose dots lie twice as far apart

    @property
    def width(self) -> int:
        """The number of columns of tiles."""
        return len(self.rows[0])

    @property
    def height(self) -> int:
        """The number of rows of tiles."""
        return len(self.rows)

    @property
    def ceiling(self) -> int:
        """The points for all its dots and pellets."""
        return DOT_POINTS * sum(row.count(DOT) for row in self.rows) + PELLET_POINTS * len(self.pellets)

    @property
    def digest(self) -> str:
        """A short hash that identifies it."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]

    def tiles(self, kinds: str) -> Array:
        """Which tiles are one of `kinds`, as bool[row, column]."""
        codes = np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(self.height, self.width)
        return np.isin(codes, list(kinds.encode()))


@rule
def tile_of(pixel: int) -> int:
    """The column of an x, or the row of a y."""
    return (pixel & 0x7FFF) // TILE  # known not to be negative, it is divided by one shift
