"""Presets and parameter files, as overrides that lie beneath those which are typed."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.config.aipac_names import read_parameter_file
from pipeline.config.catalogue import Catalogue
from pipeline.config.overrides import Axis, parse_axis, settings_of
from pipeline.config.yaml_files import SWEEPER_PARAMS, Tree, dotted, read_yaml
from sim.conf import CONF
from sim.errors import InputError, unknown

Layer = list[Axis]  # the overrides from one source


class Preset(NamedTuple):
    """A saved command line, or a series of them."""

    layers: list[Layer]  # later ones win
    series: list[Layer]  # the command lines of its `sweeps`


def read_preset(name: str, catalogue: Catalogue, parents: tuple[str, ...] = ()) -> Preset:
    """Read a preset, with those that it starts from. `parents` are the presets that led to this one."""
    if name not in catalogue.options("experiment"):
        raise unknown("experiment", name, catalogue.options("experiment"))
    if name in parents:
        raise InputError(f"the preset {name} names itself: {' -> '.join([*parents, name])}.")
    path = catalogue.files["experiment", name]
    package, defaults, body = read_yaml(path, "")
    lines = body.pop("sweeps", None)

    def placed(axes: Layer) -> Layer:
        return [axis._replace(place=str(path), is_reported=not path.is_relative_to(CONF)) for axis in axes]

    layers: list[Layer] = []
    try:
        series = [placed(_line(line, catalogue)) for line in _checked_lines(lines)]
        own = placed([_body_axis(key, value, catalogue) for key, value in dotted(body, package).items()])
        options = placed([axis for entry in defaults if isinstance(entry, dict) for axis in _options(entry, catalogue)])
        if "_self_" not in defaults:
            defaults = [*defaults, "_self_"]
        for entry in defaults:
            if entry == "_self_":
                layers += [options, own]
            elif not isinstance(entry, dict):
                base = read_preset(_base_name(str(entry), name), catalogue, (*parents, name))
                layers += base.layers
                series = series or base.series
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Preset(layers, series)


def parameter_layer(path: str) -> Layer:
    """An AIPac parameter file as a layer. It lists the settings of all encodings, so idle ones are not reported."""
    settings, places, remarks = read_parameter_file(Path(path).expanduser())
    for remark in remarks:
        print(remark, file=sys.stderr)
    return [
        Axis(key, [{key: value}], place=places.get(key, path), is_reported=False) for key, value in settings.items()
    ]


def _checked_lines(lines: Any) -> list[str]:
    if lines is None:
        return []
    if not lines or not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise InputError("`sweeps` must be a list of command lines, such as `- agent=fsm seed=0-9`.")
    return lines


def _line(line: str, catalogue: Catalogue) -> Layer:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise InputError(f"cannot read `{line}`: {error}.") from None
    return [parse_axis(word, catalogue) for word in words if word not in ("-m", "--multirun")]


def _body_axis(key: str, value: Any, catalogue: Catalogue) -> Axis:
    """The axis of one `key: value` of a preset."""
    if key == "quick":  # only `analysis paper --quick` reads it
        return Axis(key, [{key: value}], is_optional=True)
    name = key.removeprefix(SWEEPER_PARAMS)
    if name == "seed":
        value = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    is_override = name != key or name in catalogue.groups or name in ("seed", "params")
    if isinstance(value, str) and is_override and value != "???":
        return parse_axis(f"{name}={value}", catalogue)
    name = name.lstrip("+")
    return Axis(name, [settings_of(name, value, catalogue)], adds=True)


def _base_name(entry: str, child: str) -> str:
    """The preset that an entry of `defaults` names, by its path from the top or from the child's folder."""
    entry = entry.removesuffix("@_here_").removesuffix("@_global_").removesuffix(".yaml")
    if entry.startswith("/experiment/"):
        return entry.removeprefix("/experiment/")
    if entry.startswith("/"):
        raise InputError(f"`{entry}` is no preset. To choose an option, write `- override /GROUP: OPTION`.")
    return (Path(child).parent / entry).as_posix()


def _options(entry: Tree, catalogue: Catalogue) -> Layer:
    """The axes of an entry of `defaults` such as `override /agent: fsm`."""
    groups = {re.sub(r"^((override|optional)\s+)*/?", "", str(key)): option for key, option in entry.items()}
    return [parse_axis(f"{group}={'null' if each is None else each}", catalogue) for group, each in groups.items()]
