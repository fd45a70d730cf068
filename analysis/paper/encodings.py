"""Table 2: the encodings against the published 2600 and the ceiling."""

from collections.abc import Iterator

import numpy as np

from analysis.figures.curves import learning_curves
from analysis.figures.finals import final_scores
from analysis.page import Section
from analysis.paper.evidence import Evidence, Row, against_figure, claim_row
from analysis.scores import score_cells, unit_note
from analysis.setups import Setup, group_runs
from analysis.statistics import NO_INTERVAL, Sample
from analysis.tables import Table

PUBLISHED_BEST = 2600  # without ghosts


def _rows(setups: list[Setup]) -> list[Row]:
    rows = [
        {
            "preset": setup.settings.get("experiment", "defaults") if setup.learns else "-",
            "agent": setup.settings.get("ai", setup.settings["agent"]),
            "generations": str(setup.settings.get("evolution.generations", "-")),
        }
        | {column: cell for column, cell in cells.items() if column not in ("IQM", "ceiling")}
        | against_published(setup)
        for setup, cells in zip(setups, score_cells(setups))
    ]
    return sorted(rows, key=lambda row: row["preset"])


def against_published(setup: Setup) -> Row:
    """The cells that set our best run beside the published best.

    Only AIPac's own set-up without ghosts gets them. Any other plays or evolves by other rules than the author's.
    """
    if setup.settings.get("experiment") != "aipac" or setup.has_ghosts:
        return {}
    scores = setup.sample().values
    return {
        "published best": str(PUBLISHED_BEST),
        "runs that reach it": f"{np.count_nonzero(scores >= PUBLISHED_BEST)}/{len(scores)}",
        "verdict": against_figure(NO_INTERVAL, PUBLISHED_BEST, scores.max()),
    }


def sections(evidence: Evidence) -> Iterator[Section]:
    """The encodings' scores without and with ghosts, the verdicts on the claims, and two figures."""

    def scores(conditions: str) -> Sample:
        return evidence.one(f"ghosts=none {conditions}").sample()

    alone, chased = evidence.all("ghosts=none"), evidence.all("ghosts=aipac")
    note = (
        "The published figure is the best score that AIPac's author saw, with any encoding. The verdict sets our best "
        "run beside it, for the preset aipac alone: the other rows are other set-ups than his. Without ghosts, a "
        f"network is tested on the very game that it was trained on. {unit_note(alone)}"
    )
    yield Table("encodings", "2. Encodings, without ghosts", note, _rows(alone))
    note = f"The write-up gives no figure for these. {unit_note(chased)}"
    yield Table("encodings_ghosts", "2. Encodings, with four ghosts", note, _rows(chased))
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
