"""Random Pac-Man mazes: mirrored, connected, with a cage and a tunnel, and with no dead ends.

It starts from a full lattice of corridors and joins neighbouring wall blocks, as long as every corridor
still has different blocks on its two sides. That keeps each corridor on a loop.
"""

import math
from itertools import accumulate, product

import numpy as np
from msgspec.structs import replace

from sim.errors import InputError
from sim.mazes.layout import DOT, FLOOR, GATE, MAX_SIDE, STEP, TILE, WALL, Layout
from sim.mazes.survey import survey

VERSION = 1  # raise it whenever a seed gives another maze
WIDTH, HEIGHT = 29, 32
MIN_WIDTH, MIN_HEIGHT = 23, 20
LARGEST_BLOCK = 4  # lattice cells
MIN_SPACING = 3  # tiles from one corridor to the next: its own two, and a wall

Cell = tuple[int, int]  # (column, row) of the lattice
Corridor = frozenset[Cell]  # named by the cells on its two sides


def random_maze(seed: int, width: int = WIDTH, height: int = HEIGHT) -> Layout:
    """The random maze of a seed, `width` x `height` tiles."""
    if not (MIN_WIDTH <= width <= MAX_SIDE and MIN_HEIGHT <= height <= MAX_SIDE and width % 2):
        raise InputError(
            f"a random maze needs an odd width from {MIN_WIDTH} and a height from {MIN_HEIGHT}, "
            f"both up to {MAX_SIDE}, not {width} x {height}."
        )
    rng = np.random.default_rng(seed)
    middle = width // 2  # the column of the cage's centre
    top = max(4, (height - 10) // 2)  # the row of the corridor above the cage
    left = [*_corridor_lines(rng, 1, middle - 5, widest=5), middle - 2]
    columns = left + [width - 2 - column for column in reversed(left)]
    rows = [*_corridor_lines(rng, 1, top, widest=4), top + 3, *_corridor_lines(rng, top + 6, height - 3, widest=4)]
    centre = len(left) - 1
    above = rows.index(top)
    start_row = min(above + 4, len(rows) - 2)
    cage = set(product(range(centre - 1, centre + 2), (above, above + 1)))
    start = frozenset({(centre, start_row - 1), (centre, start_row)})
    closed = _close_corridors(rng, len(columns) - 1, len(rows) - 1, cage, start)

    tiles = np.full((height, width), WALL)
    path = np.zeros((height, width), bool)  # the top-left tiles of the corridors
    for (i, column), (j, row) in product(enumerate(columns), enumerate(rows)):
        if i + 1 < len(columns) and frozenset({(i, j - 1), (i, j)}) not in closed:
            path[row, column : columns[i + 1] + 1] = True
        if j + 1 < len(rows) and frozenset({(i - 1, j), (i, j)}) not in closed:
            path[row : rows[j + 1] + 1, column] = True
    tunnel = int(rng.choice(rows[2:-2]))
    path[tunnel, [0, width - 2]] = True
    for row, column in np.argwhere(path):
        tiles[row : row + 2, column : column + 2] = FLOOR
    tiles[path] = DOT
    tiles[top + 2, middle - 1 : middle + 2] = GATE
    tiles[top + 3 : top + 5, middle - 2 : middle + 3] = FLOOR
    tiles[rows[start_row], middle - 1 : middle + 1] = FLOOR
    pellets = list(product((rows[0] + 2, rows[-2] - 1), (1, width - 3)))
    for row, column in pellets:
        tiles[row : row + 2, column : column + 2] = FLOOR
    return Layout(
        rows=tuple(map("".join, tiles)),
        start=((middle - 1) * TILE + STEP, rows[start_row] * TILE),
        pellets=tuple((column * TILE, row * TILE) for row, column in pellets),
    )


def with_all_dots(layout: Layout) -> Layout:
    """A maze with a dot on every tile that Pac-Man can cover. No random maze of its size has as many."""
    tiles = np.array([list(row) for row in layout.rows])
    for row, column in np.argwhere(survey(layout).reachable[::2, ::2]):
        tiles[row : row + 2, column : column + 2] = DOT
    return replace(layout, rows=tuple(map("".join, tiles)))


def _corridor_lines(rng: np.random.Generator, first: int, last: int, widest: int) -> list[int]:
    """Corridor lines from `first` to `last`, at least MIN_SPACING apart and seldom more than `widest`."""
    span = last - first
    most = span // MIN_SPACING
    fewest = min(math.ceil(span / widest), most)
    count = int(rng.integers(fewest, most + 1))
    gaps = rng.permutation([(span + i) // count for i in range(count)])  # as even as can be, and summing to `span`
    return list(accumulate(map(int, gaps), initial=first))


def _close_corridors(
    rng: np.random.Generator, across: int, down: int, cage: set[Cell], start: Corridor
) -> set[Corridor]:
    """The corridors to wall up, in mirrored pairs, on a lattice of `across` x `down` cells. `start` stays open."""
    cells = set(product(range(across), range(down)))
    corridors = [
        (cell, other) for cell in sorted(cells) for other in _neighbours(cell) if other in cells and cell < other
    ]
    closed = {frozenset(pair) for pair in corridors if set(pair) <= cage}
    blocks = {cell: frozenset({cell}) for cell in cells}
    for index in rng.permutation(len(corridors)):
        pair = frozenset(corridors[index])
        mirrored = frozenset((across - 1 - column, row) for column, row in pair)
        one, other = (frozenset().union(*(blocks[cell] for cell in side)) for side in (pair, mirrored))
        joined = [one | other] if one & other else [one, other]
        inner = {frozenset({a, b}) for block in joined for a in block for b in _neighbours(a) if b in block}
        too_big = len(joined[0]) > LARGEST_BLOCK or len(inner) > sum(len(block) - 1 for block in joined)
        if pair == start or pair & cage or too_big or inner - closed - {pair, mirrored}:
            continue
        closed |= {pair, mirrored}
        blocks.update((cell, block) for block in joined for cell in block)
    return closed


def _neighbours(cell: Cell) -> list[Cell]:
    column, row = cell
    return [(column + 1, row), (column, row + 1), (column - 1, row), (column, row - 1)]
