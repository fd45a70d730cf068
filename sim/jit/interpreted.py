"""Kernels as plain Python, under NUMBA_DISABLE_JIT=1, with the arithmetic that they have when compiled.

Numba widens a narrow integer before it calculates, and makes a double of a single and any other number. NumPy keeps
both narrow, so it would overflow or round otherwise. So a kernel is handed views whose elements act as Numba's do.
"""

import operator
from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

import numpy as np


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, taking and returning what it does as a kernel."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # the random streams overflow on purpose
            return _for_python(function(*map(_for_kernel, arguments)))

    return call


class Single(np.float32):
    """A float32 that stays one only in arithmetic with another."""

    __array_ufunc__ = None  # NumPy's own numbers then leave the arithmetic to this


def _define(name: str, is_comparison: bool) -> None:
    """Give `Single` the operator of this name."""
    operation = getattr(operator, name)

    def calculate(one: Any, other: Any) -> Any:
        if isinstance(one, np.float32) and isinstance(other, np.float32) and not is_comparison:
            return Single(operation(np.float32(float(one)), np.float32(float(other))))
        return _for_kernel(operation(np.float64(one), np.float64(other)))

    setattr(Single, f"__{name}__", calculate)
    if not is_comparison:
        setattr(Single, f"__r{name}__", lambda self, other: calculate(other, self))


for _name in ("add", "sub", "mul", "truediv", "pow"):
    _define(_name, is_comparison=False)
for _name in ("lt", "le", "gt", "ge"):
    _define(_name, is_comparison=True)


class ArrayView(np.ndarray):
    """An array whose elements are read as a kernel reads them. An index out of bounds raises."""

    def __getitem__(self, index: Any) -> Any:
        return _for_kernel(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _for_python(value))

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self)))


class RecordView:
    """A record whose fields are read as a kernel reads them."""

    record: np.void

    def __init__(self, record: np.void) -> None:
        vars(self)["record"] = record

    def __getattr__(self, name: str) -> Any:
        return _for_kernel(self.record[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self.record[name] = _for_python(value)

    def __repr__(self) -> str:
        return repr(dict(zip(self.record.dtype.names or (), self.record.item())))


def _for_kernel(value: Any) -> Any:
    if isinstance(value, np.generic):
        if isinstance(value, np.void):
            return RecordView(value)
        if isinstance(value, np.float32):
            return Single(value)
        return value if isinstance(value, np.uint64 | np.float64) else value.item()
    if isinstance(value, np.ndarray):
        return value.view(ArrayView)
    if isinstance(value, SimpleNamespace):  # a box
        return SimpleNamespace(contents=_for_kernel(value.contents))
    return _each(_for_kernel, value) if isinstance(value, tuple) else value


def _for_python(value: Any) -> Any:
    if isinstance(value, RecordView):
        return value.record
    if isinstance(value, ArrayView):
        return value.view(np.ndarray)
    if isinstance(value, np.number | np.bool_):
        return value.item()
    return _each(_for_python, value) if isinstance(value, tuple) else value


def _each(convert: Callable[[Any], Any], values: tuple[Any, ...]) -> tuple[Any, ...]:
    """A tuple of the same class, with each member converted."""
    return tuple.__new__(type(values), map(convert, values))
