"""A program as one function, which compiled code calls by its address."""

import ast
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from sim.compiler import idioms
from sim.compiler.checking import BUILTINS, OWN, Members, check
from sim.compiler.lifting import lifted
from sim.compiler.lowering import Lowering
from sim.compiler.names import FILE_STRIDE, Names
from sim.compiler.program import Program
from sim.compiler.unset import flag_unset
from sim.jit import Record, fields, new_record, rule
from sim.jit.foreign import as_array, equal, foreign, truth

_ENTRY = f"""
def {OWN}entry({OWN}sight, {OWN}number):
    {OWN}notes = {OWN}sight.notes
    {OWN}state = {OWN}sight.state
"""


class Entry(NamedTuple):
    """A program's function of `(sight, number)`, where `sight.notes` has the fields `line` and `turns`."""

    function: Callable[[Any, int], int]
    names: Names
    first_state: dict[str, Any]  # by field of `sight.state`

    def new_state(self) -> Record:
        """The program's state as it begins."""
        types = {name: (np.asarray(value).dtype, np.shape(value)) for name, value in self.first_state.items()}
        return new_record(fields(unused="u1", **types), **self.first_state)


def entry_of(program: Program, calls: str, helpers: Mapping[str, Any], members: Members, **state: Any) -> Entry:
    """Check and rewrite a program.

    `calls` is the template of the function's body, in which `_NAME` is a helper and CHOOSE the method `choose`.
    """
    check(program, members)
    names = Names(program)
    module: Any = ast.parse(_ENTRY)
    for key, function in program.functions.items():
        tree = ast.increment_lineno(function.tree(), FILE_STRIDE * names.files.index(function.file))
        tree.name = names.identifiers[key]
        if function.is_method:
            tree.args.args = tree.args.args[1:]
        flag_unset(tree)
        module.body[0].body.append(Lowering(function, names).visit(tree))
    methods = {key.removeprefix("self.").upper(): names.of_key(key) for key in program.functions}
    last = ast.Pass(lineno=tree.lineno, end_lineno=tree.lineno, col_offset=0, end_col_offset=0)
    module.body[0].body += idioms.filled(calls, last, (), LINE=ast.Constant(tree.lineno), **methods)
    module.body = lifted(module.body[0], names.mistake)
    for node in ast.walk(ast.fix_missing_locations(module)):
        if hasattr(node, "lineno"):  # the parts of a template span other columns than their statement
            node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0  # type: ignore[attr-defined]
    named: list[Any] = [as_array, equal, truth, sorted, KeyError, UnboundLocalError]
    own = {each.__name__: each for each in named} | {"note": _note, **helpers}
    namespace = {"__builtins__": BUILTINS, "__name__": __name__, **names.globals}
    namespace |= {OWN + name: each for name, each in own.items()}
    exec(compile(module, names.files[0], "exec"), namespace)
    namespace |= {function.name: foreign(namespace[function.name]) for function in module.body[1:]}
    return Entry(namespace[f"{OWN}entry"], names, names.state | state)


@rule
def _note(notes: Record, line: int) -> None:
    notes.line = line
