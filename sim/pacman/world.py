"""What stays fixed during a game: the compiled maze, the rules and the ghosts' brain."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Protocol

import numpy as np
from msgspec import Meta
from msgspec.structs import asdict

from sim.compiler.loading import named_options
from sim.conf import chosen_settings, rule_books
from sim.errors import InputError, warn
from sim.jit import Record, fields, new_record
from sim.mazes.layout import Layout
from sim.mazes.pathfinding import Pathfinder
from sim.mazes.survey import survey
from sim.mazes.tables import MAX_GHOSTS, Maze, compile_maze
from sim.pacman.state import Game, new_game
from sim.parts import Kind, find_part
from sim.settings import Settings, Share, checked

VERSION = 1  # of the rules; raise it whenever a game could go differently
BASE_RULES = "aipac"  # the rule book that the others change
MAX_TICKS = 1_000_000
AIPAC_AREA = 29 * 32
AIPAC_TICKS = 1000
AIPAC_STALL = 100

Ticks = Annotated[int, Meta(ge=1, le=MAX_TICKS)]
Limit = Annotated[int, Meta(ge=0, le=MAX_TICKS)]


class Rules(Settings, frozen=True):
    """A rule book. The books are in conf/rules/, where aipac.yaml explains each setting."""

    name: str
    lives: Annotated[int, Meta(ge=1, le=99)]
    extra_life_score: Limit
    levels: Annotated[int, Meta(ge=1, le=100)]
    max_ticks: Ticks | None
    stall_ticks: Limit
    score_stall_ticks: Limit | None
    contact: Literal["box", "path"]
    release: Literal["timer", "schedule"]
    release_ticks: Ticks
    blue_ticks: Ticks
    blue_decay: Share
    blue_speed: Annotated[float, Meta(gt=0, le=1)]
    ghosts_may_reverse: bool
    pellet_reverses: bool
    reverse_chance: Share


class Ghosts(Settings, frozen=True):
    """The settings that every kind of ghost has. A kind with more has an `Options` class that extends this."""

    name: str = "none"
    count: Annotated[int, Meta(ge=0, le=MAX_GHOSTS)] = 0
    speed: Annotated[float, Meta(gt=0, le=1)] = 1.0

    def __post_init__(self) -> None:
        if self.name == "none" and (self.count or self.speed != 1):
            raise ValueError("ghosts=none has no count or speed. Choose some ghosts, such as ghosts=aipac.")
        if self.name != "none" and not self.count:
            raise ValueError(f"ghosts={self.name} needs a count from 1 to {MAX_GHOSTS}. For none, use ghosts=none.")


GHOST_RULES = (  # those that have no effect without ghosts
    "lives",
    "extra_life_score",
    "contact",
    "release",
    "release_ticks",
    "blue_ticks",
    "blue_decay",
    "blue_speed",
    "ghosts_may_reverse",
    "pellet_reverses",
    "reverse_chance",
)


def named_rules(choice: str | dict[str, Any] = BASE_RULES) -> Rules:
    """A rule book by name, or a dict of changes to one."""
    return checked(Rules, chosen_settings(rule_books(BASE_RULES), choice, BASE_RULES, "rules"), "rules")


def named_ghosts(choice: Any) -> Ghosts:
    """A kind of ghost by name, a user's class, or a dict of changes to either."""
    return named_options(GHOSTS, "none" if choice in (None, "") else choice, "aipac")


# The rule book and the ghosts' settings, as kernels read them.
RULES = fields(
    lives="i4",
    extra_life_score="i4",
    levels="i4",
    max_ticks="i4",
    stall_ticks="i4",
    score_stall_ticks="i4",
    release_ticks="i4",
    blue_ticks="i4",
    ghosts="i4",
    blue_decay="f8",
    reverse_chance="f8",
    ghost_speed="f4",
    blue_speed="f4",
    box_contact="?",
    on_schedule="?",
    ghosts_may_reverse="?",
    pellet_reverses="?",
)


