"""Table 8, paclab's own: whether evolving a network's topology helps."""

from collections.abc import Iterator

import numpy as np

from analysis.page import Section
from analysis.paper.evidence import Evidence, Row, claim_row
from analysis.scores import mean_cells
from analysis.setups import Setup
from analysis.tables import Table

GAMES = {"without ghosts": "ghosts=none", "with ghosts": "ghosts=aipac"}
METHODS = {
    "NEAT": "agent=neat experiment=null",
    "NEAT with a fixed topology": "experiment=fixed_topology",
    "CMA-ES": "agent=cmaes",
    "random search": "experiment=random_search",
}


def sections(evidence: Evidence) -> Iterator[Section]:
    """Each method's scores, and NEAT against each of the others."""
    rows, claims = [], []
    for game, ghosts in GAMES.items():
        setups = {method: evidence.one(f"{ghosts} {conditions}") for method, conditions in METHODS.items()}
        rows += [{"game": game, "method": method} | _cells(setup) for method, setup in setups.items()]
        neat = setups.pop("NEAT").sample()
        claims += [claim_row(f"NEAT beats {method}, {game}", neat, setup.sample()) for method, setup in setups.items()]
    budget = evidence.setups[0].settings["evolution.ticks"]
    note = (
        f"Each run may simulate {budget:,} ticks, validation included, and ends with the generation that passes them. "
        "Without ghosts it stops sooner if it reaches the ceiling. Ticks and links are means over the runs."
    )
    yield Table("topology", "8. Does evolving the topology help?", note, rows)
    yield Table("topology_claims", "8. Claims", "No write-up makes these claims.", claims)


def _cells(setup: Setup) -> Row:
    ticks = np.mean([run.history["ticks"][-1] for run in setup.runs])
    links = np.mean([run.links for run in setup.runs])
    costs = {"M ticks": f"{ticks / 1e6:.1f}", "champion's links": f"{links:.0f}"}
    return {"encoding": setup.settings["ai"]} | mean_cells(setup) | costs
