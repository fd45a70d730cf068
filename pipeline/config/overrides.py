"""The overrides of a command line or a preset, as the axes of a sweep."""

import os
import re
from collections import Counter
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override, RangeSweep, Sweep
from hydra.errors import HydraException

from pipeline.config.aipac_names import is_aipacs, translate
from pipeline.config.catalogue import Catalogue
from pipeline.config.hydra_names import GRID, SYNONYMS, is_hydras, refusal, translate_hydra
from pipeline.config.interpolation import resolved
from pipeline.config.schema import MAX_SEED
from pipeline.config.yaml_files import SLURM_TEXT, SLURM_WORDS, SWEEPER_PARAMS, Tree, dotted
from pipeline.parts import COMPILED, PLAYERS
from sim.errors import InputError
from sim.references import SEED, is_reference

MAX_RUNS = 100_000
MAX_SETUPS = 5000
GHOST_COUNT = "NumberOfGhosts"
# Hydra's grammar rejects the spaces, accents, brackets and = that paths hold, so these keys bypass it.
PATH_KEYS = {"out", "maze", "maze.path", "test_maze", "test_maze.path", "agent.run", "evolution.fitness", *PLAYERS}
_HYDRA_SYNTAX = re.compile(r"""['"]|\{\w+:|\[['"]|(glob|choice|range|interval|tag|sort|shuffle|str)\(""")
_NEEDS_CONFIG = re.compile(r"\$\{(?!oc\.env:|hydra:runtime\.cwd)")


class Axis(NamedTuple):
    """One override, with all its values."""

    name: str  # as written
    choices: list[Tree]  # each is the settings that one value stands for
    adds: bool = False  # its keys need not exist yet
    place: str = ""  # the file that it stands in; empty if it was typed
    is_reported: bool = True  # the user is told if it has no effect
    is_optional: bool = False  # it is no error if no run has its keys
    is_folder: bool = False  # its values are the team files of one folder

    @property
    def key(self) -> str:
        """What it sets. Of two axes with one key, the later wins."""
        if self.name.lower() == GHOST_COUNT.lower():
            return GHOST_COUNT
        return ",".join(sorted({key for choice in self.choices for key in choice}))


def parse_axis(override: str, catalogue: Catalogue) -> Axis:
    """Read one override, such as agent=fsm,mcts or ~experiment."""
    if re.match(r"~\w", override):
        return _deletion(override[1:])
    typed_key, equals, text = override.removeprefix(SWEEPER_PARAMS).partition("=")
    name = typed_key.lstrip("+").removeprefix(SWEEPER_PARAMS).lstrip("/")
    if not equals or not re.fullmatch(r"\w[\w.@/-]*", name):
        raise InputError(f"'{override}' is not of the form key=value. See --help.")
    key = _plain_key(name)
    if not text:
        raise InputError(f"{name}= has no value.")
    if key.partition(".")[2] == "name":
        raise InputError(f"{key} is reserved. To choose another, write {key.removesuffix('.name')}=...")
    if "${" in text and _is_needed_early(key, text, catalogue):
        text = str(resolved({key: text}, {}, datetime.now(), key))
    values = _values(key, text, catalogue.options(key))
    if not values:
        raise InputError(f"{override} is empty, so there is nothing to run.")
    choices = [settings_of(key, value, catalogue) for value in values]
    for choice in choices:
        for inner, value in choice.items():
            if SLURM_TEXT.fullmatch(inner) and type(value) in (int, float):
                raise InputError(f"in a dict, Hydra would make a number of {inner}. Write {inner}=... by itself.")
    is_folder = key == "team" and text not in catalogue.options(key) and Path(text).expanduser().is_dir()
    return Axis(name, choices, adds=typed_key.startswith("+"), is_folder=is_folder)


def settings_of(key: str, value: Any, catalogue: Catalogue) -> Tree:
    """The settings, by dotted key, that a key and a value of any shape stand for."""
    settings: Tree = {}
    for leaf, each in dotted(value, key).items():
        group, _, name = leaf.partition(".")
        if is_hydras(leaf):
            settings |= translate_hydra(leaf, each)
        elif name == "name" and (each in catalogue.options(group) or is_reference(each)):
            settings[group] = each
        elif leaf in catalogue.groups and isinstance(each, str):
            settings[leaf] = each.removesuffix(".yaml")
        else:
            settings |= translate(leaf, each)
    return settings


def _plain_key(name: str) -> str:
    """The key without Hydra's `group@package`, or what it is another name for."""
    group, _, package = name.partition("@")
    if name in SYNONYMS or not package or package == group:
        return SYNONYMS.get(name, group)
    if is_hydras(group):
        raise refusal(name)
    raise InputError(f"paclab's groups keep their places, so not {name}. Write {group}=, opponent= or test_maze=.")


