"""Reading Pac-Man mazes: the bundled ones, text files, Berkeley's layouts and AIPac's resources."""

import contextlib
import re
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy

from sim.errors import InputError, read_text, unknown
from sim.mazes.aipac import read_named_maze, read_resources
from sim.mazes.grids import Line, drawn_lines, playable, read_cells, rectangle
from sim.mazes.layout import DOT, FLOOR, GATE, STEP, TILE, WALL, Layout, Point

BUNDLED = Path(__file__).with_name("bundled")
START, PELLET, GHOST, DRAWN_FLOOR = "PoG_"
# A drawing is of cells if more than this share of its floor is one character wide; the second, if its start is too.
NARROW_SHARE = 1 / 2
NARROW_SHARE_WITH_START = 1 / 4
SLIP = 4  # the tiles that one misplaced wall can leave narrow


def load_mazes(name_or_path: str | Path) -> tuple[Layout, ...]:
    """A bundled maze or set of levels by name, or else the maze at a path."""
    bundled = {path.stem: sorted(path.glob("*.txt")) if path.is_dir() else [path] for path in sorted(BUNDLED.iterdir())}
    if name_or_path in bundled:
        return tuple(map(read_maze, bundled[str(name_or_path)]))
    if re.fullmatch(r"\w+", str(name_or_path)) and not Path(name_or_path).exists():
        raise unknown("maze", name_or_path, bundled)
    return (read_maze(Path(name_or_path)),)


def read_maze(path: Path) -> Layout:
    """The maze at a path: AIPac's folder or .param file, a .lay file of cells, or any other drawing."""
    path = path.expanduser()
    if path.is_dir():
        return read_resources(path)
    if path.suffix.lower() == ".param":
        return read_named_maze(path)
    if path.suffix.lower() == ".lay":
        return parse_cells(read_text(path), str(path))
    return parse_drawing(read_text(path), str(path))


def parse_drawing(text: str, source: str = "maze") -> Layout:
    """A drawing, read as tiles unless it has Berkeley's walls, or fails as tiles and is plainly drawn in cells."""
    if "%" in text and WALL not in text:
        return parse_cells(text, source)
    try:
        return parse_text(text, source)
    except InputError as error:
        if not _is_narrow(text, source):
            raise InputError(f"{error}{_advice(text)}") from None
    return parse_cells(text, source)


def _is_narrow(text: str, source: str) -> bool:
    """Whether more of the floor is one character wide than slips in a maze of tiles would explain."""
    lines = drawn_lines(text, source)
    with contextlib.suppress(InputError):
        lines = _restore_blank_corridors(lines, source)
    marks = np.array([list(row) for row in rectangle([line for _, line in lines], source)])
    floor = ~np.isin(marks, [WALL, GATE, "%"])
    start = marks == START
    floor = scipy.ndimage.binary_propagation(start | (marks == DOT), mask=floor)  # not the blanks round the maze
    narrow = floor & ~scipy.ndimage.binary_opening(floor, np.ones((2, 2)))
    share = NARROW_SHARE_WITH_START if (start & narrow).any() else NARROW_SHARE
    return 0 < narrow.sum() == floor.sum() or narrow.sum() > share * floor.sum() + SLIP


def _advice(text: str) -> str:
    """A hint to add to the error, if a drawing that is faulty as tiles could be a roomy maze of cells."""
    if GATE in text:
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            parse_cells(text)
    except InputError:
        return ""
    return " If each character is meant as a whole cell, draw the walls with % or name the file .lay."


def parse_cells(text: str, source: str = "maze") -> Layout:
    """A maze with a character for each cell, such as a Berkeley layout. Each cell becomes 2 x 2 tiles with one dot."""
    lines = read_cells(text, source, "%-.oPG1234 ")
    cells = [line.translate(str.maketrans("%1234", "#GGGG")) for _, line in lines]

    def marks(mark: str) -> tuple[Point, ...]:
        found = ((column, row) for row, line in enumerate(cells) for column, cell in enumerate(line) if cell == mark)
        return tuple((2 * TILE * column, 2 * TILE * row) for column, row in found)

    def where(column: int, row: int) -> str:
        return f"{source}, line {lines[row // 2][0]}, column {column // 2 + 1}"

    if not marks(START) and any("1" in line for _, line in lines):
        raise InputError(f"{source} has no P. If it is a capture map, add game=capture.")
    halves = ({WALL: "##", GATE: "--", DOT: ". "}, {WALL: "##"})  # a cell's upper and lower two tiles
    rows = rectangle(["".join(half.get(cell, "  ") for cell in line) for line in cells for half in halves], source)
    start = _only_start(marks(START), lines, source, where)
    return playable(Layout(tuple(rows), start, marks(PELLET), marks(GHOST), from_cells=True), where)


def parse_text(text: str, source: str = "maze") -> Layout:
    """A maze with a character for each tile."""
    lines = _restore_blank_corridors(drawn_lines(text, source), source)
    rows = rectangle([line for _, line in lines], source)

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
    return playable(Layout(tiles, start, _marks(rows, PELLET), _marks(rows, GHOST)), where)


def _only_start(starts: tuple[Point, ...], lines: list[Line], source: str, where: Callable[[int, int], str]) -> Point:
    if not starts:
        raise InputError(f"{source}, lines {lines[0][0]} to {lines[-1][0]}: there is no start. Mark it with P.")
    if len(starts) > 1:
        raise InputError(f"{where(starts[1][0] // TILE, starts[1][1] // TILE)}: this is a second start.")
    return starts[0]


def _restore_blank_corridors(lines: list[Line], source: str) -> list[Line]:
    """The lines, with each blank one put back that is the bare half of a corridor from side to side."""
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


def _marks(rows: list[str], mark: str) -> tuple[Point, ...]:
    """The points where a mark is. It is its sprite's top-left tile, and a doubled one lies half-way between the two."""
    return tuple(
        (found.start() * TILE + (len(found[0]) - 1) * STEP, row * TILE)
        for row, line in enumerate(rows)
        for found in re.finditer(f"{mark}{{1,2}}", line)
    )
