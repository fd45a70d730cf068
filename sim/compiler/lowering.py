"""A program's functions, rewritten in the Python that Numba compiles.

Texts become words, attributes become constants or fields of one record, and each statement first notes its line.
"""

import ast
import copy
import itertools
from typing import Any

from sim.compiler import idioms
from sim.compiler.checking import BUILTINS, OWN
from sim.compiler.names import Names
from sim.compiler.program import TAKE_ARRAYS, Function, dotted_name
from sim.compiler.values import Table

MAX_TURNS = 100_000_000  # of all `while` loops in one call

_NOTE_LINE = "_notes.line = LINE"
_COUNT_TURN = f"""
_notes.turns += 1
if _notes.turns > {MAX_TURNS}:
    raise RuntimeError("this loop has not ended after {MAX_TURNS:,} turns")
"""
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp)


class Lowering(ast.NodeTransformer):
    """The rewriter of one function. What an expression needs beforehand is put in front of its statement."""

    def __init__(self, function: Function, names: Names) -> None:
        self.function = function
        self.names = names
        self.before: list[ast.stmt] = []
        self.counter = itertools.count()

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Rewritten statements."""
        outer = self.before
        lowered = []
        for statement in statements:
            is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            self.before = []
            rewritten = ast.Pass() if is_docstring else self.visit(statement)
            lowered += [*_noted(statement), *self.before, ast.copy_location(rewritten, statement)]
        self.before = outer
        return lowered

    def visit(self, node: ast.AST) -> Any:
        if key := self.function.names.get(dotted_name(node) or ""):
            return _placed(self.names.of_key(key, isinstance(getattr(node, "ctx", None), ast.Store)), node)
        return super().visit(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not hasattr(node, "flag") or not isinstance(node.ctx, ast.Load):
            return node
        flag, value = (_placed(ast.Name(name, ast.Load()), node) for name in (node.flag, node.id))
        return self._idiom(idioms.IF_SET.format(node.id), node, None, FLAG=flag, VALUE=value)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.target, ast.Name) and hasattr(node.target, "flag"):
            read = copy.copy(node.target)
            read.ctx = ast.Load()
            check = self.visit(read)
            self.before.append(ast.copy_location(ast.Expr(check), node))
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        node.args.defaults = [self.visit(default) for default in node.args.defaults]
        node.body = self.block(node.body)
        return node

    def visit_If(self, node: ast.If) -> ast.stmt:
        return ast.If(self._test(node.test), self.block(node.body), self.block(node.orelse))

    def visit_For(self, node: ast.For) -> ast.stmt:
        return ast.For(self.visit(node.target), self.visit(node.iter), self.block(node.body), self.block(node.orelse))

    def visit_While(self, node: ast.While) -> ast.stmt:
        body = [*_noted(node), *idioms.filled(_COUNT_TURN, node), *self.block(node.body)]
        return ast.While(self._test(node.test), body, self.block(node.orelse))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        return ast.Assign([self.visit(node.target)], self.visit(node.value)) if node.value else ast.Pass()

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.Assert(self._test(node.test), node.msg)

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return node  # its message stays text

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        return ast.copy_location(ast.IfExp(self._test(node.test), self.visit(node.body), self.visit(node.orelse)), node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        node.operand = self._test(node.operand) if isinstance(node.op, ast.Not) else self.visit(node.operand)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        """`and` or `or` for its value, which need not be a bool."""
        first, *others = node.values
        if all(isinstance(each, ast.Compare) for each in node.values[:-1]):
            return self.generic_visit(node)
        rest = ast.copy_location(ast.BoolOp(node.op, others), node) if len(others) > 1 else others[0]
        return self._idiom(idioms.OR if isinstance(node.op, ast.Or) else idioms.AND, node, None, FIRST=first, REST=rest)

    def _test(self, node: ast.expr) -> ast.expr:
        """An expression for its truth alone."""
        if isinstance(node, ast.BoolOp):
            return ast.copy_location(ast.BoolOp(node.op, [self._test(each) for each in node.values]), node)
        if isinstance(node, ast.Compare | ast.Constant):
            return self.visit(node)
        return _expression("_truth(VALUE)", node, VALUE=self.visit(node))

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _placed(self.names.of_text(node.value), node) if isinstance(node.value, str) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and not isinstance(node.right, ast.Constant):  # or 2 ** -1 would be 0
            node.left = _expression("BASE * 1.0", node, BASE=node.left)
        return node

    def visit_Set(self, node: ast.Set) -> ast.expr:
        return self._refuse(node, "a set can be compiled only after `in`, or as an attribute")

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return self._refuse(node, "a set comprehension cannot be compiled. Use a list")

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        return self._refuse(node, "a dict can be compiled only if it is made outside the method, or read at once")

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return self._define([ast.copy_location(ast.Return(node.body), node)], node, node.args)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.expr:
        return self._idiom(idioms.COLLECT, node, node)

    visit_GeneratorExp = visit_ListComp

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if table := self._table(node.value):
            return self._idiom(idioms.look_up(has_default=False), node, None, SOUGHT=node.slice, **table)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1:
            return self.generic_visit(node)
        left, [operator], [right] = node.left, node.ops, node.comparators
        test: ast.expr
        if isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.Tuple | ast.List | ast.Set):
            # Its items may be of several kinds, which no loop could go over.
            tests = " or ".join(f"_sought == ITEM{index}" for index in range(len(right.elts))) or "False"
            items = {f"ITEM{index}": item for index, item in enumerate(right.elts)}
            test = self._idiom(f"_sought = SOUGHT\nreturn {tests}", node, None, SOUGHT=left, **items)
        elif isinstance(operator, ast.In | ast.NotIn):
            test = self._idiom(idioms.CONTAINS, node, right, SOUGHT=left)
        elif isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            if _is_none(right):  # after `is None`, Numba knows which kind is left
                operator = ast.Is() if isinstance(operator, ast.Eq | ast.Is) else ast.IsNot()
                return ast.copy_location(ast.Compare(self.visit(left), [operator], [right]), node)
            test = _expression("_equal(ONE, OTHER)", node, ONE=self.visit(left), OTHER=self.visit(right))
        else:
            return self.generic_visit(node)
        if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn):
            return _expression("_equal(TEST, False)", node, TEST=test)  # unlike `not`, this suits an array too
        return test

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and (table := self._table(node.func.value)):
            return self._call_on_table(node, node.func.attr, table)
        name = dotted_name(node.func) or ""
        if name in BUILTINS and name not in self.function.names and (lowered := self._builtin(node, name)):
            return lowered
        self.generic_visit(node)
        if self.function.names.get(name) in TAKE_ARRAYS:
            node.args = [_expression("_as_array(VALUE)", node, VALUE=each) for each in node.args]
        if isinstance(node.func, ast.Name) and name not in BUILTINS:  # it may note lines of its own
            return _expression("(CALL, _note(_notes, LINE))[0]", node, CALL=node, LINE=ast.Constant(node.lineno))
        return node

    def _builtin(self, node: ast.Call, name: str) -> ast.expr | None:
        """A call of one of Python's own functions, if it needs rewriting."""
        keywords = {str(keyword.arg).upper(): keyword.value for keyword in node.keywords}
        first, *others = node.args or [ast.Constant(None)]
        if name == "print":
            node.args = [each if isinstance(each, ast.Constant) else self.visit(each) for each in node.args]
            return node
        if name == "bool" and node.args:
            return self._test(first)
        if name == "float" and isinstance(first, ast.Constant) and first.value in ("inf", "-inf", "nan"):
            return _placed(ast.Constant(float(str(first.value))), node)
        if name in ("min", "max") and (keywords or not others):
            items = _placed(ast.List(node.args, ast.Load()), node) if others else first
            return self._idiom(idioms.extreme(name, "DEFAULT" in keywords), node, items, **keywords)
        if name == "sum":
            start = others[0] if others else keywords.get("START", ast.Constant(0))
            return self._idiom(idioms.SUM, node, first, START=start)
        if name == "sorted":
            return self._idiom(idioms.SORTED, node, first, **{"REVERSE": ast.Constant(False), **keywords})
        templates = {"any": idioms.ANY, "all": idioms.ALL, "list": idioms.COLLECT, "tuple": idioms.COLLECT}
        return self._idiom(templates[name], node, first) if name in templates and node.args else None

    def _table(self, node: ast.expr) -> dict[str, ast.expr] | None:
        """The KEYS and VALUES of a dict, if the node is one."""
        if isinstance(node, ast.Dict) and all(node.keys):
            keys = [key for key in node.keys if key]
            return {"KEYS": ast.Tuple(keys, ast.Load()), "VALUES": ast.List(node.values, ast.Load())}
        key = self.function.names.get(dotted_name(node) or "")
        if key and isinstance(self.names.values.get(key), Table):
            return {"KEYS": self.names.of_key(key), "VALUES": self.names.of_table_values(key)}
        return None

    def _call_on_table(self, node: ast.Call, method: str, table: dict[str, ast.expr]) -> ast.expr:
        if method == "get" and node.args:
            sought, default, *_ = [*node.args, ast.Constant(None)]
            return self._idiom(idioms.look_up(has_default=True), node, None, SOUGHT=sought, DEFAULT=default, **table)
        texts = {"keys": "KEYS", "values": "VALUES", "items": "zip(KEYS, VALUES)"}
        if method not in texts:
            self._refuse(node, "a compiled dict cannot change")
        return self.visit(_expression(texts[method], node, **table))

    def _idiom(self, template: str, at: ast.expr, items: ast.expr | None, **parts: ast.expr) -> ast.expr:
        """A call of a new function, which is the template over some items."""
        loops = []
        if isinstance(items, _COMPREHENSIONS):
            loops, parts["ITEM"] = items.generators, items.elt
        elif items:
            name = f"{OWN}each{next(self.counter)}"
            loops, parts["ITEM"] = (
                [ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)],
                ast.Name(name, ast.Load()),
            )
        function = self._define(
            idioms.filled(template, at, loops, **parts), at, ast.arguments([], [], None, [], [], None, [])
        )
        return _placed(ast.Call(function, [], []), at)

    def _define(self, body: list[ast.stmt], at: ast.expr, parameters: ast.arguments) -> ast.expr:
        """Put a new function in front of the statement, and return its name."""
        name = f"{OWN}function{next(self.counter)}"
        definition: Any = ast.parse(f"def {name}(): pass").body[0]
        definition.args, definition.body = parameters, body
        self.before.append(self.visit(ast.fix_missing_locations(ast.copy_location(definition, at))))
        return _placed(ast.Name(name, ast.Load()), at)

    def _refuse(self, node: ast.expr, problem: str) -> ast.expr:
        raise self.names.mistake(node.lineno, problem)


def _noted(statement: ast.stmt) -> list[ast.stmt]:
    return idioms.filled(_NOTE_LINE, statement, LINE=ast.Constant(statement.lineno))


def _expression(template: str, at: ast.AST, **parts: ast.expr) -> ast.expr:
    statement: Any = idioms.filled(template, at, (), **parts)[0]
    return ast.fix_missing_locations(statement).value


def _placed(node: ast.expr, at: ast.AST) -> ast.expr:
    for each in ast.walk(node):
        ast.copy_location(each, at)
    return node


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
