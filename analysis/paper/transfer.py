"""Table 7, paclab's own: how well each encoding carries over to mazes that it has not seen."""

from collections.abc import Iterator

import numpy as np

from analysis.page import Section
from analysis.paper.evidence import Evidence
from analysis.tables import Table, span
from pipeline.results.recordings import Recording


def sections(evidence: Evidence) -> Iterator[Section]:
    """Each encoding's share of the ceiling, on its training mazes and on others."""
    rows = []
    for setup in evidence.setups:
        seen = [
            [row["dot_score"] / row["ceiling"] for row in Recording(run.folder).rows(phase="validation")]
            for run in setup.runs
        ]
        unseen = setup.sample("share")
        low, high = np.clip(unseen.interval, 0, 1)
        shares = {"training mazes": f"{np.mean(seen):.1%}", "other mazes": f"{unseen.mean:.1%}"}
        rows.append(
            {"encoding": setup.settings["ai"], "n": unseen.size}
            | shares
            | {"95% interval": span((low, high), "{:.1%}")}
        )
    note = "Share of the ceiling without ghosts, after training on four random mazes. No write-up has this table."
    yield Table("transfer", "7. Carrying over to other mazes", note, rows)
