"""A box for a kernel's arguments. Numba unpacks every array on every call, but takes a box as one pointer."""

from typing import Any

import numba
from numba.experimental import structref

from sim.jit import allocating_kernel


@structref.register
class BoxType(numba.types.StructRef):
    pass


class Box(structref.StructRefProxy):
    """Kernels read `box.contents`. The box does not keep records alive: whoever made it must."""


structref.define_proxy(Box, BoxType, ["contents"])


@allocating_kernel
def boxed(contents: Any) -> Any:
    return Box(contents)


def direct(kernel: Any, *arguments: Any) -> Any:
    """The kernel as compiled for arguments like these, to be called without a look at their types."""
    return kernel.compile(tuple(map(numba.typeof, arguments)))
