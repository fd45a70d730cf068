"""Labels that say how runs differ: in the game that they played, and in what lies behind a shared name."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import NODEFAULT
from msgspec.structs import fields

from pipeline.config.schema import BASE_RULES, GROUPS, base_rules
from pipeline.parts import KINDS
from pipeline.results.identity import digest
from sim.conf import options_of, rule_books
from sim.references import is_reference

MAZE_GROUPS = ("maze", "test_maze")
GAME_GROUPS = (*MAZE_GROUPS, "ghosts", "rules", "referee")  # all else is about the players

Settings = Mapping[str, Any]  # by dotted key, as in a run's record


class Namesake(NamedTuple):
    """An agent, a team or a maze, with what tells it from others of its name."""

    name: str
    source: Any  # its version, or a digest of its content
    path: str | None = None  # as it was typed


def to_text(value: Any) -> str:
    """A value as it is typed on the command line."""
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 run" and "2 runs"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def as_typed(settings: Settings) -> str:
    """Settings as they are typed on the command line."""
    return " ".join(f"{key}={to_text(value)}" for key, value in settings.items())


def group_of(key: str) -> str:
    """The part of a dotted key before the first dot."""
    return key.partition(".")[0]


def told_apart(things: Sequence[Namesake]) -> list[str]:
    """A label for each: its name, and where that stands for several things, its folder or else its version."""
    paths: dict[str, dict[str, str]] = defaultdict(dict)  # by name and version
    for thing in things:
        paths[thing.name].setdefault(_version(thing.source), thing.path or thing.name)
    labels = {}
    for name, versions in paths.items():
        tails = _tails(list(versions.values())) if len(set(versions.values())) > 1 else [name] * len(versions)
        for version, tail in zip(versions, tails):
            labels[name, version] = f"{tail} [{version}]" if tails.count(tail) > 1 else tail
    return [labels[thing.name, _version(thing.source)] for thing in things]


def _version(source: Any) -> str:
    match source:
        case int(number) | [int(number)]:
            return f"v{number}"
    return digest(source)[:6]


def _tails(paths: list[str]) -> list[str]:
    """The paths without the leading folders that do not help to tell them apart."""
    parts = [Path(path).parts for path in paths]
    length = 1
    while len({each[-length:] for each in parts}) < len(set(parts)):
        length += 1
    return [Path(*each[-length:]).as_posix() for each in parts]


def completed(rows: Sequence[Settings]) -> list[dict[str, Any]]:
    """Each run's settings, with the default of any that it lacks and that a run of its kind has.

    A record lacks the settings that a later release added, and some that are at their default.
    """
    keys: dict[Hashable, dict[str, None]] = defaultdict(dict)
    groups = [dict.fromkeys(map(group_of, row)) for row in rows]
    for row in rows:
        for key in row:
            if "." in key:
                keys[_kind(row, group_of(key))][key] = None
    return [
        {key: _defaults(row["game"], group).get(key, "default") for group in own for key in keys[_kind(row, group)]}
        | dict(row)
        for row, own in zip(rows, groups)
    ]


def _kind(row: Settings, group: str) -> Hashable:
    """What decides which of a group's settings can affect a run, and so which of them its record has."""
    has_ghosts = bool(row.get("ghosts.count"))
    if group == "rules":
        return group, row["game"], has_ghosts, bool(row.get("rules.sight"))
    if group in ("inputs", "control", "evolution"):
        drops_clone_penalty = bool(row.get("evolution.fitness") or row.get("evolution.penalize_links"))
        return group, row.get("agent"), row.get("ai"), has_ghosts, drops_clone_penalty
    return group, row.get(group)


@cache
def _defaults(game: str, group: str) -> dict[str, Any]:
    if group == "rules":
        return {f"rules.{name}": value for name, value in base_rules(game).items()}
    schema = KINDS[group].options if group in ("ai", "ghosts") else GROUPS.get(group)
    members = fields(schema) if schema else ()
    return {f"{group}.{each.name}": each.default for each in members if each.default is not NODEFAULT}


def game_differences(runs: Iterable[tuple[Settings, Mapping[str, Any]]]) -> list[dict[str, Any]]:
    """For each run's settings and sources, what parts its game from the others. Equal games get equal answers.

    The runs are all of Pac-Man, or all of capture. What a name such as rules=mspacman implies is not spelt out.
    """
    runs = list(runs)
    has_test_maze = any("test_maze" in settings for settings, _ in runs)
    games = [_game(settings, sources, has_test_maze) for settings, sources in runs]
    for group in MAZE_GROUPS if has_test_maze else ["maze"]:
        for game, name in zip(games, told_apart([game[group] for game in games])):
            game[group] = name
    _name_users_ghosts(games)
    games = completed(games)
    keys = sorted({key for game in games for key in game}, key=lambda key: ("." in key, key))
    telling = [key for key in keys if _is_telling(key, games)]
    if has_test_maze and "maze" in telling:  # or the training maze would pass for the one that was tested on
        telling = list(dict.fromkeys([*MAZE_GROUPS, *telling]))
    return [{key: game[key] for key in telling if key in game} for game in games]


def _game(settings: Settings, sources: Mapping[str, Any], has_test_maze: bool) -> dict[str, Any]:
    """The settings and versions that make up a run's game, with each maze as a `Namesake`."""
    game = {key: value for key, value in settings.items() if group_of(key) in ("game", *GAME_GROUPS)}
    game |= {f"{group}.version": sources[group] for group in ("rules", "ghosts") if group in sources}
    for group in MAZE_GROUPS:
        if group in game:
            path = game.pop(f"{group}.path", None)
            game[group] = Namesake(game[group], sources.get(group), path if isinstance(path, str) else None)
    if has_test_maze and "test_maze" not in game:  # it was tested on its own maze
        game |= {f"test_{key}": value for key, value in game.items() if group_of(key) == "maze"}
        if settings["maze"] == "random":  # test_maze=random draws other mazes than maze=random does
            game["test_maze"] = game["maze"]._replace(name="random (not held out)")
    return game


def _name_users_ghosts(games: Sequence[dict[str, Any]]) -> None:
    """Show the digest of a user's ghosts only where their name and settings do not tell them from others."""
    namesakes = defaultdict(list)
    for game in games:
        if is_reference(game.get("ghosts")):
            source = game.pop("ghosts.version", None)
            namesakes[as_typed({key: game[key] for key in game if group_of(key) == "ghosts"})].append((game, source))
    for alike in namesakes.values():
        for (game, _), name in zip(alike, told_apart([Namesake(game["ghosts"], source) for game, source in alike])):
            game["ghosts"] = name


def _is_telling(key: str, games: Sequence[Settings]) -> bool:
    """Whether a setting differs between the games, in a way that the name of its group does not imply."""
    # A referee's limits bind only users' teams, so a match without them is no other game.
    concerned = [game for game in games if key in game or group_of(key) != "referee"]
    if len({repr(game.get(key)) for game in concerned}) < 2:
        return False
    return any(game[key] != _implied(game, key) for game in games if key in game)


def _implied(game: Settings, key: str) -> Any:
    """The value that the name of a setting's group stands for."""
    group, _, name = key.partition(".")
    if group == "ghosts" and name in (file := options_of("ghosts").get(game["ghosts"], {})):
        return file[name]
    if group == "rules" and (book := rule_books(BASE_RULES[game["game"]]).get(game["rules"])):
        return book.get(name, NODEFAULT)
    return _defaults(game["game"], group).get(key, NODEFAULT)
