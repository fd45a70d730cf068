"""The part of Python that can be compiled. A program is checked whenever it is compiled, since a file may hold it."""

import ast
import builtins
from collections.abc import Collection, Mapping

from sim.compiler.program import LIBRARY, Function, Program, dotted_name, local_names
from sim.errors import InputError, unknown
from sim.jit import IS_INTERPRETED

OWN = "paclab_"  # begins each name that the compiler adds

BUILTINS = {
    name: getattr(builtins, name)
    for name in (
        *("abs", "all", "any", "bool", "divmod", "enumerate", "float", "int", "len", "list", "max", "min", "print"),
        *("range", "round", "sorted", "sum", "tuple", "zip", "AssertionError", "RuntimeError", "ValueError"),
        *(("breakpoint",) if IS_INTERPRETED else ()),
    )
}
# Of lists, of dicts and of arrays.
_MEMBERS = (
    *("append", "copy", "count", "extend", "index", "insert", "pop", "remove", "reverse", "sort"),
    *("get", "items", "keys", "values"),
    *("T", "all", "any", "argmax", "argmin", "astype", "fill", "max", "mean", "min", "reshape", "shape", "size", "sum"),
)
_NODES = (
    *(ast.FunctionDef, ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For, ast.While, ast.If, ast.Raise),
    *(ast.Assert, ast.Expr, ast.Pass, ast.Break, ast.Continue, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Lambda),
    *(ast.IfExp, ast.Dict, ast.Set, ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.Compare, ast.Call, ast.Constant),
    *(ast.Attribute, ast.Subscript, ast.Name, ast.List, ast.Tuple, ast.Slice, ast.comprehension, ast.arguments),
    *(ast.arg, ast.keyword, ast.expr_context, ast.boolop, ast.operator, ast.unaryop, ast.cmpop),
)
_CALLED = {
    ast.JoinedStr: "an f-string",
    ast.NamedExpr: "`:=`",
    ast.Starred: "`*` before a value",
    ast.DictComp: "a dict comprehension",
    ast.ImportFrom: "`import`",
    ast.ClassDef: "`class`",
    ast.Delete: "`del`",
}

Members = Mapping[str, Collection[str]]  # of what a program is given, each with the words that it can be, if any


def check(program: Program, members: Members) -> None:
    """Refuse a program that cannot be compiled, or that could reach anything but its own values and its arguments."""
    known = {*LIBRARY, *program.values}
    for key, function in program.functions.items():
        if not known.issuperset(function.names.values()):
            raise InputError(f"the stored program of {function.file} is damaged.")
        _Checker(function, members).visit(function.tree())
        known.add(key)


class _Checker(ast.NodeVisitor):
    def __init__(self, function: Function, members: Members) -> None:
        self.function = function
        self.members = members
        self.locals = local_names(function.tree())
        self.defined: set[str] = set()
        self.enclosing: list[str] = []  # the names of the functions that the node lies in

    def visit(self, node: ast.AST) -> None:
        if not isinstance(node, _NODES):
            what = _CALLED.get(type(node), f"`{type(node).__name__.lower()}`")
            raise self.function.mistake(node, f"{what} cannot be compiled")
        if dotted_name(node) not in self.function.names:
            super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        arguments = node.args
        if node.decorator_list or arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
            raise self.function.mistake(node, "a compiled function takes only plain parameters, and no decorator")
        if self.enclosing and node.name in self.defined:
            raise self.function.mistake(node, f"{node.name} is defined twice. Rename one")
        self.defined.add(node.name if self.enclosing else "")
        self.enclosing.append(node.name)
        self.generic_visit(node)
        self.enclosing.pop()

    def visit_Name(self, node: ast.Name) -> None:
        if node.id.startswith((OWN, "__")):
            raise self.function.mistake(node, f"the name {node.id} is reserved")
        if node.id in self.enclosing[1:] and isinstance(node.ctx, ast.Load):
            raise self.function.mistake(node, f"{node.id} calls itself, which cannot be compiled. Use a loop")
        if node.id in self.locals or node.id in BUILTINS:
            return
        if hasattr(builtins, node.id):
            raise self.function.mistake(node, f"{node.id} cannot be compiled")
        raise self.function.mistake(node, unknown("name", node.id, sorted(self.locals)))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            raise self.function.mistake(node, f"{ast.unparse(node)} is read-only")
        if node.attr not in self.members and node.attr not in _MEMBERS:
            raise self.function.mistake(node, unknown("member", node.attr, [*self.members, *_MEMBERS]))
        self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> None:
        """Refuse a misspelt word, which would never be equal."""
        for member, other in ((node.left, node.comparators[0]), (node.comparators[0], node.left)):
            if isinstance(member, ast.Attribute) and (words := self.members.get(member.attr)):
                for each in getattr(other, "elts", [other]):
                    if isinstance(each, ast.Constant) and isinstance(each.value, str) and each.value not in words:
                        problem = f"{member.attr} is never {each.value!r}. Choose from: {', '.join(words)}"
                        raise self.function.mistake(each, problem)
        self.generic_visit(node)
