"""From an instance of a user's class to its `Program`."""

import inspect
import random
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiler.program import LIBRARY, Function, Program, dotted_name, dotted_names, local_names
from sim.compiler.values import is_value, stored
from sim.errors import InputError, unknown

_LIBRARY_KEYS = {id(member): key for key, member in LIBRARY.items()}
_RESIZING = ("add", "append", "clear", "discard", "extend", "insert", "pop", "remove")


def read_program(instance: object, methods: Mapping[str, Sequence[str]], attributes: Sequence[str] = ()) -> Program:
    """The program of any of these methods and attributes that an instance has. A method comes with its parameters."""
    reader = _Reader(instance)
    for name, parameters in methods.items():
        if method := getattr(instance, name, None):
            if not inspect.isroutine(method):
                raise InputError(f"{type(instance).__name__}.{name} must be a method.")
            function = reader.add_function(f"self.{name}", method)
            try:
                inspect.signature(method).bind(*parameters)
            except TypeError:
                raise function.mistake(function.tree(), f"{name} must take (self, {', '.join(parameters)})") from None
    for name in attributes:
        if is_value(value := getattr(instance, name, reader)):
            reader.program.values[f"self.{name}"] = stored(value)
    return reader.program


class _Reader:
    """Follows the names in an instance's methods, and gathers what they stand for."""

    def __init__(self, instance: object) -> None:
        self.instance = instance
        self.program = Program({}, {}, [])
        self.keys: dict[tuple[int, str], str] = {}  # by the identity of an owner, and a name in it
        self.owners: list[object] = []  # kept, so that no identity is used twice
        self.callers: list[str] = []

    def add_function(self, key: str, routine: Any) -> Function:
        """Add a function, after all that it uses."""
        if key in self.program.functions:
            return self.program.functions[key]
        code = getattr(routine, "__func__", routine)
        try:
            lines, first = inspect.getsourcelines(code)
        except (OSError, TypeError):
            raise InputError(f"the source of {routine.__qualname__} cannot be read. Put it in a file.") from None
        function = Function("".join(lines), {}, inspect.ismethod(routine), Path(code.__code__.co_filename).name, first)
        tree = function.tree()
        if hasattr(code, "__wrapped__") or tree.name != code.__code__.co_name:
            raise function.mistake(tree, "a function with a decorator cannot be compiled")
        cells = (cell.cell_contents for cell in code.__closure__ or ())
        own = local_names(tree)
        scope = dict(zip(code.__code__.co_freevars, cells))
        if function.is_method and tree.args.args:
            scope[tree.args.args[0].arg] = routine.__self__
            own.remove(tree.args.args[0].arg)
        self.callers.append(key)
        for node, is_changed in dotted_names(tree):
            root, *path = str(dotted_name(node)).split(".")
            names = scope if root in scope else code.__globals__
            if root not in own and root in names:
                try:
                    self._follow(function, names, root, path, is_changed)
                except (TypeError, AttributeError) as error:
                    raise function.mistake(node, error) from None
        self.callers.pop()
        self.program.functions[key] = function
        return function

    def _follow(self, function: Function, owner: Any, name: str, path: list[str], is_changed: bool) -> None:
        """Find what a dotted name leads to, and add it. Any attributes past a value are left to the compiled code."""
        thing = owner[name]
        dotted = name
        for attribute in path:
            if thing is random or thing is np.random:
                raise TypeError(f"compiled code cannot use {dotted}. Draw from game.random")
            if isinstance(thing, list | set) and attribute in _RESIZING:
                raise TypeError(f"{dotted} cannot grow or shrink. Use an array of a fixed size")
            if is_value(thing) and attribute not in getattr(thing, "_fields", ()) and thing is not self.instance:
                break
            owner, name, dotted = thing, attribute, f"{dotted}.{attribute}"
            thing = _attribute(owner, name)
        thing = getattr(thing, "py_func", thing)  # of one that Numba compiles
        if id(thing) in _LIBRARY_KEYS:
            function.names[dotted] = _LIBRARY_KEYS[id(thing)]
            return
        key = function.names[dotted] = self._key(owner, name)
        if is_value(thing):
            self._add_value(key, dotted, thing, is_changed)
        elif key in self.callers:
            raise TypeError(f"{dotted} calls itself, which cannot be compiled. Use a loop")
        elif _is_users_function(thing):
            self.add_function(key, thing)
        else:
            raise TypeError(f"{dotted} cannot be compiled. Work out what you need from it in __init__")

    def _add_value(self, key: str, dotted: str, value: Any, is_changed: bool) -> None:
        if key not in self.program.values:
            try:
                self.program.values[key] = stored(value)
            except TypeError as error:
                raise TypeError(f"{dotted} holds {error}, which cannot be compiled") from None
        if is_changed and not _can_change(value):
            raise TypeError(
                f"{dotted} changes, so it must begin as what it will hold: a number, a text, a tuple or an array"
            )
        if is_changed and key not in self.program.state:
            self.program.state.append(key)

    def _key(self, owner: Any, name: str) -> str:
        if owner is self.instance:
            return f"self.{name}"
        self.owners.append(owner)
        return self.keys.setdefault((id(owner), name), f"{name}#{len(self.keys)}")


def _attribute(owner: object, name: str) -> Any:
    if isinstance(inspect.getattr_static(owner, name, None), property):
        raise TypeError(f"the property {name} cannot be compiled. Make it a method")
    if not hasattr(owner, name):
        known = (each for each in dir(owner) if not each.startswith("__"))
        hint = "" if isinstance(owner, ModuleType) else " An attribute gets its first value in __init__"
        raise AttributeError(f"{unknown('attribute', name, known)}{hint}")
    return getattr(owner, name)


def _can_change(value: Any) -> bool:
    """Whether a value shows the kind and the size of all that may replace it."""
    if isinstance(value, tuple | list | set | frozenset):
        return bool(value) and all(map(_can_change, value))
    return not isinstance(value, Mapping | None)


def _is_users_function(thing: Any) -> bool:
    code = getattr(getattr(thing, "__func__", thing), "__code__", None)
    module = getattr(thing, "__module__", None) or ""
    return code is not None and module.partition(".")[0] not in ("numpy", *sys.stdlib_module_names)
