"""The tables that compare Pac-Man set-ups."""

from collections.abc import Sequence

import numpy as np

from analysis.observations import RUN
from analysis.setups import Setup, common_unit
from analysis.statistics import Interval, Sample, chance_to_beat, interquartile_mean
from analysis.tables import Table, span


def score_interval(setup: Setup) -> Interval:
    """The interval of a set-up's mean score, cut to the scores that are possible."""
    low, high = setup.sample().interval
    max_score = np.inf if setup.has_ghosts else setup.counted("ceiling").max()
    return float(np.maximum(low, 0)), float(np.minimum(high, max_score))


def mean_cells(setup: Setup) -> dict[str, str]:
    """The cells for a set-up's n, mean and interval."""
    scores = setup.sample()
    return {"n": scores.size, "mean": f"{scores.mean:.0f}", "95% interval": span(score_interval(setup))}


def score_cells(setups: Sequence[Setup]) -> list[dict[str, str]]:
    """The score cells of each row of one table. A column names the unit of the median and the rest, unless n does."""
    unit = common_unit(setups)
    with_ghosts = any(setup.has_ghosts for setup in setups)
    rows = []
    is_mixed = any(setup.observations.unit != unit for setup in setups)
    for setup in setups:
        scores, dots, shares = (setup.sample(column, unit).values for column in ("score", "dot_score", "share"))
        cells = mean_cells(setup)
        ceilings = setup.counted("ceiling")
        if is_mixed:
            cells["unit"] = unit
        cells |= {
            "median": f"{np.median(scores):.0f}",
            "IQM": f"{interquartile_mean(scores):.0f}",
            "best": f"{scores.max():.0f}",
        }
        if with_ghosts:
            cells |= {"from dots": f"{dots.mean():.0f}", "from ghosts": f"{(scores - dots).mean():.0f}"}
        cells |= {
            "ceiling": span((ceilings.min(), ceilings.max())) if np.ptp(ceilings) else str(ceilings[0]),
            "share": _percent_rounded_down(shares.mean()),
            "reached": f"{np.count_nonzero(shares == 1)}/{len(shares)}",
        }
        rows.append(cells)
    return rows


def _percent_rounded_down(share: float) -> str:
    """A share to a tenth of a per cent, so that only a full one reads 100.0%."""
    return f"{np.floor(share * 1000 + 1e-9) / 1000:.1%}"


def unit_note(setups: Sequence[Setup]) -> str:
    """A note that says whether `score_cells` are over runs or episodes."""
    if common_unit(setups) == RUN:
        return (
            "In every row, the median, IQM, best and reached are over runs. A run's score is its mean, and it has "
            "reached the ceiling if all its test episodes have."
        )
    return "In every row, the median, IQM, best and reached are over episodes."


def score_table(setups: Sequence[Setup]) -> Table:
    """The table of each set-up's test scores."""
    rows = []
    for setup, cells in zip(setups, score_cells(setups)):
        agent = setup.settings["agent"]
        encoding = setup.settings.get("ai")
        rest = f" {setup.name} ".replace(f" {agent} ", " ", 1).replace(f" {encoding} ", " ", 1)
        labels = {"agent": agent, "encoding": encoding or "-", "set-up": rest.strip(), "runs": str(len(setup.runs))}
        rows.append(labels | cells)
    if not any(row["set-up"] for row in rows):
        rows = [{column: cell for column, cell in row.items() if column != "set-up"} for row in rows]
    note = (
        "Test scores. n counts runs where the seed draws a champion or a maze, and episodes otherwise. A game that "
        f"repeats exactly counts once. {unit_note(setups)} Share is the points from dots and pellets over the "
        "ceiling, rounded down. One run, equal scores and games without chance give no interval."
    )
    return Table("scores", "Test scores", note, rows)


def beats_table(setups: Sequence[Setup]) -> Table:
    """The table of the probability that each set-up beats each other one."""
    unit = common_unit(setups)
    samples = {setup: setup.sample("score", unit) for setup in setups}
    rows = [
        {"set-up": f"{row}. {ours.name}", "n": samples[ours].size}
        | {str(column): _chance(ours, theirs, samples) for column, theirs in enumerate(setups, 1)}
        for row, ours in enumerate(setups, 1)
    ]
    note = (
        f"The probability that one {unit} of the row scores more than one {unit} of the column. A tie is half. "
        f"A single {unit} gives none, unless its game has no chance in it."
    )
    return Table("beats", "Probability of beating", note, rows)


def _chance(ours: Setup, theirs: Setup, samples: dict[Setup, Sample]) -> str:
    if ours.game != theirs.game:
        return "other game"
    if ours is theirs or samples[ours].is_anecdote or samples[theirs].is_anecdote:
        return "-"
    return f"{chance_to_beat(samples[ours].values, samples[theirs].values):.2f}"
