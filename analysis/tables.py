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
    name: str  # of its files
    title: str
    note: str
    rows: list[dict[str, str]]  # cells as they are shown, by column
    command: str = ""  # that makes its runs

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))

    @property
    def cells(self) -> list[list[str]]:
        return [[" ".join(row.get(column, "-").split()) for column in self.columns] for row in self.rows]

    def as_text(self) -> str:
        return tabulate(self.cells, self.columns, disable_numparse=True)

    def as_csv(self) -> str:
        return as_csv(self.columns, self.cells)

    def as_markdown(self) -> str:
        columns, *cells = ([_MARKUP.sub(r"\\\g<0>", cell) for cell in row] for row in (self.columns, *self.cells))
        return tabulate(cells, columns, "github", disable_numparse=True) + "\n"

    def as_latex(self) -> str:
        # A row that begins with [ or * would be read as an option of the line break before it.
        text = tabulate(self.cells, self.columns, "latex_booktabs", disable_numparse=True)
        return re.sub(r"^ (?=[\[*])", " {}", text, flags=re.MULTILINE).replace("|", r"\textbar{}") + "\n"


def span(interval: Interval, pattern: str = "{:.0f}") -> str:
    return "-" if np.isnan(interval).any() else " to ".join(map(pattern.format, interval))
