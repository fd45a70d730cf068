"""How a user's own class or function is named: FILE.py:name."""

from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.settings import Settings


class UserOptions(Settings, frozen=True):
    """The settings of a part that is a user's own class or function."""

    name: str  # FILE.py:Class
    arguments: dict[str, Any]  # for the class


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
