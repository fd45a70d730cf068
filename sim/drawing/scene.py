"""What there is to draw, in either game. Lengths are in tiles; a sprite is two tiles wide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sim.actions import ON_SCREEN, STILL
from sim.capture.field import BLUE, RED, Field
from sim.capture.state import PLAYERS, Match
from sim.drawing.marks import centres
from sim.jit import Array, Record
from sim.mazes.layout import GATE, TILE, WALL, Layout
from sim.pacman.rules import lives_left
from sim.pacman.state import END_NAMES, Game, Mode
from sim.pacman.world import World

FLASH_TICKS = 18  # a blue ghost flashes for its last so many
FLASH_MOVES = 8  # the same for a scared player in capture
LONGEST_PACE = 4  # frames that a step is ever spread over

Shape = Literal["pacman", "ghost", "blue", "flashing", "eyes"]


@dataclass(frozen=True, eq=False)
class Stage:
    """The part of a picture that never changes: the walls and the gate."""

    walls: Array  # bool[row, column]
    gates: Array
    middle: int | None = None  # the column where blue's half begins


class Actor(NamedTuple):
    """A sprite in a scene: Pac-Man, a ghost or a capture player."""

    x: float  # of its centre
    y: float
    shape: Shape
    costume: str  # see `sprites.COSTUMES`
    heading: int
    pace: float = 1.0  # frames from one step to the next


class Scene(NamedTuple):
    """One moment of either game, with all that a painter needs to draw it."""

    stage: Stage
    dots: Array  # float[dot, 2]
    pellets: Array
    actors: list[Actor]
    score: str
    status: str
    lives: int = 0
    frame: float = 0


def pacman_stage(layout: Layout) -> Stage:
    """The stage of a Pac-Man layout."""
    return Stage(layout.tiles(WALL), layout.tiles(GATE))


def pacman_scene(stages: Sequence[Stage], world: World, game: Game) -> Scene:
    """A Pac-Man game as it stands. `stages` has one for each board."""
    status = game.status
    foods = world.maze.foods[status.board]
    places = np.column_stack([foods["column"], foods["row"]]) + 1
    uneaten = np.flatnonzero(game.food)
    is_dot = uneaten > int(world.maze.boards[status.board].pellets)
    x, y = centres(world, game.pacman.position).tolist()
    pacman = Actor(x, y, "pacman", "pacman", int(game.pacman.heading))
    return Scene(
        stage=stages[status.board],
        dots=places[uneaten[is_dot]],
        pellets=places[uneaten[~is_dot]],
        actors=[*_ghost_actors(world, game), pacman],
        score=f"{status.score}",
        status=_status_text(world, game),
        lives=int(lives_left(world, game)),
        frame=int(status.tick),
    )


def _ghost_actors(world: World, game: Game) -> list[Actor]:
    status = game.status
    rules = world.rules
    is_flashing = status.blue_ends - status.tick < FLASH_TICKS and status.tick // 3 % 2
    blue: Shape = "flashing" if is_flashing else "blue"
    shapes: dict[int, Shape] = {Mode.BLUE: blue, Mode.DEAD: "eyes", Mode.ENTERING: "eyes"}
    actors = []
    for index, (x, y, heading, mode) in enumerate(game.ghosts[["x", "y", "heading", "mode"]].tolist()):
        if mode == Mode.BLUE:
            speed = float(rules.ghost_speed * rules.blue_speed)
        elif mode >= Mode.DEAD:
            speed = float(rules.ghost_speed)
        else:  # in the cage and the gate, it moves on every tick
            speed = 1.0
        actors.append(Actor(x / TILE + 1, y / TILE + 1, shapes.get(mode, "ghost"), f"ghost{index}", heading, 1 / speed))
    return actors


def _status_text(world: World, game: Game) -> str:
    status = game.status
    if end := END_NAMES[status.end]:
        return end.replace("_", " ")
    if world.rules.levels > 1:
        return f"level {status.level + 1}   tick {status.tick}"
    return f"tick {status.tick}"


def capture_stage(field: Field) -> Stage:
    """The stage of a capture field, on which a cell is 2 x 2 tiles."""
    walls = (field.grid.T[::-1] < 0).repeat(2, axis=0).repeat(2, axis=1)
    return Stage(walls, np.zeros_like(walls), middle=len(field.grid) // 2 * 2)


def cell_centres(field: Field, cells: Array) -> Array:
    """The x and y on the stage of the middle of each capture cell."""
    return 2 * np.column_stack([field.cells["x"][cells], field.grid.shape[1] - 1 - field.cells["y"][cells]]) + 1


def capture_scene(stage: Stage, field: Field, match: Match, hidden: Sequence[int] = ()) -> Scene:
    """A capture match as it stands. The `hidden` players get an x of NaN, and are not drawn."""
    actors = []
    for index, (player, (x, y)) in enumerate(zip(match.players, cell_centres(field, match.players["cell"]).tolist())):
        if index in hidden:
            x = np.nan
        heading = ON_SCREEN.get(player.heading, STILL)
        actors.append(Actor(x, y, _player_shape(player), f"player{index}", heading, pace=PLAYERS))
    status = match.status
    return Scene(
        stage=stage,
        dots=cell_centres(field, np.flatnonzero(match.dots)),
        pellets=cell_centres(field, np.flatnonzero(match.capsules)),
        actors=actors,
        score=f"red {status.banked[RED]} : {status.banked[BLUE]} blue",
        status="match over" if status.over else f"move {status.moves} of {field.rules.max_moves}",
        frame=status.moves / 2,
    )


def _player_shape(player: Record) -> Shape:
    if player.invading:
        return "pacman"
    if not player.scared:
        return "ghost"
    return "flashing" if player.scared < FLASH_MOVES and player.scared % 2 else "blue"


def in_motion(scenes: Sequence[Scene], share: float) -> Scene:
    """The last of some successive scenes, with only `share` of its frame gone by: sprites are still on their way."""
    latest = scenes[-1]
    previous = scenes[-2] if len(scenes) > 1 else latest
    width = latest.stage.walls.shape[1]
    actors = []
    for index, actor in enumerate(latest.actors):
        x, y = actor.x, actor.y
        for age, (after, before) in enumerate(zip(scenes[::-1], scenes[-2::-1])):
            dx = (after.actors[index].x - before.actors[index].x + width / 2) % width - width / 2
            dy = after.actors[index].y - before.actors[index].y
            if not abs(dx) + abs(dy) <= 2:  # it was sent home, or is unseen
                break
            to_go = max(1 - (age + share) / min(actor.pace, LONGEST_PACE), 0)
            x, y = x - to_go * dx, y - to_go * dy
        actors.append(actor._replace(x=x, y=y))
    return latest._replace(actors=actors, frame=latest.frame - (1 - share) * (latest.frame - previous.frame))
