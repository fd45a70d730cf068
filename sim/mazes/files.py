"""Reading Pac-Man mazes: the bundled ones, text files, Berkeley's layouts and AIPac's resources."""

import re
from collections.abc import Callable
from pathlib import Path

from sim.errors import InputError, read_text, unknown
from sim.mazes.layout import DOT, FLOOR, GATE, MAX_SIDE, STEP, TILE, WALL, Layout, Point
from sim.mazes.survey import Flaw, survey

BUNDLED = Path(__file__).with_name("bundled")
START, PELLET, GHOST, DRAWN_FLOOR = "PoG_"

# AIPac keeps these in its program and its parameter file, not in the maps.
AIPAC_START = (216, 368)
AIPAC_PELLETS = ((16, 48), (416, 48), (16, 352), (416, 352))
AIPAC_GATE = (16, 17, 18)

Line = tuple[int, str]  # its number in the file, and its text


def load_mazes(name_or_path: str | Path) -> tuple[Layout, ...]:
    """A bundled maze or set of levels by name, or else the maze at a path."""
    bundled = {path.stem: sorted(path.glob("*.txt")) if path.is_dir() else [path] for path in sorted(BUNDLED.iterdir())}
    if name_or_path in bundled:
        return tuple(map(read_maze, bundled[str(name_or_path)]))
    if re.fullmatch(r"\w+", str(name_or_path)) and not Path(name_or_path).exists():
        raise unknown("maze", name_or_path, bundled)
    return (read_maze(Path(name_or_path)),)


def read_maze(path: Path) -> Layout:
    path = path.expanduser()
    if path.is_dir():
        return _read_resources(path / "Resources" if (path / "Resources").is_dir() else path)
    return (parse_cells if path.suffix.lower() == ".lay" else parse_text)(read_text(path), str(path))


def parse_cells(text: str, source: str = "maze") -> Layout:
    """A Berkeley layout. Each cell becomes 2 x 2 tiles with one dot."""
    lines = read_cells(text, source, "%.oPG1234 ")
    cells = [line.translate(str.maketrans("%1234", "#GGGG")) for _, line in lines]

    def marks(mark: str) -> tuple[Point, ...]:
        found = ((column, row) for row, line in enumerate(cells) for column, cell in enumerate(line) if cell == mark)
        return tuple((2 * TILE * column, 2 * TILE * row) for column, row in found)

    def where(column: int, row: int) -> str:
        return f"{source}, line {lines[row // 2][0]}, column {column // 2 + 1}"

    if not marks(START) and any("1" in line for _, line in lines):
        raise InputError(f"{source} has no P. If it is a capture map, add game=capture.")
    halves = ({WALL: "##", DOT: ". "}, {WALL: "##"})
    rows = _rectangle(["".join(half.get(cell, "  ") for cell in line) for line in cells for half in halves], source)
    start = _only_start(marks(START), lines, source, where)
    return _playable(Layout(tuple(rows), start, marks(PELLET), marks(GHOST), from_cells=True), where)


def read_cells(text: str, source: str, legend: str) -> list[Line]:
    """The rows of a .lay file. As in Berkeley's reader, blank lines and blanks round a line are dropped."""
    lines = [(number, line.strip()) for number, line in _drawn_lines(text, source)]
    for number, line in lines:
        if stray := re.search(f"[^{re.escape(legend)}]", line):
            raise InputError(
                f"{source}, line {number}, column {stray.start() + 1}: unknown character {stray[0]!r}. "
                f"Use a space or one of {legend.strip()}."
            )
        if len(line) != len(lines[0][1]):
            raise InputError(f"{source}, line {number}: {len(line)} cells, but the first row has {len(lines[0][1])}.")
    return lines


def parse_text(text: str, source: str = "maze") -> Layout:
    """A maze with a character for each tile."""
    lines = _restore_blank_corridors(_drawn_lines(text, source), source)
    rows = _rectangle([line for _, line in lines], source)

    def where(column: int, row: int) -> str:
        return f"{source}, line {lines[row][0]}, column {column + 1}"

    legend = WALL + GATE + DOT + FLOOR + START + PELLET + GHOST + DRAWN_FLOOR
    for row, line in enumerate(rows):
        if stray := re.search(f"[^{re.escape(legend)}]", line):
            raise InputError(
                f"{where(stray.start(), row)}: unknown character {stray[0]!r}. "
                "Use # wall, - gate, . dot, o pellet, P start, G ghost, and a space or _ for floor."
            )
    start = _only_start(_marks(rows, START), lines, source, where)
    tiles = tuple(re.sub(f"[{START}{PELLET}{GHOST}{DRAWN_FLOOR}]", FLOOR, row) for row in rows)
    return _playable(Layout(tiles, start, _marks(rows, PELLET), _marks(rows, GHOST)), where)


