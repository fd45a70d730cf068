"""Table 5: greedy, A* and planning ghosts."""

from collections.abc import Iterator

from analysis.page import Section
from analysis.paper.evidence import Evidence, claim_row
from analysis.statistics import Sample, share_interval
from analysis.tables import Table, span
from analysis.traces import ATTACK_RANGE, attack_sides

KINDS = ("greedy", "astar", "planner")


def _cell(sample: Sample, pattern: str) -> str:
    return f"{pattern.format(sample.mean)} ({span(sample.interval, pattern)})"


def sections(evidence: Evidence) -> Iterator[Section]:
    """How each kind of ghost hunts, and the verdicts on the claims."""
    setups = {kind: evidence.one(f"ghosts={kind}") for kind in KINDS}
    stacking = {kind: setups[kind].sample("stacking") for kind in KINDS}
    catch = {kind: setups[kind].sample("first_death_tick") for kind in KINDS}
    sides = {kind: attack_sides(setups[kind]) for kind in KINDS}
    rows = [
        {
            "ghosts": kind,
            "n": setups[kind].sample().size,
            "stacking": _cell(stacking[kind], "{:.1%}"),
            "sides of attack": _cell(sides[kind], "{:.2f}"),
            "first catch, tick": _cell(catch[kind], "{:.0f}"),
            "Pac-Man's score": _cell(setups[kind].sample(), "{:.0f}"),
        }
        for kind in KINDS
    ]
    note = (
        "Chasing the state machine at two thirds of its speed, under rules=mspacman. Sides of attack are the ways out "
        f"that lead to a hunting ghost within {ATTACK_RANGE} ticks, just before the first catch."
    )
    yield Table("ghosts", "5. Ghosts", note, rows)
    pincers = (sides["planner"].values >= 2).astype(float)
    claims = [
        claim_row("Greedy ghosts take longer to the catch than A*", catch["greedy"], catch["astar"]),
        claim_row("A* takes longer to the catch than planning", catch["astar"], catch["planner"]),
        claim_row("Greedy ghosts stack more than planning ones", stacking["greedy"], stacking["planner"], "{:.1%}"),
        claim_row("A* ghosts stack more than planning ones", stacking["astar"], stacking["planner"], "{:.1%}"),
        claim_row("Planning attacks from more sides than A*", sides["planner"], sides["astar"], "{:.2f}"),
        {
            "claim": "Planning always attacks from two sides or more",
            "ours": f"{pincers.mean():.1%} of catches ({span(share_interval(pincers), '{:.1%}')})",
            "n": sides["planner"].size,
            "verdict": "holds" if pincers.all() else "contradicted",
        },
    ]
    yield Table("ghosts_claims", "5. Claims", "The write-up makes these without numbers.", claims)
