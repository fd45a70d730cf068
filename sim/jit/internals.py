"""Every use of Numba's private parts. tests/test_numba.py has a test of each, which fails if Numba changes it."""

import copy
import inspect
import itertools
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, imputils
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)

Compile = Callable[[Any], Any]  # compiles a kernel for a signature, or loads it from the cache

# Code that allocates nothing runs faster without Numba's runtime and its reference counts.
WITHOUT_RUNTIME = {"_nrt": False}
WITH_RUNTIME = {"_nrt": True}

_STORES = (numba.core.ir.SetItem, numba.core.ir.StaticSetItem, numba.core.ir.SetAttr)


class _RuleLibrary(JITCodeLibrary):
    """A rule's code, which is only ever copied into kernels.

    Numba would also optimise it alone and make machine code of it, which was over a third of all compiling.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        """The code generator, but that it gives this code no Python globals: nothing holds their address."""
        codegen = copy.copy(self._codegen)
        codegen.set_env = lambda name, environment: None
        return codegen


class RuleCompiler(Compiler):
    """Numba's compiler for a function that Python never calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _RuleLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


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
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=options)(_finder(name, signature))


def overload_as_method(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Have kernels replace a function by the method of that name in its first argument, a NamedTuple."""
    overload(function, strict=False, jit_options=options)(_finder(function.__name__, inspect.signature(function)))


def _finder(name: str, signature: inspect.Signature) -> Callable[..., Any]:
    def find(self: Any, *arguments: Any) -> Callable[..., Any]:
        return getattr(self.instance_class, name)

    find.__signature__ = signature  # type: ignore[attr-defined]  # Numba matches the call's arguments to this
    return find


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
def move_memory(typing_context: Any, target: Any, source: Any) -> Any:
    """In a kernel: copy a contiguous array to the start of another of its type. It checks no length."""
    if target.dtype != source.dtype or target.layout != "C" or source.layout != "C":
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to, origin = (context.make_array(kind)(context, builder, each) for kind, each in zip(signature.args, values))
        size = context.get_abi_sizeof(context.get_data_type(source.dtype))
        cgutils.raw_memmove(builder, to.data, origin.data, origin.nitems, size)

    return numba.void(target, source), generate


def array_in(buffer: Any, start: int, dtype: Any, length: int) -> Any:
    """The array of a type that lies in a buffer of bytes, from byte `start` on.

    In a kernel, it checks nothing. Numba's own slice and view would spend a hundred instructions on each game.
    """
    return buffer[start : start + length * dtype.itemsize].view(dtype)


@type_callable(array_in)
def _type_of_array_in(context: Any) -> Any:
    return lambda buffer, start, dtype, length: numba.types.Array(dtype.dtype, 1, "C")


@lower_builtin(array_in, numba.types.Array, numba.types.Integer, numba.types.DType, numba.types.Integer)
def _array_in(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    array = context.make_array(kind)(context, builder)
    start, length = (context.cast(builder, values[at], signature.args[at], numba.intp) for at in (1, 3))
    data = builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [start])
    size = context.get_constant(numba.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = builder.bitcast(data, array.data.type)
    context.populate_array(array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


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


class Borrowed(numba.types.Type):
    """The type of a pointer to a box's contents, a NamedTuple. Kernels read its fields, and count no reference."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"Borrowed({contents})")


register_model(Borrowed)(models.OpaqueModel)


def contents_address(struct: Any) -> int:
    """The address of a box's contents, to pass for a `Borrowed`."""
    return struct._meminfo.data


@infer_getattr
class _BorrowedFields(AttributeTemplate):
    key = Borrowed

    def generic_resolve(self, pointer: Borrowed, name: str) -> Any:
        return dict(zip(pointer.contents.fields, pointer.contents)).get(name)


@lower_getattr_generic(Borrowed)
def _read_field(context: Any, builder: Any, pointer: Borrowed, value: Any, name: str) -> Any:
    index = pointer.contents.fields.index(name)
    contents = builder.bitcast(value, context.get_value_type(pointer.contents).as_pointer())
    field = builder.load(cgutils.gep_inbounds(builder, contents, 0, index))
    return imputils.impl_ret_borrowed(context, builder, pointer.contents[index], field)


class Walk(numba.types.SimpleIteratorType):
    """The type of an iterator over anything that has `len` and `[]`."""

    def __init__(self, sequence: Any, item: Any) -> None:
        self.sequence = sequence
        super().__init__(f"Walk({sequence})", item)


@register_model(Walk)
class _WalkModel(models.StructModel):
    def __init__(self, manager: Any, walk: Walk) -> None:
        super().__init__(
            manager, walk, [("sequence", walk.sequence), ("index", numba.types.EphemeralPointer(numba.intp))]
        )


def allow_walking(sequence_type: type) -> None:
    """Let kernels loop over the values of a type whose `iterator_type` is a `Walk`."""

    @lower_builtin("getiter", sequence_type)
    def begin(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        walk = context.make_helper(builder, signature.return_type)
        walk.sequence = values[0]
        walk.index = cgutils.alloca_once_value(builder, context.get_constant(numba.intp, 0))
        return walk._getvalue()


@lower_builtin("iternext", Walk)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _take_step(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    [kind] = signature.args
    walk = context.make_helper(builder, kind, values[0])
    index = builder.load(walk.index)
    length = context.compile_internal(builder, _length, numba.intp(kind.sequence), [walk.sequence])
    is_valid = builder.icmp_signed("<", index, length)
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        arguments = [walk.sequence, index]
        result.yield_(context.compile_internal(builder, _item, kind.yield_type(kind.sequence, numba.intp), arguments))
        builder.store(cgutils.increment_index(builder, index), walk.index)


def _length(sequence: Any) -> int:
    return len(sequence)


def _item(sequence: Any, index: int) -> Any:
    return sequence[index]


def stores_of(dispatcher: Any) -> Iterator[tuple[int, Any, Any]]:
    """Each store into an item or a field in a compiled function: its line, the type that fits, and the one given."""
    for compiled in dispatcher.overloads.values():
        types, blocks = compiled.type_annotation.typemap, compiled.type_annotation.blocks.values()
        for store in (each for block in blocks for each in block.find_insts(_STORES)):
            target = types[store.target.name]
            if isinstance(target, numba.types.Record):
                yield store.loc.line, target.typeof(store.attr), types[store.value.name]
            elif isinstance(target, numba.types.Array | numba.types.List):
                yield store.loc.line, target.dtype, types[store.value.name]
