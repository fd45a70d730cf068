"""The error that users are meant to read, and the checks on settings that raise it."""

import difflib
import pkgutil
import re
import typing
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

Share = Annotated[float, Meta(ge=0, le=1)]
MAX_FILE_BYTES = 1_000_000


class InputError(ValueError):
    """Bad settings or a bad file. The message names the cause and needs no traceback."""


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A typed group of settings."""


S = TypeVar("S", bound=Settings)


def unknown(what: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest known one or else all of them."""
    by_lower_case = {name.lower(): name for name in known}
    near = difflib.get_close_matches(str(given).lower(), by_lower_case, n=1, cutoff=0.7)
    choices = ", ".join(by_lower_case.values())
    if near:
        hint = f" Did you mean '{by_lower_case[near[0]]}'?"
    else:
        hint = f" Choose from: {choices}." if 0 < len(by_lower_case) <= 30 else ""
    return InputError(f"unknown {what} '{given}'.{hint}")


def checked(schema: type[S], values: Mapping[str, Any], group: str = "") -> S:
    """`values` as an instance of `schema`, or an error that names the setting as users type it."""
    prefix = f"{group}." if group else ""
    if not isinstance(values, Mapping):
        raise InputError(f"'{group}' is a group of settings, so it cannot be {values!r}.")
    for key in values:
        if key not in schema.__struct_fields__:
            raise unknown("setting", f"{prefix}{key}", (prefix + name for name in schema.__struct_fields__))
    try:
        return msgspec.convert(values, schema, strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        if not path:
            raise InputError(f"{group or 'settings'}: {problem}") from None
        key = re.split(r"\W", path)[0]
        if problem.startswith("Invalid enum value"):
            choices = map(str, typing.get_args(typing.get_type_hints(schema)[key]))
            raise unknown(prefix + key, values[key], choices) from None
        raise InputError(f"{prefix}{key}={values[key]} is not valid. {problem}.") from None


def plugin(package: str, name: str, what: str) -> ModuleType:
    """The module of that name in a package of agents, encodings or ghosts: one that has a `build`."""
    names = [module.name for module in pkgutil.iter_modules(import_module(package).__path__)]
    if name in names and _is_plugin(module := import_module(f"{package}.{name}")):
        return module
    raise unknown(what, name, (each for each in names if _is_plugin(import_module(f"{package}.{each}"))))


def _is_plugin(module: ModuleType) -> bool:
    return hasattr(module, "build") and not module.__name__.endswith(".users")


def read_text(path: Path) -> str:
    """A user's small text file, whatever its line ends and with or without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} characters.")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text
