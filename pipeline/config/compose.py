"""From overrides to the checked config of every run."""

import math
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from pipeline.agents import agent_module
from pipeline.config.aipac_names import AIPAC_NAMES
from pipeline.config.catalogue import Catalogue, Tree
from pipeline.config.overrides import MAX_SETUPS, Axis, check_sweep_size, parse_axis, parse_seeds
from pipeline.config.schema import GAME_GROUPS, PLAYERS, Config, typed_config
from pipeline.user_code import is_reference
from sim.errors import InputError, unknown


def compose_sweep(overrides: Sequence[str], multirun: bool = True, config_dir: Path | None = None) -> list[Config]:
    """Every run that the overrides ask for, checked. Of two overrides of one key, the later wins."""
    catalogue = Catalogue(config_dir)
    axes: dict[str, Axis] = {}
    for axis in (parse_axis(override, catalogue.options) for override in overrides):
        axes.pop(axis.key, None)
        axes[axis.key] = axis
    if "experiment" in axes and (series := _series(catalogue, axes["experiment"])):
        rest = [override for override in overrides if not override.startswith("experiment=")]
        return [config for line in series for config in compose_sweep(_merged(line, rest), True, config_dir)]
    team = dict(override.split("=", 1) for override in overrides).get("team")
    if team and "opponent" not in axes and team not in catalogue.options("team") and Path(team).expanduser().is_dir():
        axes["team"], multirun = _round_robin(axes["team"]), True
    for axis in axes.values():
        if len(axis.choices) > 1 and not multirun:
            raise InputError(f"{axis.key} has {len(axis.choices)} values. Add -m to run them all.")
    check_sweep_size(math.prod(len(axis.choices) for axis in axes.values()))
    typed_seeds = [choice["seed"] for choice in axes.pop("seed").choices] if "seed" in axes else None
    if math.prod(len(axis.choices) for axis in axes.values()) > MAX_SETUPS:
        raise InputError(f"the sweep has more than the limit of {MAX_SETUPS:,} set-ups.")
    try:
        return _configs(_trees(catalogue, list(axes.values())), typed_seeds)
    except InputError as error:
        raise _located(error, list(axes.values())) from None


def _configs(trees: list[Tree], typed_seeds: list[int] | None) -> list[Config]:
    configs = []
    for tree in trees:
        seeds = typed_seeds or parse_seeds(re.sub(r"[\[\]]", "", str(tree["seed"])))
        if "${" in repr(tree):
            configs += [typed_config(_resolved(tree | {"seed": seed})) for seed in seeds]
        else:
            config = typed_config(tree | {"seed": seeds[0]})
            configs += [replace(config, seed=seed) for seed in seeds]
        check_sweep_size(len(configs))
    return configs


def _located(error: InputError, axes: list[Axis]) -> InputError:
    """The error with its file and line, if it is about a value from a parameter file."""
    typed = {key for axis in axes if not axis.places for choice in axis.choices for key in choice}
    for key, place in (pair for axis in axes for pair in axis.places.items()):
        if key not in typed and str(error).startswith((f"{key}=", f"unknown {key} ")):
            return InputError(f"{place}: {error}")
    return error


def _series(catalogue: Catalogue, axis: Axis) -> list[str]:
    """The command lines of presets that are a series of sweeps."""
    names = [choice["experiment"] for choice in axis.choices]
    presets = [catalogue.composed({"experiment": name}) for name in names if name in catalogue.options("experiment")]
    if not any("sweeps" in preset for preset in presets):
        return []
    if len(names) > 1:
        raise InputError("a preset that is a series of sweeps cannot be swept with others.")
    return presets[0]["sweeps"]


def _merged(line: str, overrides: list[str]) -> list[str]:
    """The user's overrides win, but a line that names its maze keeps it."""
    words = shlex.split(line)
    keeps_maze = any(word.startswith("maze=") for word in words)
    return words + [override for override in overrides if not (keeps_maze and override.startswith("maze"))]


def _round_robin(axis: Axis) -> Axis:
    teams = [choice["team"] for choice in axis.choices]
    if len(teams) < 2:
        raise InputError("a round robin needs two or more team files. For one, name an opponent=.")
    return axis._replace(choices=[{"team": team, "opponent": other} for team, other in combinations(teams, 2)])


