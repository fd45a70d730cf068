"""A user's compiled class as the engine holds it, and whom to blame when it raises."""

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from sim.jit import Array, Record, copy_into, fields, rule
from sim.jit.box import call_listed
from sim.pacman.rules import lives_left
from sim.pacman.state import Game
from sim.pacman.world import World

NOTES = fields(
    line="i8",  # that the user's code is on; 0 between calls
    turns="i8",  # of its `while` loops, in this call
    lives="i8",
    listed="i8",  # how much of the food that is left has been listed, in this call
)


class Routine(NamedTuple):
    """The means to call a user's compiled class."""

    hook: Array  # a table with one
    shown: Game  # the copy that it sees
    notes: Record  # NOTES

    def __reduce__(self) -> Any:
        raise TypeError("a user's compiled class cannot be copied, since it is held by its address.")


_kept: dict[int, tuple[Callable[[int, str], Exception], object]] = {}  # by the identity of a routine's hook


def keep_with(routine: Routine, mistake: Callable[[int, str], Exception], memory: object) -> None:
    """Keep what a routine's addresses point to for as long as it lives, and the means to name its lines."""
    _kept[id(routine.hook)] = mistake, memory
    weakref.finalize(routine.hook, _kept.pop, id(routine.hook))


@rule
def ask(routine: Routine, world: World, game: Game, stream: Record, number: int) -> int:
    """Show the class a copy of the game, and return its answer. Its random numbers come from `stream`."""
    copy_into(routine.shown.memory, game.memory)
    routine.shown.status.random = stream.random
    notes = routine.notes
    notes.turns, notes.lives, notes.listed = 0, lives_left(world, game), 0
    answer = call_listed(routine.hook, 0, number)
    notes.line = 0
    stream.random = routine.shown.status.random
    return answer


def blamed(error: Exception, *parts: Any) -> Exception:
    """An error of a kernel with the user's line, if it arose in a routine among these parts; or else as it is."""
    for part in parts:
        if isinstance(part, Routine) and part.notes.line:
            line, part.notes.line = int(part.notes.line), 0
            return _kept[id(part.hook)][0](line, f"{type(error).__name__}: {error}")
        if isinstance(part, tuple) and (found := blamed(error, *part)) is not error:
            return found
    return error