class World(NamedTuple):
    """All that stays fixed during a game."""

    maze: Maze
    rules: Record  # RULES
    brain: Any  # a `Brain`

    def new_game(self) -> Game:
        """A blank game that fits this world."""
        return new_game(self.rules.ghosts, self.maze.foods.shape[1])

    @property
    def openings(self) -> int:
        """How many boards episodes take turns to start on. With levels it is 1, since the levels take turns."""
        return 1 if self.rules.levels > 1 else len(self.maze.boards)

    def ceiling(self, opening: int) -> int:
        """The points for all dots and pellets of all levels."""
        return int(self.maze.boards["ceiling"].take(opening + np.arange(self.rules.levels), mode="wrap").sum())


class Brain(Protocol):
    """What steers the ghosts. It is part of the game, so it draws from the game's own random stream."""

    @abstractmethod
    def choose_way(self, world: World, game: Game, index: int, ways: int) -> int:
        """The direction that a hunting, blue or dead ghost takes, of two or more `ways`."""

    def on_pellet(self, world: World, game: Game, index: int) -> None:
        """React to a pellet, straight after the ghost's change of colour."""

    def claim_paths(self, world: World, game: Game, index: int, finder: Pathfinder) -> None:
        """Mark in `finder` the paths of other ghosts that this ghost's own path avoids."""

    def describe_paths(self) -> str:
        """The viewer's caption for the paths that it draws from the ghosts to Pac-Man. It is never compiled."""
        return "shortest paths, which these ghosts do not know"


GHOSTS = Kind("ghosts", ("sim.pacman.ghosts",), Ghosts, Brain, "sim.pacman.users.ghosts")


def build_world(layouts: Sequence[Layout], rules: Rules, ghosts: Ghosts) -> World:
    """The world of these mazes and settings."""
    if ghosts.count and not all(survey(layout).cage or layout.ghost_marks for layout in layouts):
        raise InputError("the maze has no cage and no ghost marks (G), so it needs ghosts=none.")
    maze = compile_maze(layouts[: rules.levels] if rules.levels > 1 else layouts)
    if walled_off := maze.homes["walled_off"][:, : ghosts.count].sum(axis=1).max():
        warn(f"the maze walls off {walled_off} of {ghosts.count} ghosts from Pac-Man. Those stay at their marks.")
    limits = [default_limits(layout) for layout in layouts]
    max_ticks = max(ticks for ticks, _ in limits)
    score_stall_ticks = max(ticks for _, ticks in limits)
    if rules.score_stall_ticks is not None:
        score_stall_ticks = rules.score_stall_ticks
    values = asdict(rules) | {
        "max_ticks": rules.max_ticks or max_ticks,
        "stall_ticks": rules.stall_ticks or MAX_TICKS,
        "score_stall_ticks": score_stall_ticks or MAX_TICKS,
        "box_contact": rules.contact == "box",
        "on_schedule": rules.release == "schedule",
        "ghost_speed": ghosts.speed,
        "ghosts": ghosts.count,
    }
    if values["max_ticks"] * rules.levels > MAX_TICKS:
        raise InputError(f"rules.levels times rules.max_ticks is more than the limit of {MAX_TICKS:,} ticks.")
    record = new_record(RULES, **{name: values[name] for name in RULES.names or ()})
    return World(maze, record, find_part(GHOSTS, ghosts.name).build(ghosts, maze))


def default_limits(layout: Layout) -> tuple[int, int]:
    """The time limit and the limit on ticks without points: AIPac's, or on a larger maze enough to clear it."""
    if layout.width * layout.height <= AIPAC_AREA and not layout.from_cells:
        return AIPAC_TICKS, AIPAC_STALL
    # Walking round a spanning tree visits every position, and no two are more than twice the depth apart.
    found = survey(layout)
    return max(AIPAC_TICKS, 2 * int(found.reachable.sum())), max(AIPAC_STALL, 2 * found.depth)