def _trees(catalogue: Catalogue, axes: list[Axis]) -> list[Tree]:
    """One config for each combination. A group's key goes to those of its options that have it."""
    added = {key for axis in axes if axis.adds for choice in axis.choices for key in choice}
    trees, asked, taken = [], set[str](), set[str]()
    for choices in product(*(axis.choices for axis in axes)):
        picks, values = _split(catalogue, _combined(axes, choices))
        tree = catalogue.composed(picks)
        tree["experiment"] = picks.get("experiment")
        _seat_users(tree, values)
        asked |= values.keys()
        taken |= {key for key, value in values.items() if _assign(tree, key, value, key in added)}
        trees.append(tree)
    _check_game({key for axis in axes for choice in axis.choices for key in choice}, {tree["game"] for tree in trees})
    for key in sorted(asked - taken):
        raise _unknown_key(catalogue, key, trees)
    return trees


def _combined(axes: list[Axis], choices: Sequence[Tree]) -> Tree:
    """What is typed wins over a parameter file, wherever it stands, and drops what that said of the same group."""
    by_key = {axis.key.lower(): choice for axis, choice in zip(axes, choices)}
    from_file, counted = by_key.pop("params", {}), by_key.pop("numberofghosts", {})
    typed = {key: value for choice in by_key.values() for key, value in choice.items()}
    # NumberOfGhosts picks AIPac's ghosts only if no others are named.
    typed = counted | typed if "ghosts.count" in counted else typed | counted
    for group in ("maze", "test_maze"):
        if f"{group}.path" in typed and typed.get(group, "default") != "default":
            raise InputError(f"{group}={typed[group]} and {group}.path name two mazes. Leave one out.")
    return {key: value for key, value in from_file.items() if key.partition(".")[0] not in typed} | typed


def _seat_users(tree: Tree, values: Tree) -> None:
    """Put a user's class in place of the default. An agent's keyword arguments become its settings."""
    for group in PLAYERS:
        if group in values:
            tree[group] = {"name": values.pop(group)}
    if is_reference(name := tree["agent"].get("name")):
        tree["agent"] = agent_module(name).default_arguments(name) | tree["agent"]


def _check_game(keys: set[str], games: set[str]) -> None:
    for game, groups in GAME_GROUPS.items():
        for key in sorted(keys) if game not in games else ():
            if key.partition(".")[0] in groups:
                raise InputError(f"{key} is a setting of game={game}. Add game={game}, or leave {key} out.")


def _split(catalogue: Catalogue, settings: Tree) -> tuple[dict[str, str], Tree]:
    """The options of groups, and the plain values."""
    picks, values = {}, {}
    for key, value in settings.items():
        if key not in catalogue.groups or (key in PLAYERS and is_reference(value)):
            values[key] = value
        elif str(value) in catalogue.options(key):
            picks[key] = str(value)
        elif (
            key.endswith("maze")
            and value
            and (isinstance(value, list) or not str(value).isidentifier() or Path(value).exists())
        ):
            values[f"{key}.path"] = value
        elif value is not None or key not in ("experiment", "test_maze"):
            raise unknown(key, value, catalogue.options(key))
    if "test_maze.path" in values:
        picks.setdefault("test_maze", "default")
    return picks, values


def _assign(tree: Tree, key: str, value: Any, adds: bool) -> bool:
    *groups, name = key.split(".")
    for group in groups:
        if not isinstance(tree.get(group), dict):
            return False
        tree = tree[group]
    if name not in tree and not adds:
        return False
    if isinstance(tree.get(name), dict) and isinstance(value, dict):
        value = tree[name] | value
    tree[name] = value
    return True


def _unknown_key(catalogue: Catalogue, key: str, trees: list[Tree]) -> InputError:
    group = key.partition(".")[0]
    known = list(dict.fromkeys(name for tree in trees for name in _keys(tree)))
    if group not in catalogue.groups or group not in trees[0]:
        return unknown("setting", key, [*known, *sorted(catalogue.groups), *AIPAC_NAMES])
    chosen = ",".join(dict.fromkeys(str(tree[group].get("name")) for tree in trees))
    if group in ("team", "opponent") and is_reference(chosen):
        return InputError(f"to pass an argument to {chosen}, write +{key}=...")
    theirs = [name for name in known if name.startswith(f"{group}.") and name != f"{group}.name"]
    return InputError(f"{group}={chosen} has no such setting: {unknown('setting', key, theirs)}")


def _keys(tree: Tree, prefix: str = "") -> Iterator[str]:
    for key, value in tree.items():
        yield from _keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [f"{prefix}{key}"]


def _resolved(tree: Tree) -> Tree:
    try:
        return OmegaConf.to_container(OmegaConf.create(tree), resolve=True)  # type: ignore[return-value]
    except OmegaConfBaseException as error:
        raise InputError(f"{error.full_key}: {str(error).splitlines()[0]}") from None
