"""The standings of the teams in some capture runs."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

ROLES = ("team", "opponent")
_NUMBERS = re.compile(r"-|[+-][0-9.]+%?( to [+-]?[0-9.]+%?)?")


class Pairing(NamedTuple):
    """One run's matches."""

    settings: Mapping[str, Any]
    sources: Mapping[str, Any]
    seed: int
    results: Sequence[str]  # from `team`'s side
    forfeits: Sequence[str | None]


def _entrant(pairing: Pairing, role: str) -> dict[str, Any]:
    options = {key.partition(".")[2]: value for key, value in pairing.settings.items() if key.startswith(f"{role}.")}
    return {"": pairing.settings[role], **options, "version": "-".join(map(str, pairing.sources[role]))}


def team_names(pairings: Sequence[Pairing]) -> list[tuple[str, str]]:
    """The two teams of each pairing. Namesakes are told apart by the settings or the versions that differ."""
    entrants = [_entrant(pairing, role) for pairing in pairings for role in ROLES]
    values = defaultdict(set)
    for entrant in entrants:
        for key, value in entrant.items():
            values[entrant[""], key].add(repr(value))
    names = [
        " ".join([each[""], *(f"{key}={value}" for key, value in each.items() if len(values[each[""], key]) > 1)])
        for each in entrants
    ]
    return list(zip(names[::2], names[1::2]))


def contest_of(pairing: Pairing) -> tuple[str, ...]:
    """What matches must have in common to count in one table: the maps and the rules."""
    shared = [f"{key}={value}" for key, value in pairing.settings.items() if key.startswith(("maze", "rules"))]
    return (*(text for text in shared if not text.startswith("maze.path")), str(pairing.sources["maze"]))


def distinct_meetings(pairings: Sequence[Pairing]) -> list[tuple[tuple[str, str], Pairing]]:
    """Without a team against itself. A against B and B against A are the same matches, so they count once."""
    meetings = {}
    for names, pairing in sorted(zip(team_names(pairings), pairings), key=lambda meeting: len(meeting[1].results)):
        if names[0] != names[1]:
            meetings[frozenset(names), pairing.seed, contest_of(pairing)] = names, pairing
    return list(meetings.values())


def standings(pairings: Sequence[Pairing]) -> list[dict[str, Any]]:
    """A row for each team in each contest. A win is a point and a tie half of one; if both forfeit, both lose."""
    tallies: dict[tuple[str, ...], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    labels = {}
    for names, pairing in distinct_meetings(pairings):
        labels[contest_of(pairing)] = {"maze": pairing.settings["maze"], "rules": pairing.settings["rules"]}
        for role, name, victory in zip(ROLES, names, ("win", "loss")):
            tally = tallies[contest_of(pairing)][name]
            for result, forfeit in zip(pairing.results, pairing.forfeits):
                tally["wins" if result == victory else "ties" if result == "tie" and not forfeit else "losses"] += 1
                tally["forfeits"] += forfeit in (role, "both")
    rows = []
    for contest, teams in tallies.items():
        played = {name: tally["wins"] + tally["ties"] + tally["losses"] for name, tally in teams.items()}
        shares = {name: (tally["wins"] + tally["ties"] / 2) / played[name] for name, tally in teams.items()}
        for name in sorted(teams, key=lambda name: (-shares[name], name)):
            rank = 1 + sum(share > shares[name] for share in shares.values())
            counts = {column: teams[name][column] for column in ("wins", "ties", "losses", "forfeits")}
            rows.append(
                {"rank": rank, "team": name, "points_per_match": round(shares[name], 4), "matches": played[name]}
                | counts
                | labels[contest]
            )
    return rows


def as_csv(columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """A name that a spreadsheet would take for a formula gets an apostrophe in front."""

    def as_text(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) and not _NUMBERS.fullmatch(cell)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in (columns, *rows))
    return text.getvalue()
