"""Vector: distance and angle to the dots' centroid, each pellet and each ghost, and the walls nearby."""

from typing import NamedTuple

import numpy as np

from sim.drawing.colours import GHOST_COLOURS, GREY, YELLOW
from sim.drawing.marks import Explanation, Mark, centres, window_frame
from sim.jit import Array, Record, fields, one_buffer, rule, signed
from sim.mazes.layout import TILE, tile_of
from sim.pacman.inputs.options import DOTS_ONLY, WALLS_ONLY, Encoding, Frame, Inputs
from sim.pacman.inputs.signals import SIGN, Bounds, Encoder, Signals, emit
from sim.pacman.inputs.window import Sightings, emit_walls, sightings, window_size
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
READS = ("inputs.window_radius", "inputs.dots_walls_only", "inputs.pellet_inputs", "inputs.normalize")
# Normalized, both run to about 8. At 1 the many wall bits drown them, and evolution stalls more often.
SCALE = (4, 22.5)  # tiles, degrees
BEARING = fields(distance="f4", angle="f4")
TALLY = fields(dots="u4", columns="u4", rows="u4")  # the dots left, and the sums of their tiles


@implements(Encoder)
class Vector(NamedTuple):
    """The encoder of bearings from Pac-Man, each a distance and an angle, and of the walls in his window."""

    size: int
    radius: int  # of the window
    bearings: Array  # BEARING[centre + dy * stride + dx]
    centre: int
    stride: int
    walls: Sightings
    tally: Record
    memory: Array
    shows_centroid: bool
    pellets: int  # how many have slots
    ghosts: int
    wall_slot: int  # where each part begins
    pellet_slot: int
    ghost_slot: int

    def reset(self, world: World, board: int, signals: Signals) -> None:
        self.tally.dots = self.tally.columns = self.tally.rows = 0
        for dot in range(world.maze.boards[board].pellets + 1, world.maze.boards[board].foods + 1):
            _tally(self.tally, world.maze.foods[board, dot], 1)

    def after_meal(self, world: World, board: int, food: int, signals: Signals) -> None:
        if food > world.maze.boards[board].pellets:
            _tally(self.tally, world.maze.foods[board, food], -1)

    def at_position(self, world: World, position: int, signals: Signals) -> None:
        emit_walls(self.walls, position, self.wall_slot, 1.0, signals)

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        spot = world.maze.spots[game.pacman.position]
        tally, foods = self.tally, world.maze.foods[spot.board]
        # The place in the table of the bearing from here to the board's first tile.
        corner = self.centre - spot.row * self.stride - spot.column
        if self.shows_centroid and tally.dots:
            column, row = signed(tally.columns // tally.dots), signed(tally.rows // tally.dots)
            _emit_bearing(self, corner, column, row, 0, signals)
        for index in range(min(self.pellets, world.maze.boards[spot.board].pellets)):
            if game.food[index + 1]:
                pellet = foods[index + 1]
                _emit_bearing(self, corner, pellet.column, pellet.row, self.pellet_slot + 2 * index, signals)
        for index in range(min(self.ghosts, len(game.ghosts))):
            ghost = game.ghosts[index]
            slot = self.ghost_slot + 3 * index
            _emit_bearing(self, corner, tile_of(ghost.x), tile_of(ghost.y), slot, signals)
            emit(signals, slot + 2, SIGN[ghost.mode])

    def lasting_slots(self) -> int:
        return 0

    def bounds(self, world: World) -> Bounds:
        farthest, widest = (self.bearings[name].max() for name in ("distance", "angle"))
        bearing: Bounds = [(0, farthest), (-widest, widest)]
        centroid = bearing if self.shows_centroid else []
        walls: Bounds = [(0, 1)] * (self.pellet_slot - self.wall_slot)
        return centroid + walls + bearing * self.pellets + [*bearing, (-1, 1)] * self.ghosts

    def explain(self, world: World, game: Game) -> Explanation:
        foods = world.maze.foods[game.status.board]
        left = np.flatnonzero(game.food)
        tiles = np.column_stack([foods["column"], foods["row"]])[left]
        is_dot = left > world.maze.boards[game.status.board].pellets
        targets = [(tile, GREY) for tile in tiles[~is_dot][: self.pellets]]
        if self.shows_centroid and is_dot.any():
            targets.append((tiles[is_dot].mean(axis=0) // 1, YELLOW))
        for point, colour in zip(game.ghosts[["x", "y"]].tolist()[: self.ghosts], GHOST_COLOURS):
            targets.append((np.array(point) // TILE, colour))
        here = centres(world, game.pacman.position)
        lines = [Mark("line", [here, tile + 1], colour) for tile, colour in targets]
        caption = "inputs: walls in the window; lines to the dots' centroid, pellets, ghosts"
        return Explanation([window_frame(world, game, self.radius), *lines], caption)


@rule
def _tally(tally: Record, dot: Record, change: int) -> None:
    """Add a dot to the tally, or with a change of -1 take it out."""
    tally.dots += change
    tally.columns += change * dot.column
    tally.rows += change * dot.row


@rule
def _emit_bearing(vector: Vector, corner: int, column: int, row: int, slot: int, signals: Signals) -> None:
    """Emit the distance and the angle to a tile, in two slots."""
    bearing = vector.bearings[np.uint32(corner + row * vector.stride + column)]
    emit(signals, slot, bearing.distance)
    emit(signals, slot + 1, bearing.angle)


def idle(inputs: Inputs, has_pellets: bool) -> dict[str, str]:
    """The settings that it reads but that have no effect here, each with the reason."""
    reasons = {}
    if inputs.dots_walls_only == DOTS_ONLY:
        reasons["inputs.window_radius"] = "without walls"
    if not has_pellets:
        reasons["inputs.pellet_inputs"] = "without pellets"
    return reasons


def build(options: Encoding, world: World, inputs: Inputs, frame: Frame) -> Vector:
    """The Vector encoder, with a table of the bearing of every offset on the board."""
    maze = world.maze
    _, height, width = maze.walls.shape
    dy, dx = np.mgrid[1 - height : height, 1 - width : width]
    bearings = np.stack([np.hypot(dx, dy), np.degrees(np.arctan2(dy, dx))], axis=-1)
    if inputs.normalize:
        bearings /= SCALE
    shows_centroid = inputs.dots_walls_only != WALLS_ONLY
    shows_walls = inputs.dots_walls_only != DOTS_ONLY
    pellets = frame.pellets if inputs.pellet_inputs else 0
    walls = maze.walls if shows_walls else np.zeros_like(maze.walls)
    wall_slot = 2 if shows_centroid else 0
    pellet_slot = wall_slot + window_size(inputs.window_radius) if shows_walls else wall_slot
    ghost_slot = pellet_slot + 2 * pellets
    tally, memory = one_buffer((TALLY, 1))
    return Vector(
        size=ghost_slot + 3 * frame.ghosts,
        radius=inputs.window_radius,
        bearings=bearings.astype(np.float32).view(BEARING).reshape(-1),
        centre=dx.size // 2,
        stride=dx.shape[1],
        walls=sightings(maze, walls, inputs.window_radius),
        tally=tally[0],
        memory=memory,
        shows_centroid=shows_centroid,
        pellets=pellets,
        ghosts=frame.ghosts,
        wall_slot=wall_slot,
        pellet_slot=pellet_slot,
        ghost_slot=ghost_slot,
    )
