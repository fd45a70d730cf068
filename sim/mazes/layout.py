"""A Pac-Man maze as it is drawn: tiles and marks."""

import hashlib

import msgspec
import numpy as np

from sim.jit import Array

TILE = 16  # pixels; a sprite is two tiles wide
STEP = 8  # pixels a tick
MAX_SIDE = 250  # tiles
WALL, GATE, DOT, FLOOR = "#-. "
DOT_POINTS, PELLET_POINTS = 10, 50

Point = tuple[int, int]  # (x, y) of a sprite's top-left pixel


class Layout(msgspec.Struct, frozen=True, omit_defaults=True):
    rows: tuple[str, ...]  # of WALL, GATE, DOT and FLOOR, all equally long
    start: Point
    pellets: tuple[Point, ...]
    ghost_marks: tuple[Point, ...] = ()  # where ghosts live if there is no cage
    from_cells: bool = False  # a .lay file, whose dots lie twice as far apart

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def ceiling(self) -> int:
        return DOT_POINTS * sum(row.count(DOT) for row in self.rows) + PELLET_POINTS * len(self.pellets)

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]

    def tiles(self, kinds: str) -> Array:
        """bool[row, column]: the tiles that are one of `kinds`."""
        codes = np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(self.height, self.width)
        return np.isin(codes, list(kinds.encode()))
