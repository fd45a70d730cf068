"""Every use of Numba's private parts. tests/test_numba.py has a test of each, which fails if Numba changes it."""

import inspect
import itertools
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import NullCache
from numba.extending import intrinsic, overload_method

Compile = Callable[[Any], Any]  # compiles a kernel for a signature, or loads it from the cache

# Code that allocates nothing runs faster without Numba's runtime and its reference counts.
WITHOUT_RUNTIME = {"_nrt": False}
WITH_RUNTIME = {"_nrt": True}


def number_functions_afresh() -> None:
    """Give the functions that are compiled next symbols that no other process has used.

    A symbol's name holds a counter, but not a tuple's class. With every process counting from 1, two cached kernels
    for look-alike tuples could get one name, and one would run in the other's place.
    """
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))


def around_compiling(dispatcher: Any, wrapper: Callable[[Compile, Any], Any]) -> None:
    """Have a kernel call `wrapper(compile, signature)` whenever it meets new types."""
    inner = dispatcher.compile
    dispatcher.compile = lambda signature: wrapper(inner, signature)


@contextmanager
def without_disk_cache(dispatcher: Any) -> Iterator[None]:
    """Have a kernel neither load nor save what it compiles meanwhile."""
    on_disk = dispatcher._cache
    dispatcher._cache = NullCache()
    try:
        yield
    finally:
        dispatcher._cache = on_disk


def overload_on_named_tuples(name: str, signature: inspect.Signature, options: dict[str, Any]) -> None:
    """Let kernels call the method of this name on any NamedTuple, compiled for that tuple's own class."""

    def find(self: Any, *arguments: Any) -> Callable[..., Any]:
        return getattr(self.instance_class, name)

    find.__signature__ = signature  # type: ignore[attr-defined]  # Numba matches the call's arguments to this
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=options)(find)


def entry_point(dispatcher: Any, signature: tuple[Any, ...]) -> Callable[..., Any]:
    """A kernel as compiled for these types, which Python can call without a look at its arguments' types."""
    return _compiled(dispatcher, signature).entry_point


def function_address(dispatcher: Any, signature: tuple[Any, ...]) -> int:
    """The address of a kernel as compiled for these types. It must return an int64."""
    compiled = _compiled(dispatcher, signature)
    assert compiled.signature.return_type == numba.int64
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def _compiled(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    if signature not in dispatcher.overloads:
        dispatcher.compile(signature)
    return dispatcher.overloads[signature]


def memory_of(struct: Any) -> Any:
    """The memory of a `StructRefProxy`, which is all that compiled code is passed for it."""
    return struct._meminfo


@intrinsic
def as_integer(typing_context: Any, pointer: Any) -> Any:
    """In a kernel: the address that `memory_of` stands for."""
    return numba.int64(pointer), lambda context, builder, _, values: builder.ptrtoint(values[0], ir.IntType(64))


@intrinsic
def call_by_address(typing_context: Any, pair: Any, number: Any) -> Any:
    """In a kernel: call `function(struct, number)`, given the addresses of the two. Its errors are passed on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word, convention = numba.int64, context.call_conv
        address, struct = (builder.extract_value(values[0], index) for index in range(2))
        callee = builder.inttoptr(address, convention.get_function_type(word, (word, word)).as_pointer())
        status, result = convention.call_function(builder, callee, word, (word, word), (struct, values[1]))
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return numba.int64(pair, numba.int64), generate