def _only_start(starts: tuple[Point, ...], lines: list[Line], source: str, where: Callable[[int, int], str]) -> Point:
    if not starts:
        raise InputError(f"{source}, lines {lines[0][0]} to {lines[-1][0]}: there is no start. Mark it with P.")
    if len(starts) > 1:
        raise InputError(f"{where(starts[1][0] // TILE, starts[1][1] // TILE)}: this is a second start.")
    return starts[0]


def _drawn_lines(text: str, source: str) -> list[Line]:
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{source} is empty.")
    return lines


def _restore_blank_corridors(lines: list[Line], source: str) -> list[Line]:
    """Blank lines mean nothing, except as the bare half of a corridor that runs from side to side."""
    rows: list[Line] = []
    for index, (number, line) in enumerate(lines):
        rows.append((number, line))
        if 0 < index < len(lines) - 1:
            (above, upper), (below, lower) = lines[index - 1], lines[index + 1]
            if WALL not in line and WALL in upper and WALL in lower:
                if below > number + 1:
                    rows.append((number + 1, ""))
                elif above < number - 1:
                    rows.insert(-1, (number - 1, ""))
            elif below == number + 3 and above == number - 1 and WALL in line and WALL in lower:
                raise InputError(
                    f"{source}, line {number + 1}: these two blank lines could be a corridor. "
                    f"Delete them, or draw the corridor with {DRAWN_FLOOR}."
                )
    return rows


def _rectangle(rows: list[str], source: str) -> list[str]:
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"{source} is {width} x {len(rows)} tiles; the limit is {MAX_SIDE} x {MAX_SIDE}.")
    return [row.ljust(width) for row in rows]


def _marks(rows: list[str], mark: str) -> tuple[Point, ...]:
    """A mark is its sprite's top-left tile. A doubled mark lies half-way between the two."""
    return tuple(
        (found.start() * TILE + (len(found[0]) - 1) * STEP, row * TILE)
        for row, line in enumerate(rows)
        for found in re.finditer(f"{mark}{{1,2}}", line)
    )


def _playable(layout: Layout, where: Callable[[int, int], str]) -> Layout:
    try:
        survey(layout)
    except Flaw as flaw:
        raise InputError(f"{where(flaw.column, flaw.row)}: {flaw}.") from None
    return layout


def _read_resources(folder: Path) -> Layout:
    maze_map, dot_map = folder / "MazeMap.txt", folder / "DotMap.txt"
    walls, dots = _read_numbers(maze_map), _read_numbers(dot_map)
    numbers = list(walls)
    width, height = len(walls[numbers[0]]), len(walls)
    if (len(next(iter(dots.values()))), len(dots)) != (width, height):
        raise InputError(f"{dot_map} must be {width} x {height} tiles, as {maze_map.name} is.")
    for x, y in (AIPAC_START, *AIPAC_PELLETS):
        if x >= width * TILE or y >= height * TILE:
            raise InputError(f"{maze_map} is too small for AIPac's start and pellets. Use a text maze.")

    def tile(wall: int, dot: int) -> str:
        return GATE if wall in AIPAC_GATE else WALL if wall else DOT if dot else FLOOR

    for wall_row, (number, dot_row) in zip(walls.values(), dots.items()):
        for column, (wall, dot) in enumerate(zip(wall_row, dot_row), 1):
            if wall and dot:
                raise InputError(f"{dot_map}, line {number}, column {column}: this dot is inside a wall.")
    rows = _rectangle(["".join(map(tile, *pair)) for pair in zip(walls.values(), dots.values())], str(maze_map))
    layout = Layout(tuple(rows), AIPAC_START, AIPAC_PELLETS)
    return _playable(layout, lambda column, row: f"{maze_map}, line {numbers[row]}, column {column + 1}")


def _read_numbers(path: Path) -> dict[int, list[int]]:
    """The rows of a comma-separated map, by line number."""
    rows: dict[int, list[int]] = {}
    for number, line in _drawn_lines(read_text(path), str(path)):
        cells = [cell.strip() for cell in line.rstrip(",").split(",")]
        for column, cell in enumerate(cells, 1):
            if not re.fullmatch(r"[0-9]{1,9}", cell):
                raise InputError(f"{path}, line {number}, column {column}: {cell[:20]!r} is not a tile number.")
        if len(cells) != len(first := next(iter(rows.values()), cells)):
            raise InputError(f"{path}, line {number}: {len(cells)} tiles, but the first row has {len(first)}.")
        rows[number] = list(map(int, cells))
    return rows
