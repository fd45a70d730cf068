"""The built-in YAML files, read without Hydra. The environments take their rule books and defaults from them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sim.errors import unknown

_INSTALLED = Path(__file__).parent / "yaml"  # where a wheel has them
CONF = _INSTALLED if _INSTALLED.exists() else Path(__file__).parents[1] / "conf"


@cache
def options_of(group: str) -> dict[str, Mapping[str, Any]]:
    """The group's own settings in each of its files, by the file's name. `defaults` lists are not followed."""
    options = {}
    for path in sorted(CONF.glob(f"{group}/*.yaml")):
        body = {key: value for key, value in _read(path).items() if key != "defaults"}
        options[path.stem] = body.get(group, body)  # a file that also sets other groups has its own under a key
    return options


def shared_settings(section: str, group: str, option: str) -> dict[str, Any]:
    """A section of config.yaml, with any changes that a built-in option of a group makes to it."""
    changes = _read(CONF / group / f"{option}.yaml").get(section, {}) if option in options_of(group) else {}
    return {**_read(CONF / "config.yaml")[section], **changes}


@cache
def _read(path: Path) -> Mapping[str, Any]:
    return msgspec.yaml.decode(path.read_bytes())


def chosen_settings(
    options: Mapping[str, Mapping[str, Any]], choice: str | Mapping[str, Any], default: str, group: str
) -> dict[str, Any]:
    """The settings of one option. `choice` is its name, or a dict of changes to the one that its `name` names."""
    changes = dict(choice) if isinstance(choice, Mapping) else {"name": str(choice)}
    name = changes.get("name", default)
    if not isinstance(name, str) or name not in options:
        raise unknown(group, name, options)
    return {**options[name], **changes}


@cache
def rule_books(base: str) -> dict[str, Mapping[str, Any]]:
    """One game's rule books by name: `base`, which has every setting, and each file that changes some of those."""
    files = options_of("rules")
    return {name: {**files[base], **file} for name, file in files.items() if file.keys() <= files[base].keys()}
