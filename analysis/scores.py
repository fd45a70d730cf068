"""The tables that compare Pac-Man set-ups."""

from collections.abc import Sequence

import numpy as np

from analysis.setups import Setup
from analysis.statistics import Interval, interquartile_mean, mean_interval
from analysis.tables import Table, span


def score_interval(setup: Setup) -> Interval:
    low, high = mean_interval(setup.sample())
    most = np.inf if setup.has_ghosts else setup.pooled("ceiling").max()
    return float(np.maximum(low, 0)), float(np.minimum(high, most))


def score_table(setups: Sequence[Setup]) -> Table:
    with_ghosts = any(setup.has_ghosts for setup in setups)
    rows = []
    for setup in setups:
        scores, dots, ceilings = setup.sample(), setup.sample("dot_score"), setup.sample("ceiling")
        agent, encoding = setup.settings["agent"], setup.settings.get("ai")
        row = {
            "agent": agent,
            "encoding": encoding or "-",
            "set-up": setup.name.removeprefix(agent).removeprefix(f" {encoding}").strip(),
            "runs": str(len(setup.runs)),
            "n": f"{len(scores)} {'run' if setup.by_run else 'episode'}{'s' * (len(scores) > 1)}",
            "mean": f"{scores.mean():.0f}",
            "95% interval": span(score_interval(setup)),
            "median": f"{np.median(scores):.0f}",
            "IQM": f"{interquartile_mean(scores):.0f}",
            "best": f"{scores.max():.0f}",
        }
        if with_ghosts:
            row |= {"from dots": f"{dots.mean():.0f}", "from ghosts": f"{(scores - dots).mean():.0f}"}
        row |= {
            "ceiling": f"{setup.ceiling:.0f}",
            "share": f"{np.floor((dots / ceilings).mean() * 1000 + 1e-9) / 1000:.1%}",
            "reached": f"{np.count_nonzero(dots == ceilings)}/{len(dots)}",
        }
        rows.append(row)
    if not any(row["set-up"] for row in rows):
        rows = [{column: cell for column, cell in row.items() if column != "set-up"} for row in rows]
    note = (
        "Test scores. n counts runs where the seed draws a champion or a maze, and episodes otherwise; the other "
        "figures are over those n. Share is the points from dots and pellets over the ceiling, rounded down. "
        "A run has reached the ceiling if all its test episodes have."
    )
    return Table("scores", "Test scores", note, rows)
