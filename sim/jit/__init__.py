"""How paclab uses Numba: rules, kernels, records, and methods on named tuples.

A part is a NamedTuple with methods. A kernel that is handed one is compiled for that very class, so its methods are
inlined and the result is still cached on disk.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import overload, register_jitable

from sim.jit import internals
from sim.jit.cache import keep_on_disk
from sim.jit.interpreted import interpreted

IS_INTERPRETED = bool(numba.config.DISABLE_JIT)

Array = np.ndarray
Record = Any  # one element of a structured array; writing to it changes the array
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # compiled, `int` keeps an unsigned type
array_in = internals.array_in
F = TypeVar("F", bound=Callable[..., Any])

INLINED = {
    "forceinline": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": internals.RuleCompiler,
    **internals.WITHOUT_RUNTIME,
}
_methods: dict[str, inspect.Signature] = {}  # those that kernels may call, by name

internals.number_functions_afresh()


def rule(function: F) -> F:
    """Mark a function as a piece of a kernel. It is inlined, allocates nothing and returns no array."""
    return register_jitable(**INLINED)(function)


def macro(function: F) -> F:
    """Mark a rule that returns records in a tuple, which Numba can do only by copying its body into the caller."""
    return register_jitable(inline="always", **INLINED)(function)


def by_class(function: F) -> F:
    """Mark a function that only calls the method of its name in its first argument. Kernels go straight to that."""
    internals.overload_as_method(function, INLINED)
    return function


def kernel(function: F) -> F:
    """Compile a function for Python to call. It allocates nothing and releases the GIL."""
    return _compiled(function, internals.WITHOUT_RUNTIME)


def allocating_kernel(function: F) -> F:
    """Compile a kernel that may make arrays."""
    return _compiled(function, internals.WITH_RUNTIME)


def _compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    if IS_INTERPRETED:
        return interpreted(function)
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    internals.around_compiling(dispatcher, _with_new_symbols)
    keep_on_disk(dispatcher)
    return dispatcher


def _with_new_symbols(compile_for: internals.Compile, signature: Any) -> Any:
    internals.number_functions_afresh()
    return compile_for(signature)


def allow_method(declared: Callable[..., Any]) -> None:
    """Let kernels call the method of this name on any NamedTuple. All of one name must take as many arguments."""
    name = declared.__name__
    signature = inspect.signature(declared)
    if name not in _methods:
        _methods[name] = signature
        internals.overload_on_named_tuples(name, signature, INLINED)
    assert len(signature.parameters) == len(_methods[name].parameters), f"another `{name}` takes other arguments"


def new_record(dtype: np.dtype, **values: Any) -> Record:
    """A record with these values, and zeros in its other fields."""
    record = np.zeros(1, dtype)[0]
    for name, value in values.items():
        record[name] = value
    return record


def fields(**types: Any) -> np.dtype:
    """A record type whose fields are spelt `record.field`, compiled or not."""
    assert not any(hasattr(np.void, name) for name in types), "NumPy would answer in that field's place"
    return np.dtype((np.record, np.dtype(list(types.items()), align=True)))


def one_buffer(*parts: tuple[Any, int]) -> list[Array]:
    """Arrays that share one buffer: one for each (dtype, length), and last the bytes that they all lie in."""
    members = [(str(index), dtype, (length,)) for index, (dtype, length) in enumerate(parts)]
    whole = np.zeros(1, np.dtype(members, align=True))
    return [*(whole[str(index)][0] for index in range(len(parts))), whole.view(np.uint8)]


def copy_arrays(targets: Any, sources: Any) -> None:
    """Copy each array in some nested tuples into its counterpart."""
    if isinstance(targets, np.ndarray):
        targets[...] = sources
    else:
        for target, source in zip(targets, sources):
            copy_arrays(target, source)


def copy_into(target: Array, source: Array) -> None:
    """Copy an array to the start of another of its type. A slice assignment would allocate, in case the two overlap."""
    for index in range(len(source)):
        target[index] = source[index]


@overload(copy_into, jit_options=INLINED, strict=False)
def _compiled_copy_into(target: Any, source: Any) -> Any:
    """One `memmove`, unless each index is to be checked."""
    return copy_into if numba.config.BOUNDSCHECK else lambda target, source: internals.move_memory(target, source)
