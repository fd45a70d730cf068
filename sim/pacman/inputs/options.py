"""The settings of the encodings."""

from typing import Annotated, Literal

from msgspec import Meta

from sim.pacman.world import World
from sim.settings import Settings

WALLS_ONLY, DOTS_AND_WALLS, DOTS_ONLY = -1, 0, 1


Generations = Annotated[int, Meta(ge=1, le=1_000_000)]
BUDGETS = ("generations", "generations_with_ghosts")


class Encoding(Settings, frozen=True, kw_only=True):
    """The settings that every encoding has. One with more has an `Options` class that extends this."""

    name: str
    generations: Generations = 6000
    generations_with_ghosts: Generations = 2000


class Inputs(Settings, frozen=True):
    """The settings that the encodings share. conf/config.yaml explains each.

    The defaults are those of AIPac.param, except `normalize`.
    """

    window_radius: Annotated[int, Meta(ge=1, le=20)] = 4
    dot_wall_single_input: bool = False
    dots_walls_only: Literal[-1, 0, 1] = 0
    pellet_inputs: bool = True
    single_ghost_input: bool = False
    composite_scheme: Literal["flatten", "all_layers"] = "flatten"
    ghost_xy: bool = True
    ghost_state: bool = True
    pellet_xy: bool = True
    pellet_state: bool = True
    pacman_xy: bool = True
    check_for_walls: bool = True
    check_dots: bool = True
    max_dot_direction: bool = True
    normalize: bool = True


GHOST_INPUTS = ("single_ghost_input", "ghost_xy", "ghost_state")  # these have no effect without ghosts


class Frame(Settings, frozen=True):
    """How much the inputs have room for. A network keeps the frame that it was trained in."""

    width: int
    height: int
    pellets: int
    ghosts: int


def frame_of(world: World) -> Frame:
    """The smallest frame that holds all of a world's boards and ghosts."""
    width, height, pellets = (int(world.maze.boards[name].max()) for name in ("width", "height", "pellets"))
    return Frame(width, height, pellets, int(world.rules.ghosts))
