"""A user's own ghosts: a class with `choose(game, index, moves)`, and perhaps `flee`, named as FILE.py:Class."""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from sim.compiler.program import Program
from sim.compiler.reading import read_program
from sim.compiler.values import Word
from sim.directions import has
from sim.jit import rule
from sim.mazes.tables import MAX_GHOSTS, Maze
from sim.pacman.ghosts import astar
from sim.pacman.state import Game, Mode
from sim.pacman.users.compiling import Role, compile_routine, refuse_state, require
from sim.pacman.users.routine import Routine, ask
from sim.pacman.users.view import direction_of
from sim.pacman.world import Brain, Ghosts, World
from sim.parts import implements

VERSION = 1

# The number that the class is asked with has the ways in its lowest four bits, then the ghost, and then BLUE.
BLUE = 1 << 8
_CALL = "_way_of({}(_Game(_sight), _number >> 4 & 15, _Moves(_number & 15)), _number & 15)"


class Options(Ghosts, frozen=True):
    """The settings of a user's ghosts."""

    count: Annotated[int, Meta(ge=0, le=MAX_GHOSTS)] = MAX_GHOSTS
    arguments: dict[str, Any] = {}  # for the class  # noqa: RUF012
    program: Program | None = None


@implements(Brain)
class UsersGhosts(NamedTuple):
    """Ghosts that a user's class steers while they hunt. Otherwise they take shortest paths, unless it has `flee`."""

    routine: Routine
    flees: bool
    paths: astar.ShortestPaths

    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        mode = game.ghosts[index].mode
        if mode == Mode.DEAD or (mode == Mode.BLUE and not self.flees):
            return self.paths.choose_way(world, game, index, ways)
        return ask(self.routine, world, game, game.status, ways | index << 4 | BLUE * (mode == Mode.BLUE))


@rule
def way_of(move: Word | None, ways: int) -> int:
    """The direction of a ghost's move, which must be open to it."""
    direction = direction_of(move)
    if not has(ways, direction):
        raise ValueError("a ghost's move must be one of `moves`")
    return direction


def program_of(instance: object) -> Program:
    """The program of an instance of a user's ghosts."""
    program = read_program(instance, dict.fromkeys(("flee", "choose"), ("game", "index", "moves")))
    require(program, instance, "choose")
    return program


def fingerprint(options: Options) -> object:
    """What identifies the class: all that is compiled of it."""
    assert options.program
    return options.program.digest


def build(options: Options, maze: Maze) -> UsersGhosts:
    """The brain, with the user's class compiled."""
    assert options.program
    refuse_state(options.program, "a ghost's move")
    flees = "self.flee" in options.program.functions
    calls = f"if _number & {BLUE}:\n    return {_CALL.format('FLEE')}\n" if flees else ""
    role = Role(f"{calls}return {_CALL.format('CHOOSE')}", (way_of,))
    routine, _ = compile_routine(options.program, role, maze, options.count)
    return UsersGhosts(routine, flees, astar.build(options, maze))
