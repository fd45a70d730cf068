"""Statistics, tables, figures and reports from folders of runs."""

from analysis.loading import Results, load

__all__ = ["Results", "load"]
