"""Boxes for kernels' arguments. Numba unpacks every array on every call, but takes a box as one pointer."""

from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba.experimental import structref

from sim.jit import IS_INTERPRETED, Array, allocating_kernel, internals, rule

# What a kernel needs to call another on a box: the addresses of the two. Interpreted, it is a plain function.
Hook = Any


@structref.register
class BoxType(numba.types.StructRef):
    """Numba's type of a `Box`."""


class Box(structref.StructRefProxy):
    """Values that kernels read as `box.contents`. It does not keep records alive: whoever made it must."""


structref.define_proxy(Box, BoxType, ["contents"])


def boxed(contents: Any) -> Any:
    """A box with these contents."""
    return SimpleNamespace(contents=contents) if IS_INTERPRETED else _new_box(contents)


def direct(function: Any, *arguments: Any) -> Any:
    """A kernel as compiled for arguments like these, to be called without a look at their types."""
    return function if IS_INTERPRETED else internals.entry_point(function, tuple(map(numba.typeof, arguments)))


def hook(function: Any, box: Box) -> Hook:
    """A hook by which `call_hook` calls `function(box, number)`, without knowing what type the box holds."""
    if IS_INTERPRETED:
        return partial(function, box)
    return _function_address(function, numba.typeof(box)), _box_address(internals.memory_of(box))


def _call_interpreted(function: Hook, number: int) -> int:
    return function(number)


call_hook = _call_interpreted if IS_INTERPRETED else internals.call_by_address


def hook_table(hooks: list[Hook]) -> Array:
    """Hooks as one array, for `call_listed`."""
    return np.array(hooks, object) if IS_INTERPRETED else np.array(hooks, np.int64).reshape(-1, 2)


def _call_listed_interpreted(table: Array, index: int, number: int) -> int:
    return table[index](number)


def _call_listed(table: Array, index: int, number: int) -> int:
    return call_hook((table[index, 0], table[index, 1]), number)


call_listed = _call_listed_interpreted if IS_INTERPRETED else rule(_call_listed)


@allocating_kernel
def _new_box(contents: Any) -> Any:
    return Box(contents)


@cache
def _function_address(function: Any, box_type: Any) -> int:
    return internals.function_address(function, (box_type, numba.int64))


@allocating_kernel
def _box_address(memory: Any) -> int:
    return internals.as_integer(memory)
