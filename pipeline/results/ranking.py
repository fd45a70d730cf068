"""The standings of the teams in some capture runs."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pipeline.results.labels import Namesake, as_typed, game_differences, to_text, told_apart

ROLES = ("team", "opponent")
_OPPOSITES = {"win": "loss", "tie": "tie", "loss": "win"}
_NUMBERS = re.compile(r"-|[+-][0-9.]+%?( to [+-]?[0-9.]+%?)?")


class Pairing(NamedTuple):
    """One run's matches."""

    settings: Mapping[str, Any]
    sources: Mapping[str, Any]
    seed: int
    results: Sequence[str]  # as they are logged, from `team`'s side
    forfeits: Sequence[str | None]
    paths: Mapping[str, str] = {}  # of users' teams by role, as they were typed


class Meeting(NamedTuple):
    """A pairing that counts."""

    number: int  # among the pairings
    teams: tuple[str, str]
    game: Mapping[str, Any]  # its maze, its rules and whatever else parts its game from the others


def verdict(result: str, forfeit: str | None, role: str = "team") -> str:
    """What a logged match is for one side: a win, a tie or a loss. If both forfeit, both lose."""
    if forfeit == "both":
        return "loss"
    return result if role == "team" else _OPPOSITES[result]


def team_names(pairings: Sequence[Pairing]) -> list[tuple[str, str]]:
    """The two teams of each pairing. Namesakes are told apart by their files, versions and settings."""
    teams = []
    options = []
    for pairing in pairings:
        settings = pairing.settings
        for role in ROLES:
            teams.append(Namesake(settings[role], pairing.sources[role], pairing.paths.get(role)))
            options.append({key.partition(".")[2]: settings[key] for key in settings if key.startswith(f"{role}.")})
    names = told_apart(teams)
    namesakes = defaultdict(list)
    for name, own in zip(names, options):
        namesakes[name].append(own)
    differing = {name: _differing(group) for name, group in namesakes.items()}
    names = [
        f"{name} {as_typed({key: own.get(key, 'default') for key in differing[name]})}".rstrip()
        for name, own in zip(names, options)
    ]
    return list(zip(names[::2], names[1::2]))


def _differing(options: list[dict[str, Any]]) -> list[str]:
    keys = dict.fromkeys(key for each in options for key in each)
    return [key for key in keys if len({repr(each.get(key, "default")) for each in options}) > 1]


def contests_of(pairings: Sequence[Pairing]) -> list[list[Meeting]]:
    """The meetings of each game, without a team against itself.

    With one seed, A against B and B against A are the same matches, and a shorter run is the start of a longer
    one. So only the longest counts.
    """
    names = team_names(pairings)
    differences = game_differences((each.settings, each.sources) for each in pairings)
    contests: dict[str, dict[Any, Meeting]] = defaultdict(dict)
    for number, pairing in sorted(enumerate(pairings), key=lambda numbered: len(numbered[1].results)):
        game = {"maze": pairing.settings["maze"], "rules": pairing.settings["rules"]} | differences[number]
        if len(teams := frozenset(names[number])) == 2:
            contests[as_typed(game)][teams, pairing.seed] = Meeting(number, names[number], game)
    return [list(meetings.values()) for meetings in contests.values()]


def standings(pairings: Sequence[Pairing]) -> list[dict[str, Any]]:
    """A row for each team in each contest, with the contest's game. A win is a point and a tie half of one."""
    rows = []
    contests = contests_of(pairings)
    game_keys = dict.fromkeys(key for meetings in contests for key in meetings[0].game)
    for meetings in contests:
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for meeting in meetings:
            pairing = pairings[meeting.number]
            for role, name in zip(ROLES, meeting.teams):
                for result, forfeit in zip(pairing.results, pairing.forfeits):
                    tallies[name][verdict(result, forfeit, role)] += 1
                    if forfeit in (role, "both"):
                        tallies[name]["forfeit"] += 1
        game = meetings[0].game
        rows += [row | {key: to_text(game.get(key, "-")) for key in game_keys} for row in _ranked(tallies)]
    return rows


def _ranked(tallies: Mapping[str, Counter[str]]) -> list[dict[str, Any]]:
    played = {name: tally["win"] + tally["tie"] + tally["loss"] for name, tally in tallies.items()}
    shares = {name: (tally["win"] + tally["tie"] / 2) / played[name] for name, tally in tallies.items()}
    return [
        {
            "rank": 1 + sum(share > shares[name] for share in shares.values()),
            "team": name,
            "points_per_match": round(shares[name], 4),
            "matches": played[name],
            "wins": tallies[name]["win"],
            "ties": tallies[name]["tie"],
            "losses": tallies[name]["loss"],
            "forfeits": tallies[name]["forfeit"],
        }
        for name in sorted(tallies, key=lambda name: (-shares[name], name))
    ]


def as_csv(columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """A table as CSV. A name that a spreadsheet would take for a formula gets an apostrophe in front."""

    def as_text(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) and not _NUMBERS.fullmatch(cell)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in (columns, *rows))
    return text.getvalue()
