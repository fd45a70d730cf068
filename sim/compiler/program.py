"""A user's class as plain data: the source of the functions that it needs, and the values that they read."""

import ast
import hashlib
import math
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
import numpy as np

from sim.errors import InputError

_ON_ARRAYS = "abs all any argmax argmin argsort clip cumsum dot max mean min ones_like sort sum where zeros_like"
_OTHERS = "arange array full ones zeros bool_ float32 float64 int8 int16 int32 int64 uint8"
# NumPy's functions that take a list or a tuple as an array.
TAKE_ARRAYS = {
    **{f"numpy.{name}": each for name, each in vars(np).items() if isinstance(each, np.ufunc)},
    **{f"numpy.{name}": getattr(np, name) for name in _ON_ARRAYS.split()},
}
# What a program may use of the libraries. None of it can reach a file, or memory that is not its own.
LIBRARY = {
    **{f"math.{name}": each for name, each in vars(math).items() if callable(each) and not name.startswith("_")},
    **{f"numpy.{name}": getattr(np, name) for name in _OTHERS.split()},
    **TAKE_ARRAYS,
}


class Function(msgspec.Struct, frozen=True):
    """One of a program's functions."""

    source: str
    names: dict[str, str]  # for each dotted name that it takes from outside: a key of the program's, or of LIBRARY
    is_method: bool  # its first parameter is not passed
    file: str
    line: int

    def tree(self) -> ast.FunctionDef:
        """Its syntax tree, with the line numbers of its file, and without its decorators or any annotation."""
        is_indented = self.source[:1].isspace()
        tree: Any = ast.parse(f"if True:\n{self.source}" if is_indented else self.source)
        ast.increment_lineno(tree, self.line - 1 - is_indented)
        found = tree.body[0].body[0] if is_indented else tree.body[0]
        if not isinstance(found, ast.FunctionDef):
            raise self.mistake(found, "only a function that is written with def can be compiled")
        return _bare(found)

    def changes(self, keys: Collection[str]) -> Iterator[ast.AST]:
        """The nodes at which it changes any of these values."""
        for node, is_changed in dotted_names(self.tree()):
            if is_changed and self.names.get(dotted_name(node) or "") in keys:
                yield node

    def mistake(self, node: ast.AST, problem: object) -> InputError:
        """The error for a mistake at one of its nodes."""
        return InputError(f"{self.file}, line {getattr(node, 'lineno', self.line)}: {as_sentence(str(problem))}")


class Program(msgspec.Struct, frozen=True):
    """All that compiling a class needs. The key of an attribute or a method of the instance is `self.NAME`."""

    functions: dict[str, Function]  # each after those that it calls
    values: dict[str, Any]  # as `values.stored` gives them
    state: list[str]  # the keys of the values that its functions change

    @property
    def digest(self) -> str:
        """A short hash of all that decides how it plays. Where its source lies does not count."""
        functions = {key: (each.source, each.names) for key, each in self.functions.items()}
        return hashlib.sha256(msgspec.json.encode([functions, self.values], order="sorted")).hexdigest()[:10]

    def mentions(self, attribute: str) -> bool:
        """Whether any of its functions reads an attribute of this name."""
        nodes = (node for function in self.functions.values() for node in ast.walk(function.tree()))
        return any(isinstance(node, ast.Attribute) and node.attr == attribute for node in nodes)


def as_sentence(problem: str) -> str:
    """The text with a full stop, unless it has an end already."""
    return problem if problem.endswith((".", "?")) else f"{problem}."


def dotted_name(node: ast.AST) -> str | None:
    """The text of a name such as `self.settings.reach`, or None if the node is anything else."""
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def dotted_names(node: ast.AST, is_changed: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """The whole dotted names in a tree, each with whether it, or an item of it, is assigned to."""
    is_changed |= isinstance(getattr(node, "ctx", None), ast.Store)
    if dotted_name(node):
        yield node, is_changed
        return
    for child in ast.iter_child_nodes(node):
        yield from dotted_names(child, is_changed and isinstance(node, ast.Subscript) and child is node.value)


def local_names(function: ast.FunctionDef) -> set[str]:
    """The names that a function binds, or that any function or comprehension inside it does."""
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.FunctionDef) and node is not function:
            names.add(node.name)
    return names


def own_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """The nodes of a function's body, without what lies inside an inner function."""
    waiting: list[ast.AST] = list(function.body)
    for node in waiting:
        yield node
        if not isinstance(node, ast.FunctionDef):
            waiting += ast.iter_child_nodes(node)


def _bare(function: ast.FunctionDef) -> ast.FunctionDef:
    function.decorator_list = []
    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.copy_location(ast.Constant(None), node)
    return function
