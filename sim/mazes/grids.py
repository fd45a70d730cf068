"""What the readers of all maze formats share: numbered lines, a size limit, and errors with their place."""

import re
from collections.abc import Callable

from sim.errors import InputError
from sim.mazes.layout import MAX_SIDE, Layout
from sim.mazes.survey import Flaw, survey

Line = tuple[int, str]  # its number in the file, and its text


def drawn_lines(text: str, source: str) -> list[Line]:
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{source} is empty.")
    return lines


def read_cells(text: str, source: str, legend: str) -> list[Line]:
    """The rows of a .lay file. As in Berkeley's reader, blank lines and blanks round a line are dropped."""
    lines = [(number, line.strip()) for number, line in drawn_lines(text, source)]
    for number, line in lines:
        if stray := re.search(f"[^{re.escape(legend)}]", line):
            raise InputError(
                f"{source}, line {number}, column {stray.start() + 1}: unknown character {stray[0]!r}. "
                f"Use a space or one of {legend.strip()}."
            )
        if len(line) != len(lines[0][1]):
            raise InputError(f"{source}, line {number}: {len(line)} cells, but the first row has {len(lines[0][1])}.")
    return lines


def rectangle(rows: list[str], source: str) -> list[str]:
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"{source} is {width} x {len(rows)} tiles; the limit is {MAX_SIDE} x {MAX_SIDE}.")
    return [row.ljust(width) for row in rows]


def playable(layout: Layout, where: Callable[[int, int], str]) -> Layout:
    try:
        survey(layout)
    except Flaw as flaw:
        raise InputError(f"{where(flaw.column, flaw.row)}: {flaw}.") from None
    return layout
