"""The view of a game that compiled classes get. Its members are those of a plain agent's view, in docs/extending.md."""

from typing import Any, NamedTuple

import numpy as np

from sim.actions import MOVE_NAMES, STILL
from sim.chance import below, uniform
from sim.compiler.values import Word, word
from sim.directions import COUNT, MEMBERS
from sim.jit import Array, Record, rule, signed
from sim.jit.classes import Wrapper, compiled_class
from sim.mazes.distances import nearest_food
from sim.mazes.layout import STEP, TILE, Point
from sim.pacman.state import MODE_NAMES

MOVE_CODES = np.array([word(name).code for name in MOVE_NAMES])
MODE_CODES = np.array([word(name).code for name in MODE_NAMES])


class Sight(NamedTuple):
    """All that a compiled class can reach: a copy of the game, the maze's tables, and its own state."""

    status: Record
    pacman: Record
    ghosts: Array
    food: Array
    spots: Array
    boards: Array
    numbers: Array  # int32[board, y // STEP, x // STEP]: the position, or -1
    distances: Array  # int16[position, other.local]; empty unless the class needs it, as is the next
    food_distances: Array  # int16[position, food]
    food_positions: Array  # uint32[board, food]
    listed: Array  # uint32: the positions of the first `notes.listed` of the food that is left
    notes: Record
    state: Record


class Ghost(NamedTuple):
    """A ghost, as a compiled class sees it."""

    position: Point
    mode: Word
    heading: Word


@compiled_class
class Game(Wrapper):
    """The game. `inner` is a `Sight`."""

    @property
    def tick(self) -> int:
        return signed(self.inner.status.tick)

    @property
    def score(self) -> int:
        return signed(self.inner.status.score)

    @property
    def level(self) -> int:
        return signed(self.inner.status.level) + 1

    @property
    def lives(self) -> int:
        return self.inner.notes.lives

    @property
    def blue_ticks(self) -> int:
        return max(self.inner.status.blue_ends - self.inner.status.tick, 0)

    @property
    def size(self) -> Point:
        board = self.inner.boards[self.inner.status.board]
        return board.width * TILE, board.height * TILE

    @property
    def pacman(self) -> Point:
        return _point(self.inner, self.inner.pacman.position)

    @property
    def heading(self) -> Word | None:
        heading = self.inner.pacman.heading
        return None if heading == STILL else Word(MOVE_CODES[heading])

    @property
    def legal_moves(self) -> "Moves":
        return Moves(signed(self.inner.spots[self.inner.pacman.position].exits))

    @property
    def ghosts(self) -> "Ghosts":
        return Ghosts(self.inner)

    @property
    def pellets(self) -> "Foods":
        return Foods((self.inner, signed(0), _pellets_left(self.inner)))

    @property
    def dots(self) -> "Foods":
        sight = self.inner
        pellets = _pellets_left(sight)
        return Foods((sight, pellets, sight.boards[sight.status.board].foods - sight.status.eaten - pellets))

    @property
    def random(self) -> "Random":
        return Random(self.inner)

    def moves_at(self, position: Point) -> "Moves":
        return Moves(signed(self.inner.spots[_number(self.inner, position)].exits))

    def after(self, position: Point, move: Word) -> Point:
        return _point(self.inner, self.inner.spots[_number(self.inner, position)].next[direction_of(move)])

    def distance(self, one: Point, other: Point) -> int:
        sight = self.inner
        return signed(sight.distances[_number(sight, one), sight.spots[_number(sight, other)].local])

    def food_distance(self, position: Point) -> int:
        sight = self.inner
        return signed(nearest_food(sight.food_distances[_number(sight, position)], sight.food, 1, len(sight.food) - 1))


@compiled_class
class Moves(Wrapper):
    """Some moves. `inner` is their mask."""

    ITEM = Word(0)

    def __len__(self) -> int:
        return COUNT[self.inner]

    def __getitem__(self, index: int) -> Word:
        return Word(MOVE_CODES[MEMBERS[self.inner, _checked(index, COUNT[self.inner])]])


