"""From overrides to the checked config of every run."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import fields, replace

from pipeline.config.aipac_names import AIPAC_NAMES
from pipeline.config.catalogue import Catalogue
from pipeline.config.interpolation import resolved
from pipeline.config.layers import MAZES, Settings, grids, setups
from pipeline.config.overrides import MAX_SETUPS, check_sweep_size, parse_axis, parse_seeds
from pipeline.config.schema import GAME_GROUPS, Config, budget_name, typed_config
from pipeline.config.yaml_files import Tree, dotted
from pipeline.parts import AGENT, COMPILED, KINDS, PLAYERS
from sim.errors import InputError, unknown, warn
from sim.pacman.inputs.options import BUDGETS
from sim.parts import find_part
from sim.references import SEED, is_reference

Written = dict[str, set[str]]  # each key that the user wrote, and the keys of a run through which it can act
Describe = Callable[[str, float | None], tuple[Tree, tuple[str, ...]]]  # `_describe`, remembered for one sweep


class Sweep(NamedTuple):
    """The config of each run of a command line, and the keys that the user wrote."""

    configs: list[Config]
    written: Written


class Draft(NamedTuple):
    """One set-up, before it is checked."""

    tree: Tree
    settings: Settings  # those that it was given
    choices: Tree  # the option of each group
    files: dict[str, str]  # the keys that the user's files in the groups set, each with its file
    unplaced: set[str]  # the given keys that it does not have
    traits: tuple[str, ...]  # of a user's agent


def compose_sweep(overrides: Sequence[str], multirun: bool = True, config_dir: Path | None = None) -> list[Config]:
    """Every run that the overrides ask for, checked. Of two overrides of one key, the later wins."""
    return read_sweep(overrides, multirun, config_dir).configs


def read_sweep(overrides: Sequence[str], multirun: bool = True, config_dir: Path | None = None) -> Sweep:
    """The runs, and which of their settings the user wrote."""
    catalogue = Catalogue(config_dir)
    now = datetime.now()
    typed = [parse_axis(override, catalogue) for override in overrides]
    drafts: list[Draft] = []
    describe = cache(_describe)
    for grid in grids(typed, multirun, catalogue):
        check_sweep_size(grid.size())
        if len(drafts) + grid.size("seed") > MAX_SETUPS:
            raise InputError(f"the sweep has more than the limit of {MAX_SETUPS:,} set-ups.")
        drafts += [_draft(catalogue, settings, grid.experiment, now, describe) for settings in setups(grid)]
    _check_keys(catalogue, drafts)
    # A series may keep its own mazes, so that a typed one reaches no run.
    sweep = Sweep([], {axis.key: set() for axis in typed if re.fullmatch(r"maze(\.\w+)?", axis.key)})
    for draft in drafts:
        try:
            sweep.configs.extend(_configs(draft, now))
        except InputError as error:
            raise _located(error, draft) from None
        check_sweep_size(len(sweep.configs))
        for key, ways in _written(draft, sweep.configs[-1]).items():
            sweep.written.setdefault(key, set()).update(ways)
    return sweep


def _draft(
    catalogue: Catalogue, settings: Settings, experiment: str | None, now: datetime, describe: Describe
) -> Draft:
    """One set-up's tree: its options composed, and its values assigned.

    A group's key goes to those of its options that have it.
    """
    given = {key: setting.value for key, setting in settings.items()}
    for key, value in given.items():
        if value == "???":
            raise InputError(f"{key} is ???, so it needs a value. Add {key}=...")
    given |= _interpolated_choices(catalogue, given, now)
    picks, values = _split(catalogue, given)
    tree = catalogue.composed(picks) | {"experiment": experiment}
    traits = _insert_users_classes(tree, values, describe)
    added = {key for key, setting in settings.items() if setting.axis.adds or key.startswith("launcher.sbatch.")}
    unplaced = {key for key, value in values.items() if not _assign(tree, key, value, key in added)}
    return Draft(tree, settings, _choices(catalogue, tree) | picks, catalogue.written(picks), unplaced, traits)


def _choices(catalogue: Catalogue, tree: Tree) -> Tree:
    """The option of each group in a tree."""
    nodes = {group: tree.get(group) for group in catalogue.groups}
    return {group: node.get("name") if isinstance(node, dict) else node for group, node in nodes.items()}


def _interpolated_choices(catalogue: Catalogue, given: Tree, now: datetime) -> Tree:
    """The resolved choices of groups that refer to another choice, as in opponent=${team}."""
    chosen = {group: value for group, value in given.items() if group in catalogue.groups}
    pending = [group for group, value in chosen.items() if "${" in str(value)]
    if not pending:
        return {}
    picks, _ = _split(catalogue, {group: value for group, value in chosen.items() if group not in pending})
    paths = {group: path for group in MAZES if (path := given.get(f"{group}.path"))}
    choices = _choices(catalogue, catalogue.composed(picks)) | chosen | paths
    found = {}
    for group in pending:
        try:
            found[group] = resolved(choices, choices, now, group)
        except InputError as error:
            if group not in MAZES:  # a maze's path is resolved later, with every setting at hand
                raise InputError(f"{error}. A choice can refer to other choices, as in opponent=${{team}}.") from None
    return found


def _configs(draft: Draft, now: datetime) -> list[Config]:
    """A draft's checked config for each of its seeds."""
    tree = draft.tree
    seed = resolved(tree, draft.choices, now, "seed") if "${" in str(tree["seed"]) else tree["seed"]
    seeds = parse_seeds(re.sub(r"[\[\]]", "", str(seed)))
    tree = tree | {"agent": _with_seed_kept(tree["agent"])}

    def config_of(values: Tree) -> Config:
        config = typed_config(values)
        return replace(config, agent=replace(config.agent, traits=draft.traits)) if draft.traits else config

    if "${" in repr(tree):
        return [config_of(resolved(tree | {"seed": seed}, draft.choices, now)) for seed in seeds]
    config = config_of(tree | {"seed": seeds[0]})
    return [replace(config, seed=seed) for seed in seeds]


