"""The overrides of a command line, as the axes of a sweep."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, QuotedString, Transformer
from hydra.errors import HydraException

from pipeline.config.aipac_names import read_parameter_file, translate
from pipeline.config.schema import MAX_SEED, PLAYERS
from sim.errors import InputError

MAX_RUNS, MAX_SETUPS = 100_000, 5000
# Hydra's grammar rejects the spaces, accents, brackets and = that paths hold, so these keys bypass it.
PATH_KEYS = {"out", "maze", "maze.path", "test_maze", "test_maze.path", "agent.run", "evolution.fitness", *PLAYERS}


class Axis(NamedTuple):
    key: str  # as typed
    choices: list[dict[str, Any]]  # each is the settings that one value stands for
    adds: bool = False  # typed with +, so the key need not exist yet
    places: Mapping[str, str] = MappingProxyType({})  # for a parameter file: where each setting stands in it


def parse_axis(override: str, options: Callable[[str], list[str]]) -> Axis:
    """`options` lists a config group, for Hydra's glob()."""
    typed_key, equals, text = override.partition("=")
    key = typed_key.lstrip("+")
    if not equals or not re.fullmatch(r"\w+(\.\w+)*", key):
        raise InputError(f"'{override}' is not of the form key=value. See --help.")
    if not text:
        raise InputError(f"{key}= has no value.")
    if key.endswith(".name") and key.count(".") == 1:
        raise InputError(f"{key} is reserved. To choose another, write {key.removesuffix('.name')}=...")
    if key == "params":
        settings, places, remark = read_parameter_file(Path(text.strip("'\"")).expanduser())
        if remark:
            print(remark, file=sys.stderr)
        return Axis(key, [settings], places=places)
    if key in PATH_KEYS and not re.match(r"""['"]|(glob|choice)\(|null$|\[['"]""", text):
        values = _paths(key, text)
        if key in ("team", "opponent"):
            values = [team for value in values for team in _teams(value, options(key))]
    elif key == "seed" and "(" not in text:
        values = list(parse_seeds(text))
    else:
        values = _hydra_values(key, text, options)
    if not values:
        raise InputError(f"{override} is empty, so there is nothing to run.")
    if key == "seed":
        values = list(parse_seeds(",".join(map(str, values))))
    return Axis(key, [translate(key, value) for value in values], adds=typed_key != key)


def parse_seeds(text: str) -> list[int]:
    """Numbers and inclusive ranges, such as 0-4,9."""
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
    if runs > MAX_RUNS:
        raise InputError(f"the sweep has more than the limit of {MAX_RUNS:,} runs.")


def _paths(key: str, text: str) -> list[Any]:
    if key == "out" or Path(text).exists():
        return [text]
    if text.startswith("[") and text.endswith("]"):
        return [[path.strip() for path in text[1:-1].split(",")]]
    return text.split(",")


def _teams(value: Any, built_in: list[str]) -> list[Any]:
    """A file stands for its class `Team`, and a folder for its files, but for helpers whose names start with _."""
    path = Path(str(value)).expanduser()
    if value in built_in or not path.is_dir():
        return [f"{value}:Team" if path.suffix == ".py" else value]
    if files := [file for file in sorted(path.glob("*.py")) if not file.name.startswith(("_", "."))]:
        return [f"{file}:Team" for file in files]
    raise InputError(f"the folder {value} has no team files (*.py).")


def _hydra_values(key: str, text: str, options: Callable[[str], list[str]]) -> list[Any]:
    try:
        override = OverridesParser.create().parse_override(f"key={text}")
        if isinstance(glob := override._value, Glob):
            return list(glob.filter(options(key)))
        if not override.is_sweep_override():
            return [override.value()]
        values = list(islice(override.sweep_iterator(Transformer.identity), MAX_RUNS + 1))
    except HydraException as error:
        raise InputError(f"cannot read {key}={text}: {str(error).splitlines()[0]}") from None
    check_sweep_size(len(values))
    return [value.text if isinstance(value, QuotedString) else value for value in values]
