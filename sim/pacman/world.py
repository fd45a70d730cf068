"""What stays fixed during a game: the compiled maze, the rules and the ghosts' brain."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta
from msgspec.structs import asdict

from sim.errors import InputError, Settings, checked, plugin, unknown
from sim.jit import Record, fields, new_record
from sim.mazes.layout import Layout
from sim.mazes.survey import survey
from sim.mazes.tables import MAX_GHOSTS, Maze, compile_maze
from sim.pacman.state import Game, new_game

VERSION = 1  # of the rules; raise it whenever a game could go differently
MAX_TICKS = 1_000_000
AIPAC_AREA, AIPAC_TICKS, AIPAC_STALL = 29 * 32, 1000, 100

Ticks = Annotated[int, Meta(ge=1, le=MAX_TICKS)]
Limit = Annotated[int, Meta(ge=0, le=MAX_TICKS)]


class Rules(Settings, frozen=True):
    """The defaults are AIPac's. conf/rules/aipac.yaml explains each."""

    name: str = "aipac"
    release_ticks: Ticks = 150
    blue_ticks: Ticks = 75
    max_ticks: Ticks | None = None
    stall_ticks: Limit = AIPAC_STALL
    score_stall_ticks: Limit | None = None


class Ghosts(Settings, frozen=True):
    name: str = "none"
    count: Annotated[int, Meta(ge=0, le=MAX_GHOSTS)] = 0
    speed: Annotated[float, Meta(gt=0, le=1)] = 1.0

    def __post_init__(self) -> None:
        if self.name == "none" and (self.count or self.speed != 1):
            raise ValueError("ghosts=none has no count or speed. Choose some ghosts, such as ghosts=aipac.")
        if self.name != "none" and not self.count:
            raise ValueError(f"ghosts={self.name} needs a count from 1 to {MAX_GHOSTS}. For none, use ghosts=none.")


RULE_BOOKS = {"aipac": Rules()}


def named_rules(choice: str | dict[str, Any]) -> Rules:
    """A rule book by name, or a dict of changes to one."""
    changes = {"name": choice} if isinstance(choice, str) else {"name": "aipac"} | choice
    if changes["name"] not in RULE_BOOKS:
        raise unknown("rules", changes["name"], RULE_BOOKS)
    return checked(Rules, asdict(RULE_BOOKS[changes["name"]]) | changes, "rules")


def named_ghosts(choice: str | dict[str, Any]) -> Ghosts:
    """All four of a kind of ghost by name, or a dict of settings."""
    changes = {"name": choice} if isinstance(choice, str) else {"name": "aipac"} | choice
    return checked(Ghosts, {"count": 0 if changes["name"] == "none" else MAX_GHOSTS} | changes, "ghosts")


RULES = fields(
    release_ticks="i4",
    blue_ticks="i4",
    max_ticks="i4",
    stall_ticks="i4",
    score_stall_ticks="i4",
    ghost_speed="f4",
    ghosts="i4",
)


class World(NamedTuple):
    maze: Maze
    rules: Record  # RULES
    brain: Any  # see sim.pacman.ghosts

    def new_game(self) -> Game:
        return new_game(self.rules.ghosts, self.maze.foods.shape[1])


def build_world(layouts: Sequence[Layout], rules: Rules, ghosts: Ghosts) -> World:
    if ghosts.count and not all(survey(layout).cage or layout.ghost_marks for layout in layouts):
        raise InputError("the maze has no cage and no ghost marks (G), so it needs ghosts=none.")
    maze = compile_maze(layouts)
    max_ticks, score_stall_ticks = map(max, zip(*map(default_limits, layouts)))
    if rules.score_stall_ticks is not None:
        score_stall_ticks = rules.score_stall_ticks
    record = new_record(
        RULES,
        release_ticks=rules.release_ticks,
        blue_ticks=rules.blue_ticks,
        max_ticks=rules.max_ticks or max_ticks,
        stall_ticks=rules.stall_ticks or MAX_TICKS,
        score_stall_ticks=score_stall_ticks or MAX_TICKS,
        ghost_speed=ghosts.speed,
        ghosts=ghosts.count,
    )
    brain = plugin("sim.pacman.ghosts", ghosts.name if ghosts.count else "aipac", "ghosts")
    return World(maze, record, brain.build(maze))


def default_limits(layout: Layout) -> tuple[int, int]:
    """Ticks in all, and without points: AIPac's on a maze no larger than its own, else enough to clear it."""
    if layout.width * layout.height <= AIPAC_AREA and not layout.from_cells:
        return AIPAC_TICKS, AIPAC_STALL
    # Walking round a spanning tree visits every position, and no two are more than twice the depth apart.
    found = survey(layout)
    return max(AIPAC_TICKS, 2 * int(found.reachable.sum())), max(AIPAC_STALL, 2 * found.depth)
