"""The report on a folder of runs."""

from collections.abc import Iterator, Sequence

from analysis.figures.canvas import Picture
from analysis.figures.curves import learning_curves
from analysis.figures.finals import final_scores
from analysis.scores import score_table
from analysis.setups import Setup
from analysis.tables import Table


def report_sections(setups: Sequence[Setup]) -> Iterator[Table | Picture]:
    yield score_table(setups)
    if learners := [setup for setup in setups if setup.learns]:
        yield learning_curves(learners)
    yield final_scores(setups)
