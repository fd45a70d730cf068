"""Table 4: the state machine, both searches and NEAT, under both sets of rules."""

from collections.abc import Iterator

from analysis.page import Section
from analysis.paper.evidence import Evidence, claim_row
from analysis.scores import score_cells
from analysis.tables import Table

RULES = ("aipac", "mspacman")
AGENTS = ("fsm", "mcts_textbook", "mcts", "neat")
COLUMNS = ("n", "mean", "95% interval", "from dots", "from ghosts", "ceiling")


def sections(evidence: Evidence) -> Iterator[Section]:
    """The agents' scores, and whether each beats the state machine."""
    setups = {(rules, agent): evidence.one(f"rules={rules} agent={agent}") for rules in RULES for agent in AGENTS}
    rows = [
        {"rules": rules, "maze": setup.settings["maze"], "agent": agent}
        | {column: cells[column] for column in COLUMNS}
        | {"cleared": f"{(setup.counted('end') == 'cleared').mean():.0%}"}
        for ((rules, agent), setup), cells in zip(setups.items(), score_cells(list(setups.values())))
    ]
    note = "Against AIPac's four ghosts; two levels of mspacman; NEAT with ai=sensors. The write-up gives no figures."
    yield Table("agents", "4. Agents", note, rows)
    claims = [
        claim_row(f"{agent} beats fsm (rules={rules})", setups[rules, agent].sample(), setups[rules, "fsm"].sample())
        for rules in RULES
        for agent in AGENTS[1:]
    ]
    yield Table(
        "agents_claims", "4. Against the state machine", "The write-up offers tree search as the next step.", claims
    )
