"""Classes with properties, methods and items, for code that reads like plain Python and is compiled all the same."""

import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba import extending

from sim.jit import INLINED, internals

C = TypeVar("C", bound=type)


class Wrapper:
    """A class whose only state is the value `inner`. With `@compiled_class`, kernels can make and use one."""

    ITEM: Any = None  # in one with `__len__` and `__getitem__`: a value like its items

    def __init__(self, inner: Any) -> None:
        self.inner = inner


def compiled_class(cls: C) -> C:
    """Let kernels use a `Wrapper`: its properties and methods are compiled as rules."""
    members = vars(cls)
    is_sequence = "__getitem__" in members

    class Type(numba.types.IterableType if is_sequence else numba.types.Type):  # type: ignore[misc]
        def __init__(self, inner: Any) -> None:
            self.inner = inner
            super().__init__(f"{cls.__name__}<{inner}>")

        @property
        def iterator_type(self) -> Any:
            return internals.Walk(self, numba.typeof(members["ITEM"]))

    @extending.register_model(Type)
    class Model(extending.models.StructModel):
        def __init__(self, manager: Any, kind: Type) -> None:
            super().__init__(manager, kind, [("inner", kind.inner)])

    extending.make_attribute_wrapper(Type, "inner", "inner")
    extending.type_callable(cls)(lambda context: lambda inner: Type(inner))

    @extending.lower_builtin(cls, numba.types.Any)
    def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.insert_value(context.get_constant_undef(signature.return_type), values[0], 0)

    def own(function: Callable[..., Any]) -> Callable[..., Any]:
        def choose(self: Any, *arguments: Any) -> Any:
            return function if isinstance(self, Type) else None

        choose.__name__ = choose.__qualname__ = function.__name__  # Numba's errors give this
        choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        return choose

    options = {"strict": False, "jit_options": INLINED}
    for name, member in members.items():
        if isinstance(member, property) and member.fget:
            extending.overload_attribute(Type, name, **options)(own(member.fget))
        elif inspect.isfunction(member) and not name.startswith("_"):
            extending.overload_method(Type, name, **options)(own(member))
    if is_sequence:
        operators = {len: members["__len__"], operator.getitem: members["__getitem__"]}
        for function, method in (operators | {bool: _has_items, operator.not_: _is_empty}).items():
            extending.overload(function, **options)(own(method))
        internals.allow_walking(Type)
    return cls


def _has_items(self: Any) -> bool:
    return len(self) > 0


def _is_empty(self: Any) -> bool:
    return len(self) == 0
