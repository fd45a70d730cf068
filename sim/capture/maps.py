"""Capture maps: reading .lay files, and drawing random ones.

A `Map` is only text, with a character for each cell. It is to capture what a `Layout` is to Pac-Man, and is compiled
into a `Field` to be played on.
"""

import random
from pathlib import Path

from sim.errors import InputError, read_text, unknown
from sim.mazes.grids import read_cells

Map = tuple[str, ...]  # rows from the top, in the characters of a .lay file
Cell = tuple[int, int]  # (column, row)

DEFAULT = Path(__file__).with_name("default.lay")
WALL, DOT, CAPSULE, FLOOR = "%.o "
STARTS = "1234"
SPARE_DOTS = 2  # a side with no more than this has lost
MAX_CELLS = 10_000
VERSION = 1  # of `random_map`
WIDTH, HEIGHT = 34, 18  # of a random map
MIN_WIDTH, MIN_HEIGHT, MAX_SIDE = 26, 12, 120
EXIT_WALL_WEIGHTS = (2, 5, 2, 1)  # the odds of 0 to 3 walls that make the way out from the starts wind
FIRST_GAPS = 3  # in the first wall that divides a half
CAPSULES = 2  # on each half
DOTS = 18  # on a half of the default size, unless its dead ends hold more
MIN_DOTS = 6
START_CORNER = 5  # cells from the corner, on each axis, that get no food


def load_map(name_or_path: str | Path) -> Map:
    """The default map, or the one in a file."""
    path = DEFAULT if name_or_path == "default" else Path(name_or_path).expanduser()
    if str(name_or_path).isidentifier() and not path.exists():
        raise unknown("capture maze", name_or_path, ["default", "random"])
    return parse_map(read_text(path), str(path))


def parse_map(text: str, source: str = "map") -> Map:
    """The map in a .lay file's text, checked to be playable. Bare floor that no player can reach becomes wall."""
    lines = read_cells(text, source, f"{WALL}{DOT}{CAPSULE}{STARTS}PG ")
    rows = tuple(line for _, line in lines)
    width = len(rows[0])
    half = len(rows[0]) // 2
    cells = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != WALL}

    def refuse(cell: Cell, problem: str) -> InputError:
        return InputError(f"{source}, line {lines[cell[1]][0]}, column {cell[0] + 1}: {problem}.")

    if len(cells) > MAX_CELLS or max(width, len(rows)) > MAX_CELLS:
        raise InputError(f"{source} is larger than the limit of {MAX_CELLS:,} floor cells.")
    for (x, y), mark in cells.items():
        if mark in "PG":
            raise refuse((x, y), f"{mark} belongs to the one-player game; a capture map has the starts 1 to 4")
        if not (0 < x < width - 1 and 0 < y < len(rows) - 1):
            raise refuse((x, y), "the rim must be all wall")
    for player, start in enumerate(STARTS):
        found = [cell for cell, mark in cells.items() if mark == start]
        if not found:
            raise InputError(f"{source} has no start {start}. A capture map needs 1, 2, 3 and 4.")
        is_blue = player % 2 == 1
        if len(found) > 1 or (found[0][0] >= half) != is_blue:
            raise refuse(found[-1], f"there must be one start {start}, on the {'right' if is_blue else 'left'} half")
    reached = _reached(cells, found[0])
    for cell, mark in cells.items():
        if mark != FLOOR and cell not in reached:
            raise refuse(cell, f"this {mark} is cut off from start 4")
    for name, side in (("left", slice(half)), ("right", slice(half, None))):
        if sum(row[side].count(DOT) for row in rows) <= SPARE_DOTS:
            raise InputError(f"{source} needs more than {SPARE_DOTS} dots on its {name} half.")
    return tuple(
        "".join(mark if (x, y) in reached else WALL for x, mark in enumerate(row)) for y, row in enumerate(rows)
    )


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    """The four cells beside a cell, walls included."""
    x, y = cell
    return (x, y - 1), (x, y + 1), (x + 1, y), (x - 1, y)


def _reached(floor: dict[Cell, str], start: Cell) -> set[Cell]:
    """The floor cells that are connected to `start`."""
    reached = {start}
    frontier = [start]
    while frontier:
        fresh = [cell for cell in neighbours(frontier.pop()) if cell in floor and cell not in reached]
        reached.update(fresh)
        frontier += fresh
    return reached


