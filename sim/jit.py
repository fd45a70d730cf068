"""How paclab uses Numba: the options, and methods on named tuples.

An agent, an encoding or a ghost brain is a NamedTuple with methods. A kernel that is handed one is
compiled for that very class, so its methods are inlined and the result is still cached on disk.
"""

import inspect
import itertools
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.bytecode import FunctionIdentity
from numba.extending import overload_method, register_jitable

from sim.cache import keep_on_disk

Array = np.ndarray
Record = Any  # one element of a structured array; writing to it changes the array
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # compiled, `int` keeps an unsigned type
F = TypeVar("F", bound=Callable[..., Any])

# Rules allocate nothing, so they run without Numba's runtime and its reference counts.
_INLINED = {"forceinline": True, "_nrt": False, "error_model": "numpy"}

_methods: dict[str, inspect.Signature] = {}


def _number_functions_afresh() -> None:
    # A symbol's name holds this counter but not the tuple's class. With every process counting from 1,
    # two cached kernels for look-alike tuples could get one name, and one would run in the other's place.
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))


_number_functions_afresh()


def rule(function: F) -> F:
    """A piece of a kernel. It is inlined, allocates nothing and returns no array."""
    return register_jitable(**_INLINED)(function)


def kernel(function: F) -> F:
    """Compiled code that Python calls. It allocates nothing and releases the GIL."""
    return _cached(function, _nrt=False)


def allocating_kernel(function: F) -> F:
    """A kernel that may make arrays."""
    return _cached(function, _nrt=True)


def _cached(function: F, **options: Any) -> F:
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    compile_for = dispatcher.compile

    def compile_with_new_names(signature: Any) -> Any:
        _number_functions_afresh()
        return compile_for(signature)

    dispatcher.compile = compile_with_new_names
    keep_on_disk(dispatcher)
    return dispatcher


def allow_method(declared: Callable[..., Any]) -> None:
    """Let kernels call the method of this name on any NamedTuple. All of one name must take as many arguments."""
    name, signature = declared.__name__, inspect.signature(declared)
    if name in _methods:
        assert len(signature.parameters) == len(_methods[name].parameters), f"another `{name}` has other arguments"
        return

    def find(self: Any, *arguments: Any) -> Callable[..., Any]:
        return getattr(self.instance_class, name)

    find.__signature__ = _methods[name] = signature  # type: ignore[attr-defined]
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=_INLINED)(find)


def new_record(dtype: np.dtype, **values: Any) -> Record:
    record = np.zeros(1, dtype)[0]
    for name, value in values.items():
        record[name] = value
    return record


def fields(**types: Any) -> np.dtype:
    """A record type whose fields are spelt `record.field`, compiled or not."""
    assert not any(hasattr(np.void, name) for name in types), "NumPy would answer in that field's place"
    return np.dtype((np.record, np.dtype(list(types.items()), align=True)))


def one_buffer(*parts: tuple[Any, int]) -> list[Array]:
    """An array for each (dtype, length), and last the bytes that they all lie in."""
    whole = np.zeros(1, np.dtype([(str(index), dtype, (length,)) for index, (dtype, length) in enumerate(parts)], True))
    return [*(whole[str(index)][0] for index in range(len(parts))), whole.view(np.uint8)]


@rule
def copy_into(target: Array, source: Array) -> None:
    """A slice assignment would allocate, in case the two overlap."""
    for index in range(len(source)):
        target[index] = source[index]
