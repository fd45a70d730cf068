"""A user's own encoding: a class with a `size`, and `encode(game, inputs)` or `encode_move(game, move, inputs)`."""

import ast
from typing import Any, NamedTuple

import numpy as np

from sim.chance import new_stream
from sim.compiler.program import Function, Program, dotted_name, own_nodes
from sim.compiler.reading import read_program
from sim.compiler.values import restored
from sim.directions import ANY
from sim.errors import InputError
from sim.jit import Array, Record, rule
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import Bounds, Encoder, Signals, emit
from sim.pacman.state import Game
from sim.pacman.users.compiling import Role, compile_routine, refuse_state, require
from sim.pacman.users.routine import Routine, ask
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
MAX_SIZE = 100_000

_METHODS = {"encode": ("game", "inputs"), "encode_move": ("game", "move", "inputs")}
_CALLS = """
_state.inputs[:] = 0
{}
_notes.line = LINE
return _check_finite(_state.inputs)
"""


class Options(Encoding, frozen=True):
    """The settings of a user's encoding."""

    arguments: dict[str, Any] = {}  # for the class  # noqa: RUF012
    program: Program | None = None


@implements(Encoder)
class UsersEncoder(NamedTuple):
    """The encoder of a class with `encode`."""

    size: int
    routine: Routine
    inputs: Array  # float32[slot], which the class fills
    limits: Array  # float[slot, 2]
    stream: Record  # never drawn from

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        _emit_inputs(self, world, game, 0, signals)

    def bounds(self, world: World) -> Bounds:
        return self.limits.tolist()


@implements(Encoder)
class UsersMoveEncoder(NamedTuple):
    """The encoder of a class with `encode_move`."""

    size: int
    whole: UsersEncoder

    def toward(self, world: World, game: Game, direction: int, signals: Signals) -> None:
        _emit_inputs(self.whole, world, game, direction, signals)

    def bounds(self, world: World) -> Bounds:
        return [(min(low, 0), max(high, 0)) for low, high in self.whole.limits.tolist()]  # a blocked move reads 0


@rule
def _emit_inputs(encoder: UsersEncoder, world: World, game: Game, direction: int, signals: Signals) -> None:
    ask(encoder.routine, world, game, encoder.stream, direction)
    for slot in range(encoder.size):
        emit(signals, slot, encoder.inputs[slot])


@rule
def check_finite(inputs: Array) -> int:
    """Refuse inputs that would make nonsense of a network's sums."""
    is_finite = True
    for slot in range(len(inputs)):
        is_finite &= abs(inputs[slot]) < np.inf
    if not is_finite:
        raise ValueError("it has set an input to infinity or NaN")
    return 0


def program_of(instance: object) -> Program:
    """The program of an instance of a user's encoding."""
    program = read_program(instance, _METHODS, ("size", "bounds"))
    require(program, instance, *_METHODS)
    if all(f"self.{name}" in program.functions for name in _METHODS):
        raise InputError(
            f"{type(instance).__name__} has both `encode` and `encode_move`. Keep one, or rename a helper."
        )
    _limits(program, type(instance).__name__)
    for name, parameters in _METHODS.items():
        if method := program.functions.get(f"self.{name}"):
            _check_that_it_fills(method, parameters.index("inputs"))
    return program


def _check_that_it_fills(method: Function, parameter: int) -> None:
    """Refuse a method that returns or replaces its inputs, which would leave the network blind."""
    tree = method.tree()
    inputs = tree.args.args[method.is_method + parameter].arg
    for node in own_nodes(tree):
        replaces = isinstance(node, ast.Assign) and inputs in map(dotted_name, node.targets)
        returns = isinstance(node, ast.Return) and node.value and not _is_idle_result(node.value, inputs)
        if replaces or returns:
            raise method.mistake(node, f"an encoding must fill `{inputs}` in place, as in {inputs}[:] = ...")


def _is_idle_result(value: ast.expr, inputs: str) -> bool:
    """Whether returning this loses nothing: None, the inputs, or a call that is given them."""
    parts = value.args if isinstance(value, ast.Call) else [value]
    return ast.unparse(value) == "None" or inputs in map(dotted_name, parts)


def _limits(program: Program, name: str) -> Array:
    """The least and the greatest value of each input, as float[slot, 2]."""
    size = program.values.get("self.size")
    if type(size) is not int or not 0 < size <= MAX_SIZE:
        raise InputError(f"{name} needs an attribute `size`, the number of its inputs, from 1 to {MAX_SIZE:,}.")
    try:
        limits = np.broadcast_to(
            np.array(restored(program.values.get("self.bounds", (-np.inf, np.inf))), float), (size, 2)
        )
    except (ValueError, TypeError):
        limits = np.zeros((1, 2))
    if not (limits[:, 0] < limits[:, 1]).all():
        raise InputError(f"{name}.bounds must be a pair (least, greatest), or such a pair for each input.")
    return limits.copy()


def fingerprint(options: Options) -> object:
    """What identifies the class: all that is compiled of it."""
    assert options.program
    return options.program.digest


def build(options: Options, world: World, inputs: Inputs, frame: Frame) -> UsersEncoder | UsersMoveEncoder:
    """The encoder, with the user's class compiled."""
    assert options.program
    refuse_state(options.program, "an encoding")
    limits = _limits(options.program, options.name)
    is_directed = "self.encode_move" in options.program.functions
    if is_directed:
        call = f"ENCODE_MOVE(_Game(_sight), _Moves({ANY})[_number], _state.inputs)"
    else:
        call = "ENCODE(_Game(_sight), _state.inputs)"
    role = Role(_CALLS.format(call), (check_finite,), has_chance=False, inputs=len(limits))
    routine, state = compile_routine(options.program, role, world.maze, int(world.rules.ghosts))
    encoder = UsersEncoder(len(limits), routine, state["inputs"], limits, new_stream())
    return UsersMoveEncoder(encoder.size, encoder) if is_directed else encoder
