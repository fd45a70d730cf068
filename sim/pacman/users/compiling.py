"""From a user's program to a `Routine` for one maze."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from sim.compiler.entry import Entry, entry_of
from sim.compiler.program import Program
from sim.errors import InputError
from sim.jit import Record, new_record
from sim.jit.box import boxed, hook_table
from sim.jit.foreign import Uncompilable, foreign_hook
from sim.mazes.distances import food_distances, food_positions, position_distances
from sim.mazes.layout import STEP, TILE
from sim.mazes.tables import Maze
from sim.pacman.state import new_game
from sim.pacman.users.routine import NOTES, Routine, keep_with
from sim.pacman.users.view import VIEW_MEMBERS, Game, Moves, Sight, direction_of

MAX_PROGRAMS = 256  # that stay compiled in a process


class Role(NamedTuple):
    """How the engine calls a kind of class."""

    calls: str  # see `entry_of`. `_Game`, `_Moves` and `_direction_of` are always at hand
    helpers: tuple[Callable[..., Any], ...] = ()
    has_chance: bool = True
    inputs: int = 0  # the length of its state's array `inputs`


def compile_routine(program: Program | None, role: Role, maze: Maze, ghosts: int) -> tuple[Routine, Record]:
    """A program, compiled and ready to be asked about games on a maze; and its state."""
    assert program, "it is read when a run is planned, or an environment is made"
    entry = _entry(msgspec.msgpack.encode(program), role)
    shown = new_game(ghosts, maze.foods.shape[1])
    spots = maze.spots
    boards, height, width = maze.walls.shape
    numbers = np.full((boards, height * TILE // STEP, width * TILE // STEP), -1, np.int32)
    numbers[spots["board"], spots["y"] // STEP, spots["x"] // STEP] = np.arange(len(spots))
    nothing = np.zeros((0, 0), np.int16)
    sight = Sight(
        status=shown.status,
        pacman=shown.pacman,
        ghosts=shown.ghosts,
        food=shown.food,
        spots=spots,
        boards=maze.boards,
        numbers=numbers,
        distances=position_distances(maze) if program.mentions("distance") else nothing,
        food_distances=food_distances(maze) if program.mentions("food_distance") else nothing,
        food_positions=food_positions(maze),
        listed=np.zeros(maze.foods.shape[1], np.uint32),
        notes=new_record(NOTES),
        state=entry.new_state(),
    )
    box = boxed(sight)
    try:
        routine = Routine(hook_table([foreign_hook(entry.function, box)]), shown, sight.notes)
    except Uncompilable as error:
        is_no_move = str(error).startswith(("`direction_of`", "`way_of`"))
        reason = "it must return a move, such as 'up'" if is_no_move else str(error)
        raise entry.names.mistake(error.line, f"this cannot be compiled: {reason}") from None
    keep_with(routine, entry.names.mistake, (sight, box))
    return routine, sight.state


@lru_cache(MAX_PROGRAMS)
def _entry(packed: bytes, role: Role) -> Entry:
    helpers = {each.__name__: each for each in (Game, Moves, direction_of, *role.helpers)}
    members = {name: words for name, words in VIEW_MEMBERS.items() if role.has_chance or name != "random"}
    program = msgspec.msgpack.decode(packed, type=Program)
    try:
        return entry_of(program, role.calls, helpers, members, inputs=np.zeros(max(role.inputs, 1), np.float32))
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, KeyError, NameError) as error:
        raise InputError(f"a user's class cannot be compiled: {error}.") from None


def require(program: Program, instance: object, *methods: str) -> None:
    """Refuse a class that has none of these methods."""
    if not any(f"self.{name}" in program.functions for name in methods):
        raise InputError(f"{type(instance).__name__} needs a method {' or '.join(f'`{name}`' for name in methods)}.")


def refuse_state(program: Program, what: str) -> None:
    """Refuse a class that changes its attributes, since one instance serves many games, in no fixed order."""
    for function in program.functions.values():
        for node in function.changes(program.state):
            raise function.mistake(node, f"{what} must depend on the game alone, so it cannot change this")
