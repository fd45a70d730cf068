"""Typed settings, checked with errors that name them as users type them."""

import re
import typing
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from sim.errors import InputError, unknown

Share = Annotated[float, Meta(ge=0, le=1)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A typed group of settings."""


S = TypeVar("S", bound=Settings)


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own number, bool or string; anything else as it is."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def checked(schema: type[S], values: Mapping[str, Any], group: str = "") -> S:
    """`values` as an instance of `schema`, or an error that names the setting as users type it."""
    prefix = f"{group}." if group else ""
    if not isinstance(values, Mapping):
        raise InputError(f"'{group}' is a group of settings, so it cannot be {values!r}.")
    for key in values:
        if key not in schema.__struct_fields__:
            raise unknown("setting", f"{prefix}{key}", (prefix + name for name in schema.__struct_fields__))
    values = {key: plain(value) for key, value in values.items()}
    try:
        return msgspec.convert(values, schema, strict=False)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):  # the schema's own check, which names the setting itself
            raise error.__cause__ from None
        problem, _, path = str(error).partition(" - at `$.")
        if not path:
            raise InputError(f"{group or 'settings'}: {problem}") from None
        key = re.split(r"\W", path)[0]
        if problem.startswith("Invalid enum value"):
            choices = map(str, typing.get_args(typing.get_type_hints(schema)[key]))
            raise unknown(prefix + key, values[key], choices) from None
        raise InputError(f"{prefix}{key}={values[key]} is not valid. {problem}.") from None
