"""A finished table, and its forms for the terminal and for files."""

from dataclasses import dataclass

import numpy as np
from tabulate import tabulate

from analysis.statistics import Interval


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    note: str
    rows: list[dict[str, str]]  # cells as they are shown, by column

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))

    @property
    def cells(self) -> list[list[str]]:
        return [[row.get(column, "-") for column in self.columns] for row in self.rows]

    def as_text(self) -> str:
        return tabulate(self.cells, self.columns, disable_numparse=True)


def span(interval: Interval, pattern: str = "{:.0f}") -> str:
    return "-" if np.isnan(interval).any() else " to ".join(map(pattern.format, interval))
