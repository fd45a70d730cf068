"""AIPac's files: its parameter file, and the two maps of its maze."""

import re
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from sim.errors import InputError, read_text
from sim.mazes.grids import drawn_lines, playable, rectangle
from sim.mazes.layout import DOT, FLOOR, GATE, STEP, TILE, WALL, Layout, Point

START = (216, 368)  # unless a parameter file says otherwise
PELLETS = ((16, 48), (416, 48), (16, 352), (416, 352))  # fixed in the program, whatever that file says
GATE_TILES = (16, 17, 18)  # the gate's numbers in the map of walls


class Parameter(NamedTuple):
    """One line of a parameter file, with its name as it is spelt there."""

    name: str
    value: str
    line: int


def read_parameters(path: Path) -> dict[str, Parameter]:
    """The parameters in a file, by their names in lower case."""
    found: dict[str, Parameter] = {}
    for number, line in drawn_lines(read_text(path), str(path)):
        if words := line.partition("#")[0].strip().split(None, 1):
            name = words[0]
            if len(words) < 2:
                raise InputError(f"{path}, line {number}: {name} has no value.")
            if name.lower() in found:
                raise InputError(f"{path}, line {number}: {name} is repeated from line {found[name.lower()].line}.")
            found[name.lower()] = Parameter(name, words[1], number)
    return found


def read_named_maze(path: Path) -> Layout:
    """The maze that a parameter file names."""
    parameters = read_parameters(path)
    start = list(START)
    for axis, name in enumerate(("pacmanpositionx", "pacmanpositiony")):
        if given := parameters.get(name):
            if not re.fullmatch("[0-9]{1,6}", given.value) or int(given.value) % STEP:
                raise InputError(f"{path}, line {given.line}: {given.name} must be a multiple of {STEP} pixels.")
            start[axis] = int(given.value)
    names = (parameters[key].value if key in parameters else f"Resources\\{key}.txt" for key in ("mazemap", "dotmap"))
    maze_map, dot_map = (_windows_path(path.parent, name) for name in names)
    return _read_maps(maze_map, dot_map, (start[0], start[1]))


def read_resources(folder: Path) -> Layout:
    """The maze in AIPac's `Resources` folder, given that folder or the one above it."""
    resources = _windows_path(folder, "Resources")
    if resources.is_dir():
        folder = resources
    return _read_maps(_windows_path(folder, "MazeMap.txt"), _windows_path(folder, "DotMap.txt"), START)


def _windows_path(folder: Path, name: str) -> Path:
    """The path of `name` from a folder, as Windows reads it: with either slash, and in any letter case."""
    path = Path("/") if name.startswith("/") else folder
    for part in PureWindowsPath(name.strip('"').lstrip("/")).parts:
        alike = [each for each in path.iterdir() if each.name.lower() == part.lower()] if path.is_dir() else []
        path = alike[0] if len(alike) == 1 else path / part
    return path


def _read_maps(maze_map: Path, dot_map: Path, start: Point) -> Layout:
    """The layout that a map of walls and a map of dots make together."""
    walls, dots = _read_numbers(maze_map), _read_numbers(dot_map)
    numbers = list(walls)
    width, height = len(walls[numbers[0]]), len(walls)
    if (len(next(iter(dots.values()))), len(dots)) != (width, height):
        raise InputError(f"{dot_map} must be {width} x {height} tiles, as {maze_map.name} is.")
    for x, y in (start, *PELLETS):
        if x >= width * TILE or y >= height * TILE:
            raise InputError(f"{maze_map} is too small for AIPac's start and pellets. Use a text maze.")

    def tile(wall: int, dot: int) -> str:
        if wall in GATE_TILES:
            return GATE
        if wall:
            return WALL
        return DOT if dot else FLOOR

    for wall_row, (number, dot_row) in zip(walls.values(), dots.items()):
        for column, (wall, dot) in enumerate(zip(wall_row, dot_row), 1):
            if wall and dot:
                raise InputError(f"{dot_map}, line {number}, column {column}: this dot is inside a wall.")
    rows = rectangle(["".join(map(tile, *pair)) for pair in zip(walls.values(), dots.values())], str(maze_map))
    layout = Layout(tuple(rows), start, PELLETS)
    return playable(layout, lambda column, row: f"{maze_map}, line {numbers[row]}, column {column + 1}")


def _read_numbers(path: Path) -> dict[int, list[int]]:
    """The rows of a map, by line number."""
    rows: dict[int, list[int]] = {}
    for number, line in drawn_lines(read_text(path), str(path)):
        cells = [cell.strip(' "') for cell in re.split("[,;\t]", line.rstrip(",;"))]
        if not any(cells):  # a spreadsheet's empty row
            continue
        for column, cell in enumerate(cells, 1):
            if not re.fullmatch(r"[0-9]{1,9}", cell):
                raise InputError(f"{path}, line {number}, column {column}: {cell[:20]!r} is not a tile number.")
        first = next(iter(rows.values()), cells)
        if len(cells) != len(first):
            raise InputError(f"{path}, line {number}: {len(cells)} tiles, but the first row has {len(first)}.")
        rows[number] = list(map(int, cells))
    if not rows:
        raise InputError(f"{path} is empty.")
    return rows