def _with_seed_kept(agent: Tree) -> Tree:
    """An agent's settings with ${seed} escaped where the agent fills it in itself, so that its runs are one set-up."""
    if SEED not in repr(agent) or not isinstance(name := agent.get("module") or agent.get("name"), str):
        return agent
    keys = agent.keys() - {"name"} if is_reference(name) else find_part(AGENT, name).per_seed
    return agent | {key: _escaped(agent[key]) for key in keys if key in agent}


def _escaped(value: Any) -> Any:
    def escape(found: re.Match[str]) -> str:
        before = value[: found.start()]
        return (
            SEED if before.count("${") > before.count("}") else f"\\{SEED}"
        )  # inside another ${...}, it is needed now

    if isinstance(value, dict):
        return {key: _escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return re.sub(rf"(?<!\\){re.escape(SEED)}", escape, value) if isinstance(value, str) else value


def _written(draft: Draft, config: Config) -> Written:
    """The keys that the user wrote for a set-up, each with the keys through which it can act."""
    written = {key: set() if key in draft.settings else {key} for key in draft.files}  # a preset may overwrite it
    for key, setting in draft.settings.items():
        if setting.axis.is_reported:
            written[key] = set() if key in draft.unplaced else {key}
    if draft.tree["experiment"]:  # a preset acts through any of its keys
        written["experiment"] = {key for key, setting in draft.settings.items() if setting.axis.place} - draft.unplaced
    budget = f"ai.{budget_name(config.ghosts)}"
    if budget in written and draft.tree["evolution"].get("generations") is None:
        written[budget].add("evolution.generations")
    for holder, text in dotted(draft.tree).items():
        for key in written.keys() & re.findall(r"\$\{([\w.]+)\}", str(text)):
            written[key].add(holder)
    return written


def _located(error: InputError, draft: Draft) -> InputError:
    """The error with its file, if it is about a setting from one."""
    places = draft.files | {key: setting.axis.place for key, setting in draft.settings.items()}
    for key, place in places.items():
        if place and str(error).startswith((f"{key}=", f"{key}: ", f"unknown {key} ", f"unknown setting '{key}'")):
            return InputError(f"{place}: {error}")
    return error


def _describe(reference: str, seconds: float | None) -> tuple[Tree, tuple[str, ...]]:
    """The keyword arguments of a user's class with their defaults, and its traits as an agent."""
    return find_part(AGENT, reference).module.describe(reference, seconds)


def _insert_users_classes(tree: Tree, values: Tree, describe: Describe) -> tuple[str, ...]:
    """Put a user's class in place of the default, with its keyword arguments as settings. Returns an agent's traits."""
    for group in PLAYERS:
        if group in values:
            tree[group] = {"name": values.pop(group)}
    for group in COMPILED:
        if group in values:
            tree[group] = {key: tree[group][key] for key in BUDGETS if key in tree[group]} | {"name": values.pop(group)}
    seconds = values.get("answer_seconds", tree["answer_seconds"])
    is_limit = isinstance(seconds, int | float) and seconds > 0  # any other is refused with the rest of the config
    traits = {}
    for group in ("agent", *COMPILED):
        if is_reference(name := tree[group].get("name")):
            arguments, traits[group] = describe(name, seconds if is_limit else None)
            for key, default in arguments.items():
                _warn_of_text(f"{group}.{key}", values.get(f"{group}.{key}"), default)
            if group in COMPILED:
                arguments = arguments | _shared_defaults(group, name, arguments)
            tree[group] = arguments | tree[group]
    return traits.get("agent", ())


def _shared_defaults(group: str, reference: str, arguments: Tree) -> Tree:
    """The settings that a user's encoding or ghosts have whatever their class, each with its default."""
    shared = set(KINDS[group].options.__struct_fields__) - {"name"}
    for key in shared & arguments.keys():
        raise InputError(f"{reference} has an argument `{key}`, but {group}.{key} is paclab's own setting. Rename it.")
    return {
        each.name: each.default for each in fields(find_part(KINDS[group], reference).options) if each.name in shared
    }


def _warn_of_text(key: str, value: Any, default: Any) -> None:
    """Warn of text that was likely meant as a value: `no` and `None` are text to Hydra, and so true to Python."""
    if isinstance(value, str) and "${" not in value and (isinstance(default, int | float) or value == "None"):
        warn(f"{key} gets the text {value!r}, but its default is {default}. Write true, false, null or a number.")


def _check_keys(catalogue: Catalogue, drafts: list[Draft]) -> None:
    """Refuse a typed key of a game that is not played, and a key that no run has."""
    games = {draft.tree["game"] for draft in drafts}
    others = {group: game for game, groups in GAME_GROUPS.items() if game not in games for group in groups}
    axes = {key: setting.axis for draft in drafts for key, setting in draft.settings.items()}
    for key, axis in sorted(axes.items()):
        if not axis.place and (game := others.get(key.partition(".")[0])):
            raise InputError(f"{key} is a setting of game={game}. Add game={game}, or leave {key} out.")
    placed = {key for draft in drafts for key in draft.settings.keys() - draft.unplaced}
    for key in sorted(axes.keys() - placed):
        if not axes[key].is_optional:
            error = _unknown_key(catalogue, key, [draft.tree for draft in drafts])
            if axes[key].place:
                raise InputError(f"{axes[key].place}: {error}")
            raise error


def _split(catalogue: Catalogue, settings: Tree) -> tuple[dict[str, str], Tree]:
    """The options of groups, and the plain values."""
    picks = {}
    values = {}
    for key, value in settings.items():
        if key not in catalogue.groups or (key in KINDS and is_reference(value)):
            values[key] = value
        elif str(value) in catalogue.options(key):
            picks[key] = str(value)
        elif key in MAZES and _is_maze_path(value):
            values[f"{key}.path"] = value
        elif isinstance(value, list):
            raise InputError(f"a run has one {key}, not a list. To sweep, write {key}=a,b with -m.")
        elif value is not None or key != "test_maze":
            raise unknown(key, value, catalogue.options(key))
    if "test_maze.path" in values:
        picks.setdefault("test_maze", "default")
    return picks, values


def _is_maze_path(value: Any) -> bool:
    """Whether a value that is no option of a maze group is meant as a path, or a list of them."""
    if not value:
        return False
    return isinstance(value, list) or not str(value).isidentifier() or Path(value).exists()


def _assign(tree: Tree, key: str, value: Any, adds: bool) -> bool:
    """Set a dotted key in the tree, and return whether it has a place there. With `adds`, it may be new."""
    *groups, name = key.split(".")
    for depth, group in enumerate(groups):
        if adds and depth:
            tree.setdefault(group, {})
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
    known = list(dict.fromkeys(name for tree in trees for name in dotted(tree)))
    if group not in catalogue.groups or group not in trees[0]:
        return unknown("setting", key, [*known, *sorted(catalogue.groups), *AIPAC_NAMES])
    chosen = ",".join(dict.fromkeys(str(tree[group].get("name")) for tree in trees))
    if group in ("team", "opponent") and is_reference(chosen):
        return InputError(f"to pass an argument to {chosen}, write +{key}=...")
    theirs = [name for name in known if name.startswith(f"{group}.") and name != f"{group}.name"]
    return InputError(f"{group}={chosen} has no such setting: {unknown('setting', key, theirs)}")
