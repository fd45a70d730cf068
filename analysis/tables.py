"""A finished table, and its forms for the terminal and for files."""

import re
from dataclasses import dataclass

import numpy as np
from tabulate import tabulate

from analysis.statistics import Interval
from pipeline.results.ranking import as_csv

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")


@dataclass(frozen=True)
class Table:
    """A table of text, with its title and a note on how to read it."""

    name: str  # of its files
    title: str
    note: str
    rows: list[dict[str, str]]  # cells as they are shown, by column
    command: str = ""  # that makes its runs

    @property
    def columns(self) -> list[str]:
        """The names of the columns, in the order in which they first appear."""
        return list(dict.fromkeys(column for row in self.rows for column in row))

    @property
    def cells(self) -> list[list[str]]:
        """Each row's cells, on one line each, with "-" where it has none."""
        return [[" ".join(row.get(column, "-").split()) for column in self.columns] for row in self.rows]

    def as_text(self) -> str:
        """The table for a terminal."""
        return tabulate(self.cells, self.columns, disable_numparse=True)

    def as_csv(self) -> str:
        """The table as CSV."""
        return as_csv(self.columns, self.cells)

    def as_markdown(self) -> str:
        """The table as GitHub's Markdown, with any markup in its cells escaped."""
        columns, *cells = ([_MARKUP.sub(r"\\\g<0>", cell) for cell in row] for row in (self.columns, *self.cells))
        return tabulate(cells, columns, "github", disable_numparse=True) + "\n"

    def as_latex(self) -> str:
        """The table as LaTeX, for the booktabs package."""
        # A row that begins with [ or * would be read as an option of the line break before it.
        text = tabulate(self.cells, self.columns, "latex_booktabs", disable_numparse=True)
        return re.sub(r"^ (?=[\[*])", " {}", text, flags=re.MULTILINE).replace("|", r"\textbar{}") + "\n"


def span(interval: Interval, pattern: str = "{:.0f}") -> str:
    """An interval as text, such as "3 to 5", or "-" if there is none."""
    return "-" if np.isnan(interval).any() else " to ".join(map(pattern.format, interval))
