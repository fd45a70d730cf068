"""Table 6: the claims of the two capture teams."""

from collections.abc import Iterator

from analysis.contests import result_interval, result_share
from analysis.page import Section
from analysis.paper.evidence import Evidence, against_figure, claim_row
from analysis.setups import Setup
from analysis.statistics import Sample
from analysis.tables import Table, span

CHOKEPOINT = "team=chokepoint team.guard=false"


def sections(evidence: Evidence) -> Iterator[Section]:
    """Our shares of wins beside the published ones, and the verdicts on the claims."""

    def find(conditions: str, random: bool = True) -> Setup:
        [setup] = [each for each in evidence.all(conditions) if (each.settings["maze"] == "random") == random]
        return setup

    def wins(conditions: str, random: bool = True) -> Sample:
        return find(conditions, random).sample("win")

    with_defender, without = (f"{CHOKEPOINT} opponent=baseline team.defender={value}" for value in ("true", "false"))
    figures = [
        ("chokepoint without the defender: wins", find(without, random=False), "win", 0.55),
        ("chokepoint: wins", find(with_defender, random=False), "win", 0.96),
        ("chokepoint on random maps: wins", find(with_defender), "win", 0.90),
        ("roles, rules=hidden: losses", find("team=roles", random=False), "loss", 0.03),
        ("chokepoint without the defender on random maps: wins", find(without), "win", None),
        ("chokepoint_tuned on random maps: wins", find("team=chokepoint_tuned"), "win", None),
        ("qlearning after 3 matches on random maps: wins", find("team.training_matches=3"), "win", None),
        ("qlearning after 300 matches on random maps: wins", find("team.training_matches=300"), "win", None),
    ]
    rows = []
    for name, setup, result, published in figures:
        interval = result_interval(setup, result)
        share = result_share(setup, result)
        row = {"against baseline": name, "published": f"{published:.0%}" if published else "-", "ours": f"{share:.1%}"}
        verdict = against_figure(interval, published, share) if published else "-"
        rows.append(row | {"n": setup.sample().size, "95% interval": span(interval, "{:.1%}"), "verdict": verdict})
    yield Table("capture", "6. Capture", "On the fixed map, unless a row says otherwise. A tie is not a win.", rows)

    middle, flanks = (wins(f"{CHOKEPOINT} opponent=rush_{way}") for way in ("middle", "flanks"))
    comparisons = [
        ("The midpoint defender adds wins (fixed map)", wins(with_defender, random=False), wins(without, random=False)),
        ("It does better against the middle than the flanks", middle, flanks),
        (
            "Guarding the enemy's crossing does better against the flanks",
            wins("team.guard=true opponent=rush_flanks"),
            flanks,
        ),
        ("Alpha-beta does better at depth 4 than at depth 1", wins("team.depth=4"), wins("team.depth=1")),
        (
            "Q-learning does better after 300 matches than after 3",
            wins("team.training_matches=300"),
            wins("team.training_matches=3"),
        ),
        (
            "Given speed, alpha-beta beats baseline more often than chokepoint does",
            wins("team.depth=4"),
            wins(with_defender),
        ),
        ("Given speed, so does Q-learning", wins("team.training_matches=300"), wins(with_defender)),
    ]
    note = (
        "Shares of wins, on random maps unless a row says otherwise. Each run trains Q-learning afresh, so its shares "
        "are over runs. Alpha-beta and Q-learning both build on the tuned choke-point team's targets, so depth 1 and "
        "3 matches show what the search and the learning add."
    )
    yield Table("capture_claims", "6. Claims", note, [claim_row(*each, "{:.1%}") for each in comparisons])