def _deletion(text: str) -> Axis:
    """The axis of a ~key override."""
    key = _plain_key(text.partition("=")[0])
    if is_hydras(key):
        raise refusal(key)
    if key not in ("experiment", "test_maze"):
        advice = "ghosts=none" if key == "ghosts" else f"{key}=VALUE, or {key}=null if it may be empty"
        raise InputError(f"~{key} would leave a run without that setting. Write {advice}.")
    return Axis(key, [{key: None}])


def _is_needed_early(key: str, text: str, catalogue: Catalogue) -> bool:
    """Whether its ${...} is resolved before any config is composed, because it decides which are."""
    if key in ("experiment", "params"):
        return True
    return (key in catalogue.groups or key == "seed" or is_aipacs(key)) and not _NEEDS_CONFIG.search(text)


def _values(key: str, text: str, options: list[str]) -> list[Any]:
    """The values that the text after `key=` stands for."""
    if key == "params":
        return [_unquoted(text)]
    if SLURM_TEXT.fullmatch(key):
        return [SLURM_WORDS.get(text.lower(), _unquoted(text))]
    if key == "seed":
        return _seeds(text)
    is_path = key in PATH_KEYS and not _HYDRA_SYNTAX.match(text)
    if key == "agent.run":  # a user's agent may have an argument of this name, such as a number
        is_path &= "/" in text or SEED in text or any(map(os.path.exists, [text, *_split_at_commas(text)]))
    is_path |= key in COMPILED and is_reference(text) and not _HYDRA_SYNTAX.match(text)
    values = _paths(key, text) if is_path else _hydra_values(key, text, options)
    if key in ("team", "opponent"):
        return [team for value in values for team in _teams(value, options)]
    return values


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"(['\"]).*\1", text) else text


def _seeds(text: str) -> list[Any]:
    if "${" in text:
        return [_unquoted(text)]  # it is read once the rest of the config is known
    if _HYDRA_SYNTAX.match(text) or "(" in text:
        text = ",".join(map(str, _hydra_values("seed", text, [])))
    return parse_seeds(text) if text else []


def parse_seeds(text: str) -> list[int]:
    """The seeds in a text of numbers and inclusive ranges, such as 0-4,9."""
    seeds: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,10})(?:-([0-9]{1,10}))?\s*", part)
        if not found or int(found[2] or found[1]) > MAX_SEED:
            raise InputError(
                f"seed={text} is not valid. Expected numbers from 0 to {MAX_SEED}, or a range such as 0-9."
            )
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise InputError(f"seed={part} is an empty range. Did you mean {last}-{first}?")
        check_sweep_size(len(seeds) + last - first + 1)
        seeds.extend(range(first, last + 1))
    seed, count = Counter(seeds).most_common(1)[0]
    if count > 1:
        raise InputError(f"seed={text} repeats seed {seed}.")
    return seeds


def check_sweep_size(runs: int) -> None:
    """Refuse a sweep of more than MAX_RUNS runs."""
    if runs > MAX_RUNS:
        raise InputError(f"the sweep has more than the limit of {MAX_RUNS:,} runs.")


def _paths(key: str, text: str) -> list[Any]:
    if text != "null" and (key == "out" or os.path.exists(text)):  # noqa: PTH110 (Path.exists fails on a long sweep)
        return [text]
    parts = _split_at_commas(text)
    lists = [_split_at_commas(part[1:-1]) if re.fullmatch(r"\[.*\]", part) else part for part in parts]
    return [None if each == "null" else each for each in lists]


def _split_at_commas(text: str) -> list[str]:
    """Split a text at the commas that are not inside a list or a ${...}."""
    parts = [""]
    depth = 0
    for character in text:
        if character in "[{":
            depth += 1
        elif character in "]}":
            depth -= 1
        if character == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _teams(value: Any, built_in: list[str]) -> list[Any]:
    """The teams that a value names.

    A file stands for its class `Team`, and a folder for its files, but for helpers whose names start with _.
    """
    path = Path(str(value)).expanduser()
    if value in built_in or not path.is_dir():
        return [f"{value}:Team" if path.suffix == ".py" else value]
    if files := [file for file in sorted(path.glob("*.py")) if not file.name.startswith(("_", "."))]:
        return [f"{file}:Team" for file in files]
    raise InputError(f"the folder {value} has no team files (*.py).")


def _hydra_values(key: str, text: str, options: list[str]) -> list[Any]:
    try:
        override = OverridesParser.create().parse_override(f"key={text}")
        sweep = override._value
        if isinstance(sweep, Glob):
            return list(sweep.filter(options))
        if not isinstance(sweep, Sweep):
            return [override.value()]
        if isinstance(sweep, RangeSweep):
            check_sweep_size(len(list(islice(sweep.range(), MAX_RUNS + 1))))  # before shuffle() lists it whole
        if not (sweep.tags or override.is_interval_sweep()):
            return list(override.sweep_iterator(Override._convert_value))
    except (HydraException, ValueError) as error:
        raise InputError(f"cannot read {key}={text}: {str(error).splitlines()[0]}") from None
    raise InputError(f"{key}={text}: paclab has no sweeper that reads interval() or tag(). {GRID}")
