"""Compiling a function that is not paclab's own: with bounds checks, and with its faults told in plain words."""

import re
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from numba.extending import overload

from sim.jit import IS_INTERPRETED, internals
from sim.jit.box import Hook
from sim.jit.interpreted import interpreted

_OPTIONS = {"boundscheck": True, "error_model": "python", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_WHOLE = (numba.types.Integer, numba.types.Boolean)
# What Numba calls a type, and what a user would. The first that matches counts.
_KINDS = {
    r"(\w+)<": r"\1",
    r"Word\(": "text",
    r"Ghost\(": "a ghost",
    r"OptionalType\(": "a value that may be None",
    r"(Uni)?Tuple\(": "a tuple",
    r"readonly": "an array that may not change",
    r"(unaligned )?(nested)?array\(": "an array",
    r"(reflected )?list\(": "a list",
    r"u?int\d+|Literal\[int\]": "a whole number",
    r"float\d+": "a float",
    r"bool|Literal\[bool\]": "a bool",
    r"none": "None",
    r"slice": "a slice",
}


class Uncompilable(Exception):
    """Why a function cannot be compiled, and the line at fault if that is known."""

    def __init__(self, line: int | None, reason: str) -> None:
        super().__init__(reason)
        self.line = line


def foreign(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that another foreign one may call."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


def foreign_hook(function: Callable[[Any, int], int], box: Any) -> Hook:
    """A hook that calls `function(contents, number)`, where `contents` has the fields of the NamedTuple in a box."""
    if IS_INTERPRETED:
        return partial(interpreted(function), box.contents)
    contents = numba.typeof(box).field_dict["contents"]
    return _compiled(function, contents)[1], internals.contents_address(box)


@cache
def _compiled(function: Callable[..., int], contents: Any) -> tuple[Any, int]:
    """The compiled function, which must stay alive, and its address."""
    arguments = (internals.Borrowed(contents), numba.int64)
    try:
        with warnings.catch_warnings(action="ignore"):
            dispatcher = numba.njit(numba.int64(*arguments), **_OPTIONS)(function)
    except Exception as error:  # Numba raises all kinds
        raise Uncompilable(_line_of(error, function.__code__.co_filename), _reason(error)) from None
    callees = filter(numba.extending.is_jitted, function.__globals__.values())
    for line, fitting, given in (store for each in callees for store in internals.stores_of(each)):
        given = numba.types.unliteral(getattr(given, "dtype", given))
        is_lost = isinstance(given, numba.types.Float) or (fitting == numba.boolean and given != numba.boolean)
        if isinstance(fitting, _WHOLE) and is_lost:
            # Numba would round it without a word.
            reason = f"this began as {_kind(str(fitting))}, so it cannot hold {_kind(str(given))}. Begin with 0.0"
            raise Uncompilable(line, reason)
    return dispatcher, internals.function_address(dispatcher, arguments)


def _line_of(error: Exception, file: str) -> int | None:
    """The innermost line of the file that an error of Numba's names."""
    found = re.search(rf'{re.escape(file)}(?:", line | \()(\d+)', str(error))
    return int(found[1]) if found else None


def _reason(error: Exception) -> str:
    """The cause of one of Numba's errors, in one line."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    found = re.search(
        r"Cannot unify (?P<pair>.*) for '|Can't unify return type from the following types: (?P<returns>.*)"
        r"|>>> (?P<function>\w+)\((?P<arguments>.*)\)|Unknown attribute '(?P<name>\w+)' of type (?P<owner>.*)"
        r"|Invalid use of (?P<callee>.*) with parameters \((?P<given>.*)\)",
        text,
    )
    if not found:
        lines = (line.strip() for line in text.splitlines())
        return next((line for line in lines if line and not line.startswith("Failed in")), type(error).__name__)[:200]
    if found["pair"] or found["returns"]:
        kinds = " and ".join(dict.fromkeys(map(_kind, _split(found["pair"] or found["returns"]))))
        return f"a variable or a result must keep one kind of value, but here it is {kinds}"
    if found["name"]:
        return f"{_kind(found['owner'])} has no `{found['name']}`"
    name = found["function"] or next(iter(re.findall(r"'(\w+)'\)|^(getiter)", found["callee"])), "")
    given = _split(found["arguments"] or found["given"] or "")
    is_method = len(given) > 1 and given[0].endswith("<") and name != "getitem"
    kinds = " and ".join(map(_kind, given[is_method:])) or "nothing"
    return f"`{''.join(name) or 'this'}` does not work on {kinds}"


def _split(types: str) -> list[str]:
    """The types in a list of Numba's, each cut off at its first bracket."""
    while re.search(r"\([^()]*\)", types):
        types = re.sub(r"\([^()]*\)", "\0", types)
    return [each.replace("\0", "(") for each in re.split(r", | and ", re.sub(r"<[^<>]*>", "<", types)) if each]


def _kind(name: str) -> str:
    for pattern, words in _KINDS.items():
        if found := re.match(pattern, name):
            return found.expand(words)
    return name.partition("(")[0]


def as_array(value: Any) -> Any:
    """A list or a tuple as an array, and anything else as it is. Few of Numba's NumPy functions take those."""
    return np.array(value) if isinstance(value, list | tuple) else value


@overload(as_array, jit_options={"forceinline": True})
def _compiled_as_array(value):  # type: ignore[no-untyped-def]
    if isinstance(value, numba.types.List | numba.types.BaseTuple):
        return lambda value: np.array(value)
    return lambda value: value


def equal(one: Any, other: Any) -> bool:
    """`==`. Numba's own raises if a value that may be None is."""
    return one == other


@overload(equal, jit_options={"forceinline": True})
def _compiled_equal(one, other):  # type: ignore[no-untyped-def]
    nothing = (numba.types.Optional, numba.types.NoneType)
    if isinstance(one, numba.types.NoneType) or isinstance(other, numba.types.NoneType):
        return lambda one, other: one is None and other is None
    if isinstance(one, nothing) or isinstance(other, nothing):
        return lambda one, other: (one is None and other is None) if one is None or other is None else one == other
    return lambda one, other: one == other


def truth(value: Any) -> bool:
    """`bool`. Numba's own raises if a value that may be None is."""
    return bool(value)


@overload(truth, jit_options={"forceinline": True})
def _compiled_truth(value):  # type: ignore[no-untyped-def]
    if isinstance(value, numba.types.Optional):
        return lambda value: value is not None and bool(value)
    return lambda value: bool(value)