def random_map(seed: int, width: int = WIDTH, height: int = HEIGHT) -> Map:
    """The random map of a seed. It is connected, and its right half is the left one turned by 180 degrees."""
    if not (MIN_WIDTH <= width <= MAX_SIDE and MIN_HEIGHT <= height <= MAX_SIDE) or width % 2:
        raise InputError(
            f"a random capture map needs an even width from {MIN_WIDTH} and a height from {MIN_HEIGHT}, "
            f"both up to {MAX_SIDE}, not {width} x {height}."
        )
    rng = random.Random(seed)
    half = width // 2
    while True:
        floor = {(x, y): FLOOR for x in range(1, half) for y in range(1, height - 1)}
        exit_walls = rng.choices(range(len(EXIT_WALL_WEIGHTS)), EXIT_WALL_WEIGHTS)[0]
        for wall in range(exit_walls):
            gap = height - 2 if wall % 2 else 1
            for y in range(1, height - 1):
                if y != gap:
                    del floor[2 * wall + 2, y]
        room = (2 * exit_walls + 1, 1, half - 1, height - 2)
        decay = min(rng.gauss(0.5, 0.1), 0.65)
        _divide(floor, rng, room, axis=0, gaps=FIRST_GAPS, decay=decay)
        crosses = any((half - 1, y) in floor and (half - 1, height - 1 - y) in floor for y in range(height))
        if crosses and (1, height - 3) in floor and len(_reached(floor, (1, height - 2))) == len(floor):
            break
    _place_food(floor, rng, half, height, 2 * exit_walls)
    floor[1, height - 3], floor[1, height - 2] = "1", "3"
    left = ["".join(floor.get((x, y), WALL) for x in range(half)) for y in range(height)]
    return tuple(row + turned[::-1].replace("1", "2").replace("3", "4") for row, turned in zip(left, reversed(left)))


def _divide(
    floor: dict[Cell, str], rng: random.Random, room: tuple[int, ...], axis: int, gaps: float, decay: float
) -> None:
    """Split a room (left, top, right, bottom) by a wall across `axis`, then each part the other way.

    The wall has `gaps` openings, rounded down, and those of the parts have `decay` times as many.
    """
    low, high = room[axis], room[axis + 2]  # the room's extent across the wall
    first, last = room[1 - axis], room[3 - axis]  # and along it
    if high - low < 2 or last - first < 1:
        return
    at = rng.randint(low + 1, high - 1)

    def cell(along: int) -> Cell:
        return (along, at) if axis else (at, along)

    # An end that meets a gap of an earlier wall stays open.
    span = range(first, last + 1)
    if cell(first - 1) in floor:
        span = span[1:]
    if cell(last + 1) in floor:
        span = span[:-1]
    if len(span) <= int(gaps):
        return
    for along in rng.sample(span, len(span) - int(gaps)):
        del floor[cell(along)]
    for start, stop in ((low, at - 1), (at + 1, high)):
        part = (first, start, last, stop) if axis else (start, first, stop, last)
        _divide(floor, rng, part, 1 - axis, max(gaps * decay, 1), decay)


def _place_food(floor: dict[Cell, str], rng: random.Random, half: int, height: int, exit_width: int) -> None:
    """Put dots in the dead ends, two cells deep; then two capsules and more dots at random."""
    allowed = [
        (x, y) for x, y in floor if exit_width < x < half - 1 and not (x <= START_CORNER and y >= height - START_CORNER)
    ]
    for _ in range(2):
        tips = [cell for cell in allowed if sum(floor.get(other) == FLOOR for other in neighbours(cell)) <= 1]
        floor.update(dict.fromkeys(tips, DOT))
    free = [(x, y) for x, y in allowed if floor[x, y] == FLOOR and x < half - 2]
    rng.shuffle(free)
    wanted = max(DOTS * half * height // (WIDTH // 2 * HEIGHT), MIN_DOTS)
    missing = max(wanted - sum(mark == DOT for mark in floor.values()), 0)
    floor.update(zip(free, CAPSULE * CAPSULES + DOT * missing))
