"""Boxes for kernels' arguments. Numba unpacks every array on every call, but takes a box as one pointer."""

from typing import Any

import numba
from llvmlite import ir
from numba.experimental import structref
from numba.extending import intrinsic

from sim.jit import allocating_kernel

Hook = tuple[int, int]  # the addresses of a compiled kernel(box, number) -> number, and of a box

_addresses: dict[tuple[Any, Any], int] = {}


@structref.register
class BoxType(numba.types.StructRef):
    pass


class Box(structref.StructRefProxy):
    """Kernels read `box.contents`. The box does not keep records alive: whoever made it must."""


structref.define_proxy(Box, BoxType, ["contents"])


@allocating_kernel
def boxed(contents: Any) -> Any:
    return Box(contents)


def direct(function: Any, *arguments: Any) -> Any:
    """A kernel as compiled for arguments like these, to be called without a look at their types."""
    signature = tuple(map(numba.typeof, arguments))
    return function.overloads[signature].entry_point if signature in function.overloads else function.compile(signature)


def hook(function: Any, box: Box) -> Hook:
    """What a kernel needs to call `function` on this box without knowing what type it holds."""
    key = (function, box._numba_type_)
    if key not in _addresses:
        signature = (box._numba_type_, numba.int64)
        function.compile(signature)
        compiled = function.overloads[signature]
        assert compiled.signature.return_type == numba.int64
        _addresses[key] = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    return _addresses[key], _address_of(box._meminfo)


@allocating_kernel
def _address_of(meminfo: Any) -> int:
    return _as_integer(meminfo)


@intrinsic
def _as_integer(typing_context: Any, pointer: Any) -> Any:
    return numba.int64(pointer), lambda context, builder, _, values: builder.ptrtoint(values[0], ir.IntType(64))


@intrinsic
def call_hook(typing_context: Any, pair: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word, convention = numba.int64, context.call_conv
        address, box = (builder.extract_value(values[0], index) for index in range(2))
        callee = builder.inttoptr(address, convention.get_function_type(word, (word, word)).as_pointer())
        status, result = convention.call_function(builder, callee, word, (word, word), (box, values[1]))
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return numba.int64(pair, numba.int64), generate
