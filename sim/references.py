"""How a user's own class or function is named: FILE.py:name; and how a file is named for each seed."""

import glob
import os
import re
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.settings import Settings

SEED = "${seed}"  # stays as it is in the settings of an agent whose runs each have their own file


class UserOptions(Settings, frozen=True, omit_defaults=True):
    """The settings of a part that is a user's own class or function."""

    name: str  # FILE.py:Class
    arguments: dict[str, Any]  # for the class
    traits: tuple[str, ...] = ()  # of an agent: any of "learns", "observes" and "compiled"


def is_reference(name: object) -> bool:
    """Whether a name points to a user's file, and not to a built-in part."""
    return isinstance(name, str) and ".py" in name


def short_name(reference: str) -> str:
    """The reference without the folders, as it stands in logs and tables."""
    file, _, name = reference.rpartition(":")
    return f"{Path(file).name}:{name}"


def file_of(reference: str) -> Path:
    """The file of a FILE.py:name reference."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise InputError(f"'{reference}' is not of the form FILE.py:name.")
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"cannot read {path}: there is no such file.")
    return path.resolve()


def for_seed(value: Any, seed: int) -> Any:
    """A value with a seed in place of each SEED, however deep in its lists and dicts."""
    if isinstance(value, str):
        return seed if value == SEED else value.replace(SEED, str(seed))
    if isinstance(value, dict):
        return {key: for_seed(each, seed) for key, each in value.items()}
    return [for_seed(each, seed) for each in value] if isinstance(value, list) else value


def paths_by_seed(text: str) -> dict[int, str]:
    """The files or folders that a path with SEED names, by seed."""
    parts = os.path.expanduser(text).split(SEED)  # noqa: PTH111  (a Path would drop a leading ./)
    pattern = re.compile("(0|[1-9][0-9]*)".join(map(re.escape, parts)))
    found = (pattern.fullmatch(path) for path in glob.glob("[0-9]*".join(map(glob.escape, parts))))  # noqa: PTH207
    return dict(sorted((int(each[1]), each[0]) for each in found if each and len(set(each.groups())) == 1))
