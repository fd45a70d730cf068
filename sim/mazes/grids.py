"""What the readers of all maze formats share: numbered lines, a size limit, and errors with their place."""

import re
from collections.abc import Callable

from sim.errors import InputError, warn
from sim.mazes.layout import MAX_SIDE, Layout
from sim.mazes.survey import Flaw, survey

Line = tuple[int, str]  # its number in the file, and its text
_SPELLINGS = str.maketrans("#_56789", "%      ")


def drawn_lines(text: str, source: str) -> list[Line]:
    """The lines of a text that are not blank, with their numbers. It is an error if there are none."""
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{source} is empty.")
    return lines


def read_cells(text: str, source: str, legend: str) -> list[Line]:
    """The rows of a maze with a character for each cell, with every wall as %.

    As in Berkeley's reader, blank lines and blanks round a line are dropped, the first row sets the width,
    and marks past 4 are floor.
    """
    drawn = drawn_lines(text, source)
    first = drawn[0][1]
    width = len(first.lstrip())
    indent = len(first) - len(first.lstrip())
    lines = []
    for number, whole in drawn:
        line = whole.lstrip()
        padded = whole[indent:].ljust(width)
        fits_when_padded = len(line) < width == len(padded) and not whole[:indent].strip()
        if fits_when_padded and padded[0] not in "%#" and padded[-1] not in "%#":
            line = padded  # open at both ends: a tunnel, or a row that is set in from the sides
        line = line.translate(_SPELLINGS)
        if stray := re.search(f"[^{re.escape(legend)}]", line[:width]):
            raise InputError(
                f"{source}, line {number}, column {stray.start() + 1}: unknown character {stray[0]!r}. "
                f"Use a space or one of #{legend.strip()}."
            )
        if len(line) < width or (len(line) > width and line[width - 1] != "%"):
            raise InputError(f"{source}, line {number}: {len(line)} cells, but the first row has {width}.")
        if line[width:].strip("% "):
            warn(f"{source}, line {number}: {line[width:][:20]!r} lies past the width of the first row and is ignored.")
        lines.append((number, line[:width]))
    return lines


def rectangle(rows: list[str], source: str) -> list[str]:
    """The rows, filled with floor to one width. It is an error if they pass the size limit."""
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE:
        raise InputError(f"{source} is {width} x {len(rows)} tiles; the limit is {MAX_SIDE} x {MAX_SIDE}.")
    return [row.ljust(width) for row in rows]


def playable(layout: Layout, where: Callable[[int, int], str]) -> Layout:
    """The layout itself if it can be played, or else an error at the place that `where(column, row)` names."""
    try:
        survey(layout)
    except Flaw as flaw:
        raise InputError(f"{where(flaw.column, flaw.row)}: {flaw}.") from None
    return layout
