"""The names of set-ups: their players, whatever differs in their games, and the other settings that part them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from analysis.loading import StoredRun
from analysis.observations import draws_mazes
from pipeline.config.catalogue import Catalogue
from pipeline.config.yaml_files import dotted
from pipeline.parts import PLAYERS
from pipeline.results.labels import (
    GAME_GROUPS,
    Namesake,
    as_typed,
    completed,
    game_differences,
    group_of,
    to_text,
    told_apart,
)
from pipeline.results.store import CHAMPION
from sim.references import is_reference

BARE_KEYS = ("agent", "ai", "team", "opponent")  # their values speak for themselves
OPTIONAL_KEYS = ("experiment", "test_maze")  # for these, being absent is a choice too

Settings = dict[str, Any]
Group = list[StoredRun]  # the runs of a set-up


def name_setups(groups: list[Group], by: Sequence[str]) -> Iterator[tuple[str, Settings, str, Group]]:
    """The name, settings, game and runs of each set-up, in order. They are all of Pac-Man, or all of capture."""
    firsts = [group[0] for group in groups]
    settings = _settings(firsts)
    games = game_differences((run.settings, run.record.sources) for run in firsts)
    # No name may leave these out.
    required_settings = [game | seeds for game, seeds in zip(games, _seeds(groups, by))]
    rows = [own | required for own, required in zip(settings, required_settings)]
    players = [key for key in differing_keys(settings) if group_of(key) not in GAME_GROUPS]
    required_keys = [key for required in required_settings for key in required]
    keys = list(dict.fromkeys([*by, *BARE_KEYS, *required_keys, *players]))
    optional = [key for key in keys if key in (*by, *BARE_KEYS, *players)]
    names = []
    for row, required in zip(rows, required_settings):
        needed = _needed(row, optional, rows, by)
        names.append(_name(row, [key for key in keys if key in required or key in needed]))
    counts = Counter(names)
    for index in sorted(range(len(rows)), key=lambda index: [_sortable(rows[index].get(key)) for key in keys]):
        name = names[index]
        if counts[name] > 1:  # what is left to tell them apart is the content of a file
            name += f" [{firsts[index].record.setup[:6]}]"
        yield name, settings[index], _tested_game(games[index], settings), groups[index]


def differing_keys(settings: Sequence[Settings]) -> list[str]:
    """The settings that have more than one value, groups first."""
    keys = sorted(
        dict.fromkeys(key for each in settings for key in each), key=lambda key: ("." in key, key not in BARE_KEYS)
    )
    values = {key: {repr(each.get(key)) for each in settings if key in each or key in OPTIONAL_KEYS} for key in keys}
    return [key for key in keys if len(values[key]) > 1]


def _settings(runs: Sequence[StoredRun]) -> list[Settings]:
    """Each run's settings, with namesakes told apart and missing defaults filled in."""
    settings = [dict(run.settings) for run in runs]
    players = [(own, run, role) for own, run in zip(settings, runs) for role in PLAYERS if role in own]
    namesakes = [Namesake(own[role], run.record.sources.get(role), _path(run, role)) for own, run, role in players]
    for (own, _, role), name in zip(players, told_apart(namesakes)):
        own[role] = name
    return completed(settings)


def _path(run: StoredRun, role: str) -> str | None:
    """What tells a player from its namesakes: a user's file, or the run that a saved champion comes from."""
    if f"{role}.run" in run.settings and not is_reference(run.settings[role]):
        source = Path(run.settings[f"{role}.run"])
        return f"{run.settings[role]} {source.parent.name if source.name == CHAMPION else source.name}"
    return run.path_of(role)


def _seeds(groups: list[Group], by: Sequence[str]) -> list[Settings]:
    """Each set-up's seeds, if they were asked for, or if set-ups on random mazes drew different ones."""
    if "seed" in by:
        return [{"seed": group[0].record.seed} for group in groups]
    drawn = [{"seed": _ranges(group)} if draws_mazes(group[0]) else {} for group in groups]
    return drawn if len({each["seed"] for each in drawn if each}) > 1 else [{} for _ in groups]


def _ranges(group: Group) -> str:
    """Its seeds as they are typed, such as 0-4,7."""
    seeds = sorted(run.record.seed for run in group)
    stretches = [[seed for _, seed in each] for _, each in groupby(enumerate(seeds), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{each[0]}-{each[-1]}" if len(each) > 1 else str(each[0]) for each in stretches)


def _tested_game(game: Settings, settings: Sequence[Settings]) -> str:
    """The game that a set-up was tested on, as text. Beside test mazes, `maze` only says where it was trained."""
    has_test_maze = any("test_maze" in each for each in settings)
    return as_typed({key: value for key, value in game.items() if not (has_test_maze and group_of(key) == "maze")})


def _needed(row: Settings, keys: Sequence[str], rows: list[Settings], first: Sequence[str]) -> list[str]:
    """The keys that a set-up's name must show.

    They are every group, and each setting that parts it from others of the same groups, unless most share its default.
    """
    needed = []
    rivals = rows
    for key in keys:
        alike = [other for other in rivals if other.get(key) == row.get(key)]
        is_telling = len(alike) < len(rivals) and (key in first or not _is_default(row, key))
        if "." not in key or len(alike) <= len(rivals) / 2 or is_telling:
            needed.append(key)
        if "." not in key:
            rivals = alike
    return needed


def _is_default(row: Settings, key: str) -> bool:
    """Whether a setting is at its default. A set-up that lacks it has nothing to show either."""
    return key not in row or (key in _defaults() and row[key] == _defaults()[key])


@cache
def _defaults() -> Settings:
    return dotted(Catalogue().composed({}))


def _name(row: Settings, keys: Sequence[str]) -> str:
    return " ".join(_part(key, to_text(row[key])) for key in keys if key in row)


def _part(key: str, value: str) -> str:
    if key in BARE_KEYS:
        return f"vs {value}" if key == "opponent" else value
    if key.startswith(("inputs.", "control.", "evolution.")):
        key = key.partition(".")[2]
    return f"{key}={value}"


def _sortable(value: Any) -> tuple[float, str]:
    if isinstance(value, int | float):
        return value, ""
    return -np.inf, to_text(value) if value else ""
