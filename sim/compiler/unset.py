"""Variables that a function may read before it has set them. Python raises then, but Numba would make up a value."""

import ast

from sim.compiler.checking import OWN
from sim.compiler.program import own_nodes

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp


def flag_unset(function: ast.FunctionDef) -> None:
    """Give each such variable a flag that says when it is set. Each doubtful read gets its name as `.flag`."""
    _follow([function], set())
    doubtful = {node.id for node in ast.walk(function) if isinstance(node, ast.Name) and hasattr(node, "flag")}
    for node in list(ast.walk(function)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            for block in (node.body, getattr(node, "orelse", [])):
                block[:] = [each for old in block for each in (old, *_flags(_set_by(old) & doubtful, True, old))]
        if isinstance(node, ast.For):
            node.body[:0] = _flags(_stored(node.target) & doubtful, True, node)
    for node in list(ast.walk(function)):
        if isinstance(node, ast.FunctionDef):
            parameters = {each.arg for each in node.args.args} & doubtful
            node.body[:0] = _flags((_variables(node) & doubtful) - parameters, False, node)
            node.body[:0] = _flags(parameters, True, node)


def _follow(block: list[ast.stmt], unset: set[str]) -> set[str]:
    """Mark the doubtful reads in some statements. Returns what may still be unset after them."""
    for statement in block:
        match statement:
            case ast.FunctionDef(args=arguments, body=body):
                _follow(body, (unset | _variables(statement)) - {each.arg for each in arguments.args})
            case ast.If(test, body, orelse):
                _mark(test, unset)
                unset = _follow(body, unset) | _follow(orelse, unset)
            case ast.For(target, items, body, orelse):
                _mark(items, unset)
                _follow(body, unset - _stored(target))
                _follow(orelse, unset)
            case ast.While(test, body, orelse):
                _mark(test, unset)
                _follow(body, unset)
                _follow(orelse, unset)
            case _:
                _mark(statement, unset)
                if isinstance(statement, ast.AugAssign) and getattr(statement.target, "id", None) in unset:
                    _mark_name(statement.target)
                unset = set() if isinstance(statement, _JUMPS) else unset - _set_by(statement)
    return unset


def _mark(node: ast.AST, unset: set[str]) -> None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in unset:
        _mark_name(node)
    elif isinstance(node, ast.Lambda):
        unset = unset - {each.arg for each in node.args.args}
    elif isinstance(node, _Comprehension):
        unset = unset.difference(*(_stored(each.target) for each in node.generators))
    for child in ast.iter_child_nodes(node):
        _mark(child, unset)


def _mark_name(node: ast.expr) -> None:
    vars(node)["flag"] = _flag_of(ast.unparse(node))


def _flag_of(name: str) -> str:
    return f"{OWN}has_{name}"


def _flags(names: set[str], value: bool, at: ast.stmt) -> list[ast.stmt]:
    flags = (ast.Assign([ast.Name(_flag_of(name), ast.Store())], ast.Constant(value)) for name in sorted(names))
    return [ast.fix_missing_locations(ast.copy_location(each, at)) for each in flags]


def _variables(function: ast.FunctionDef) -> set[str]:
    """The names that a function's own statements set."""
    each = (_stored(node.target) if isinstance(node, ast.For) else _set_by(node) for node in own_nodes(function))
    return set().union(*each)


def _set_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Assign):
        return set().union(*map(_stored, node.targets))
    return _stored(node.target) if isinstance(node, ast.AugAssign | ast.AnnAssign) and node.value else set()


def _stored(target: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
