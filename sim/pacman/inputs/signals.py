"""How an encoding reports its inputs: as lists of (slot, value) to be added to zeros.

Most inputs are zero or change seldom, so they come in three parts, and a reader keeps the first two:
what lasts until something is eaten, what depends on Pac-Man's position alone, and the rest.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from sim.drawing.marks import Explanation
from sim.jit import Array, Record, by_class, fields, new_record, rule
from sim.pacman.state import Game, Mode
from sim.pacman.world import World
from sim.parts import overrides

Bounds = list[tuple[float, float]]  # for each slot, its least value and a greater one that it never passes

SIGN = np.zeros(len(Mode), np.int8)  # a ghost's sign, by its mode
SIGN[Mode.HUNTING] = -1
SIGN[Mode.BLUE] = 1

CURSOR = fields(length="u4", meals_seen="i4")


class Signals(NamedTuple):
    """A list of (slot, value) that an encoder has emitted. `cursor.length` is how many there are."""

    slots: Array  # uint32
    values: Array  # float32
    cursor: Record

    def emit(self, slot: int, value: float) -> None:
        length = self.cursor.length
        self.slots[length] = slot
        self.values[length] = value
        # A zero is written too, and then overwritten: a branch on the value would often be mispredicted.
        self.cursor.length = length + (value != 0)


class DenseSignals(NamedTuple):
    """What stands in for `Signals` where the inputs themselves are wanted: each value is added to its slot."""

    inputs: Array  # float32[slot]
    cursor: Record

    def emit(self, slot: int, value: float) -> None:
        self.inputs[np.uint32(slot + 0)] += np.float32(value)  # `+ 0` makes a plain number of an enum


def new_signals(world: World, encoder: Any) -> Signals:
    """An empty list, with room for all that the encoder can emit at once."""
    # Each meal may be reported on its own, and takes back at most a pellet's tiles.
    room = encoder.size + 8 * world.maze.foods.shape[1] + 64
    return Signals(np.zeros(room, np.uint32), np.zeros(room, np.float32), new_record(CURSOR))


@by_class
def emit(signals: Signals, slot: int, value: float) -> None:
    """Add a value to the input in a slot."""
    signals.emit(slot, value)


class Encoder(Protocol):
    """What turns a game into a network's inputs. It also has a field `size`, which is their number.

    Any tallies that it keeps from one tick to the next lie in one buffer, its field `memory`. That is how one encoder
    serves many games at once.
    """

    def reset(self, world: World, board: int, signals: Signals) -> None:
        """Emit the lasting inputs of a full board, and reset any tallies."""

    def after_meal(self, world: World, board: int, food: int, signals: Signals) -> None:
        """Emit what changes in the lasting inputs now that `food` is gone, and update any tallies."""

    def at_position(self, world: World, position: int, signals: Signals) -> None:
        """Emit the inputs that depend on nothing but Pac-Man's position."""

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        """Emit the remaining inputs."""

    def toward(self, world: World, game: Game, direction: int, signals: Signals) -> None:
        """Emit the inputs of one free direction, after `at_moment`. With this, a network rates each in turn."""

    def lasting_slots(self: Any) -> int:
        """How many of the first slots `reset` and `after_meal` may emit into. It is never compiled."""
        return self.size if overrides(self, Encoder.reset) or overrides(self, Encoder.after_meal) else 0

    def bounds(self: Any, world: World) -> Bounds:
        """The range of each input, for the environments' observation spaces. It is never compiled."""
        return [(-np.inf, np.inf)] * self.size

    def explain(self, world: World, game: Game) -> Explanation:
        """For the viewer: what the inputs show. It is never compiled."""
        return Explanation([], "its inputs")


def bounds_of(encoder: Encoder, world: World) -> Array:
    """The least and the greatest value of each input, as float32[2, slot]."""
    return np.asarray(encoder.bounds(world), np.float32).T


def is_directed(encoder: Encoder) -> bool:
    """Whether an encoder has inputs for one direction at a time."""
    return overrides(encoder, Encoder.toward)


@rule
def emit_start(encoder: Any, world: World, game: Game, signals: Any) -> None:
    """Emit the lasting inputs of a full board, at the start of a level."""
    signals.cursor.meals_seen = 0
    encoder.reset(world, game.status.board, signals)


@rule
def emit_meals(encoder: Any, world: World, game: Game, signals: Any) -> None:
    """Emit what has changed in the lasting inputs through all that was eaten since the last call."""
    for meal in range(signals.cursor.meals_seen, game.status.eaten):
        encoder.after_meal(world, game.status.board, game.meals[meal], signals)
    signals.cursor.meals_seen = game.status.eaten