@compiled_class
class Ghosts(Wrapper):
    """The ghosts. `inner` is a `Sight`."""

    ITEM = Ghost((0, 0), Word(0), Word(0))

    def __len__(self) -> int:
        return len(self.inner.ghosts)

    def __getitem__(self, index: int) -> Ghost:
        ghost = self.inner.ghosts[_checked(index, len(self.inner.ghosts))]
        return Ghost(_point(self.inner, ghost.position), Word(MODE_CODES[ghost.mode]), Word(MOVE_CODES[ghost.heading]))


@compiled_class
class Foods(Wrapper):
    """The dots or the pellets that are left. `inner` is a `Sight`, where they begin in its `listed`, and how many."""

    ITEM = (0, 0)

    def __len__(self) -> int:
        return self.inner[2]

    def __getitem__(self, index: int) -> Point:
        sight, first, count = self.inner
        at = first + _checked(index, count)
        if at >= sight.notes.listed:
            _list_food(sight, first + count)
        return _point(sight, sight.listed[at])


@compiled_class
class Random(Wrapper):
    """The usual methods of a `random.Random`. `inner` is a `Sight`."""

    def random(self) -> float:
        return uniform(self.inner.status)

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * uniform(self.inner.status)

    def randrange(self, stop: int) -> int:
        return _below(self.inner, stop)

    def randint(self, low: int, high: int) -> int:
        return low + _below(self.inner, high - low + 1)

    def choice(self, items: Any) -> Any:
        return items[_below(self.inner, len(items))]


# Each with the words that it can be.
VIEW_MEMBERS = {
    **{name: () for cls in (Game, Random) for name in vars(cls) if not name.startswith("_")},
    "position": (),
    "mode": MODE_NAMES,
    "heading": MOVE_NAMES,
    "legal_moves": MOVE_NAMES,
}


@rule
def direction_of(move: Word | None) -> int:
    """The direction that a move names."""
    if move is None:
        raise ValueError("None is not a move")
    direction = 0
    for each in range(4):
        direction += (each + 1) * (move.code == MOVE_CODES[each])  # without a branch, which is hard to predict
    if not direction:
        raise ValueError("a move must be 'up', 'down', 'left' or 'right'")
    return direction - 1


@rule
def _point(sight: Sight, position: int) -> Point:
    return signed(sight.spots[position].x), signed(sight.spots[position].y)


@rule
def _number(sight: Sight, position: Point) -> int:
    x, y = position
    _, rows, columns = sight.numbers.shape
    number = -1
    if (x | y) % STEP == 0 and 0 <= x < columns * STEP and 0 <= y < rows * STEP:
        number = sight.numbers[sight.status.board, np.uint32(y // STEP), np.uint32(x // STEP)]
    if number < 0:
        raise ValueError("that is not a position in the maze. Positions are in pixels")
    return np.uint32(number)  # type: ignore[return-value]


@rule
def _checked(index: int, length: int) -> int:
    if not -length <= index < length:
        raise IndexError("index out of range")
    return (signed(index) + length * (index < 0)) | (index & 0)  # `&` refuses a float, as Python's `[]` does


@rule
def _below(sight: Sight, limit: int) -> int:
    if not 0 < limit < 2**32:
        raise ValueError("there is nothing to choose from, or more than 2 ** 32")
    return below(sight.status, limit)


@rule
def _pellets_left(sight: Sight) -> int:
    count = 0
    for pellet in range(1, sight.boards[sight.status.board].pellets + 1):
        count += sight.food[pellet]
    return count


@rule
def _list_food(sight: Sight, count: int) -> None:
    """List the first `count` of the food that is left."""
    positions = sight.food_positions[sight.status.board]
    listed, food = 0, 1
    while listed < count:
        sight.listed[listed] = positions[food]
        listed += sight.food[food]  # an eaten one is overwritten, which spares a branch
        food += 1
    sight.notes.listed = count
