"""Python's idioms that Numba lacks or runs slowly, each as a function with plain loops.

In a template, a name in capitals stands for an expression, `for EACH in ALL` for a comprehension's loops, and a name
that begins with `_` for one of the compiler's own.
"""

import ast
import copy
import itertools
from collections.abc import Sequence
from typing import Any

from sim.compiler.checking import OWN

COLLECT = """
_items = []
for EACH in ALL:
    _items.append(ITEM)
return _items
"""
SUM = """
_total = START
for EACH in ALL:
    _total = _total + ITEM
return _total
"""
ANY = """
for EACH in ALL:
    if ITEM:
        return True
return False
"""
ALL = """
for EACH in ALL:
    if not ITEM:
        return False
return True
"""
_EXTREME = """
_found = False
for EACH in ALL:
    _item = ITEM
    _rating = KEY(_item)
    if not _found:
        _found, _best, _top = True, _item, _rating
    elif _rating {beats} _top:
        _best, _top = _item, _rating
if not _found:
    {otherwise}
return _best
"""
SORTED = """
_items = [ITEM for EACH in ALL]
_sign = -1 if REVERSE else 1
_order = _sorted([(KEY(_items[_at]), _sign * _at) for _at in range(len(_items))])
return [_items[_sign * _pair[1]] for _pair in _order][::_sign]
"""
CONTAINS = """
_sought = SOUGHT
for EACH in ALL:
    if _sought == ITEM:
        return True
return False
"""
OR = """
_first = FIRST
return _first if _first else REST
"""
AND = """
_first = FIRST
return REST if _first else _first
"""
IF_SET = """
if not FLAG:
    raise _UnboundLocalError('{} has not been set')
return VALUE
"""
_LOOK_UP = """
_sought = SOUGHT
for _at in range(len(KEYS)):
    if _sought == KEYS[_at]:
        return VALUES[_at]
{otherwise}
"""

_fillings = itertools.count()


def extreme(name: str, has_default: bool) -> str:
    """The template of `min` or `max`."""
    otherwise = "return DEFAULT" if has_default else f"raise ValueError('{name}() has nothing to choose from')"
    return _EXTREME.format(beats=">" if name == "max" else "<", otherwise=otherwise)


def look_up(has_default: bool) -> str:
    """The template of a dict's `get`, or of `[]`."""
    return _LOOK_UP.format(otherwise="return DEFAULT" if has_default else "raise _KeyError('the dict lacks that key')")


def filled(template: str, at: ast.AST, loops: Sequence[ast.comprehension] = (), **parts: ast.expr) -> list[ast.stmt]:
    """A template's statements, with its parts in place and the line of the node `at`."""
    tree = ast.parse(template)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id.startswith("_")]
    variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    suffix = next(_fillings)  # so that one template's variables never hide another's
    for node in names:
        node.id = f"{OWN}{node.id[1:]}{suffix if node.id in variables else ''}"
    for each in ast.walk(tree):
        ast.copy_location(each, at)
    return _Filler(loops, parts).visit(tree).body


class _Filler(ast.NodeTransformer):
    def __init__(self, loops: Sequence[ast.comprehension], parts: dict[str, ast.expr]) -> None:
        self.loops = loops
        self.parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return copy.deepcopy(self.parts.get(node.id, node))

    def visit_Call(self, node: ast.Call) -> Any:
        has_no_key = isinstance(node.func, ast.Name) and node.func.id == "KEY" and "KEY" not in self.parts
        return self.visit(node.args[0]) if has_no_key else self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        return list(self.loops) if _is_each(node) else self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        if not _is_each(node):
            return self.generic_visit(node)
        body = [self.visit(statement) for statement in node.body]
        for loop in reversed(self.loops):
            for condition in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), node)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), node)]
        return body


def _is_each(node: ast.For | ast.comprehension) -> bool:
    return isinstance(node.target, ast.Name) and node.target.id == "EACH"
