"""Lambda lifting: each inner function becomes one of the module's, and is passed the variables that it had captured.

Numba inlines closures itself, but then drops keyword arguments, and fails on a variable that some path leaves unset.
"""

import ast
from collections.abc import Callable

from sim.compiler.program import own_nodes


def lifted(outermost: ast.FunctionDef, mistake: Callable[[int, str], Exception]) -> list[ast.FunctionDef]:
    """The function and all inside it, none of them nested any more. It must have no lambda or comprehension."""
    functions: dict[str, ast.FunctionDef] = {}
    owners: dict[str, str] = {}
    _rename(outermost, {}, functions, owners)
    captured = _captured(functions, owners)
    for function in functions.values():
        nodes = list(own_nodes(function))
        callees = [node.func for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in functions and node not in callees:
                raise mistake(node.lineno, "a compiled function can only be called, or be the `key` of a choice")
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in functions:
                node.args[:0] = [ast.Name(name, ast.Load()) for name in captured[node.func.id]]
        function.args.args[:0] = map(ast.arg, captured[function.name])
    for function in functions.values():
        _Unnesting().generic_visit(function)
    return list(functions.values())


def _rename(
    function: ast.FunctionDef, outer: dict[str, str], functions: dict[str, ast.FunctionDef], owners: dict[str, str]
) -> None:
    """Give each variable a name that no other has, and note which function owns it."""
    functions[function.name] = function
    nodes = list(own_nodes(function))
    parameters = {each.arg for each in function.args.args}
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    scope = dict(outer)
    for name in sorted(parameters | bound):
        # A parameter may be passed by keyword. So it keeps its name, and is copied to a variable that is renamed.
        scope[name] = f"{name}_{len(owners)}_"
        owners[scope[name]] = function.name
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = scope.get(node.id, node.id)
        elif isinstance(node, ast.FunctionDef):
            node.name = scope[node.name]
            _rename(node, scope, functions, owners)
    for name in parameters:
        copy = ast.Assign([ast.Name(scope[name], ast.Store())], ast.Name(name, ast.Load()))
        function.body.insert(0, ast.copy_location(copy, function))


def _captured(functions: dict[str, ast.FunctionDef], owners: dict[str, str]) -> dict[str, list[str]]:
    """For each function, the variables of others that it uses, itself or through those that it calls."""
    used = {
        name: {node.id for node in own_nodes(function) if isinstance(node, ast.Name) and node.id in owners}
        for name, function in functions.items()
    }
    captured: dict[str, set[str]] = {name: set() for name in functions}
    for _ in functions:
        for name, names in used.items():
            reached = names.union(*(captured[callee] for callee in names & functions.keys()))
            captured[name] = {each for each in reached - functions.keys() if owners[each] != name}
    return {name: sorted(names) for name, names in captured.items()}


class _Unnesting(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node)
