"""What the names in a program stand for, once it is compiled: constants, functions, and fields of its state."""

import ast
from typing import Any

import numpy as np

from sim.compiler.checking import OWN
from sim.compiler.program import LIBRARY, Program, as_sentence
from sim.compiler.values import Table, Word, restored, word
from sim.errors import InputError

FILE_STRIDE = 1_000_000  # a line of the program's second file counts from this, and so on


class Names:
    """A program's globals and the first values of its state, which grow as its functions ask for them."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.values = {key: restored(value, key in program.state) for key, value in program.values.items()}
        self.files = list(dict.fromkeys(function.file for function in reversed(program.functions.values())))
        self.globals: dict[str, Any] = {f"{OWN}Word": Word}
        self.state: dict[str, Any] = {}  # by field
        self.identifiers = {key: f"{OWN}member{number}" for number, key in enumerate(program.functions)}

    def of_key(self, key: str, is_target: bool = False) -> ast.expr:
        """The expression for a key of the program's, or of the library's. A dict stands for its keys."""
        if key in self.identifiers:
            return ast.Name(self.identifiers[key], ast.Load())
        if key in LIBRARY:
            return self._constant(LIBRARY[key])
        value = self.values[key]
        if key not in self.program.state:
            return self._constant(value.keys if isinstance(value, Table) else value)
        fields = self._fields(f"field{self.program.state.index(key)}", value, is_target)
        statement: Any = ast.parse(f"{fields} = 0" if is_target else fields).body[0]
        return statement.targets[0] if is_target else statement.value

    def of_table_values(self, key: str) -> ast.expr:
        """The expression for a dict's values."""
        return self._constant(self.values[key].values)

    def of_text(self, text: str) -> ast.expr:
        """The expression for a text."""
        return self._constant(word(text))

    def place(self, line: int | None) -> str:
        """A line of the compiled function as the user's file and line."""
        if line is None:
            return self.files[0]
        file, line = divmod(line, FILE_STRIDE)
        return f"{self.files[file]}, line {line}"

    def mistake(self, line: int | None, problem: str) -> InputError:
        """The error for a mistake on a line of the compiled function."""
        return InputError(f"{self.place(line)}: {as_sentence(problem)}")

    def _constant(self, value: Any) -> ast.expr:
        if isinstance(value, int | float | None):
            return ast.Constant(value)
        name = f"{OWN}constant{len(self.globals)}"
        self.globals[name] = value
        return ast.Name(name, ast.Load())

    def _fields(self, field: str, value: Any, is_target: bool) -> str:
        """The source that reads or writes a value of the state. A tuple has a field for each of its numbers."""
        if isinstance(value, tuple):
            parts = ", ".join(self._fields(f"{field}_{at}", each, is_target) for at, each in enumerate(value))
            return f"{OWN}Word({parts})" if isinstance(value, Word) and not is_target else f"({parts},)"
        self.state[field] = value
        return f"{OWN}state.{field}{'[:]' if is_target and isinstance(value, np.ndarray) else ''}"
