"""Table 2: the encodings against the published 2600 and the ceiling."""

from collections.abc import Iterator

import numpy as np

from analysis.figures.curves import learning_curves
from analysis.figures.finals import final_scores
from analysis.page import Section
from analysis.paper.evidence import Evidence, Row, against_figure, claim_row
from analysis.scores import score_cells, score_interval
from analysis.setups import Setup, group_runs
from analysis.tables import Table

PUBLISHED_BEST = 2600  # without ghosts


def _row(setup: Setup) -> Row:
    settings = setup.settings
    row = {
        "preset": settings.get("experiment", "defaults") if setup.evolves else "-",
        "agent": settings.get("ai", settings["agent"]),
        "generations": str(settings.get("evolution.generations", "-")),
    }
    cells = score_cells(setup, setup.has_ghosts)
    row |= {column: cells[column] for column in cells if column not in ("IQM", "ceiling")}
    if setup.has_ghosts:
        return row
    return row | {
        "published": str(PUBLISHED_BEST),
        "verdict": against_figure(score_interval(setup), PUBLISHED_BEST, np.mean(setup.sample())),
    }


def sections(evidence: Evidence) -> Iterator[Section]:
    def rows(ghosts: str) -> list[Row]:
        return sorted(map(_row, evidence.all(f"ghosts={ghosts}")), key=lambda row: row["preset"])

    def scores(conditions: str) -> np.ndarray:
        return evidence.one(f"ghosts=none {conditions}").sample()

    note = "The published figure is the best score that AIPac's author saw. The verdict sets our mean beside it."
    yield Table("encodings", "2. Encodings, without ghosts", note, rows("none"))
    yield Table(
        "encodings_ghosts", "2. Encodings, with four ghosts", "The write-up gives no figure for these.", rows("aipac")
    )
    claims = [
        claim_row(
            "Windowed beats Global (published set-up)",
            scores("experiment=aipac ai=windowed"),
            scores("experiment=aipac ai=global"),
        ),
        claim_row(
            "Evolution beats random search (Vector)",
            scores("experiment=null ai=vector"),
            scores("experiment=random_search"),
        ),
    ]
    yield Table(
        "encodings_claims",
        "2. Claims",
        "The write-up finds Global less interesting. The second claim is paclab's.",
        claims,
    )
    plain = [run for setup in evidence.all("ghosts=none agent=neat") for run in setup.runs]
    yield final_scores(group_runs(plain, ["experiment"]))
    yield learning_curves(group_runs([run for run in plain if "experiment" not in run.settings]))
