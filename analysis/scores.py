"""The tables that compare Pac-Man set-ups."""

from collections.abc import Sequence

import numpy as np

from analysis.setups import Setup
from analysis.statistics import Interval, chance_to_beat, interquartile_mean, mean_interval
from analysis.tables import Table, span


def score_interval(setup: Setup) -> Interval:
    low, high = mean_interval(setup.sample())
    most = np.inf if setup.has_ghosts else setup.pooled("ceiling").max()
    return float(np.maximum(low, 0)), float(np.minimum(high, most))


def score_cells(setup: Setup, with_ghosts: bool) -> dict[str, str]:
    scores, dots, ceilings = setup.sample(), setup.sample("dot_score"), setup.sample("ceiling")
    cells = {
        "n": setup.size,
        "mean": f"{scores.mean():.0f}",
        "95% interval": span(score_interval(setup)),
        "median": f"{np.median(scores):.0f}",
        "IQM": f"{interquartile_mean(scores):.0f}",
        "best": f"{scores.max():.0f}",
    }
    if with_ghosts:
        cells |= {"from dots": f"{dots.mean():.0f}", "from ghosts": f"{(scores - dots).mean():.0f}"}
    return cells | {
        "ceiling": f"{setup.ceiling:.0f}",
        "share": f"{np.floor((dots / ceilings).mean() * 1000 + 1e-9) / 1000:.1%}",
        "reached": f"{np.count_nonzero(dots == ceilings)}/{len(dots)}",
    }


def score_table(setups: Sequence[Setup]) -> Table:
    with_ghosts, rows = any(setup.has_ghosts for setup in setups), []
    for setup in setups:
        agent, encoding = setup.settings["agent"], setup.settings.get("ai")
        rest = f" {setup.name} ".replace(f" {agent} ", " ", 1).replace(f" {encoding} ", " ", 1)
        labels = {"agent": agent, "encoding": encoding or "-", "set-up": rest.strip(), "runs": str(len(setup.runs))}
        rows.append(labels | score_cells(setup, with_ghosts))
    if not any(row["set-up"] for row in rows):
        rows = [{column: cell for column, cell in row.items() if column != "set-up"} for row in rows]
    note = (
        "Test scores. n counts runs where the seed draws a champion or a maze, and episodes otherwise; the other "
        "figures are over those n. Share is the points from dots and pellets over the ceiling, rounded down. "
        "A run has reached the ceiling if all its test episodes have. Equal scores give no interval."
    )
    return Table("scores", "Test scores", note, rows)


def beats_table(setups: Sequence[Setup]) -> Table:
    means = [setup.run_means("score") for setup in setups]
    rows = [
        {"set-up": f"{row}. {setup.name}"}
        | {
            str(column): "-" if column == row else f"{chance_to_beat(ours, theirs):.2f}"
            for column, theirs in enumerate(means, 1)
        }
        for row, (setup, ours) in enumerate(zip(setups, means), 1)
    ]
    note = "The probability that a run of the row has a higher mean test score than a run of the column. A tie is half."
    return Table("beats", "Probability of beating", note, rows)
