"""Console: the whole board as layers of tiles, either one for each kind of thing or flattened."""

from typing import NamedTuple

import numpy as np

from sim.drawing.marks import Explanation, crosshairs
from sim.errors import InputError
from sim.jit import Array, Record, one_buffer, rule
from sim.mazes.tables import food_grids
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import SIGN, Bounds, Encoder, Signals, emit
from sim.pacman.state import Game, Mode
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
READS = ("inputs.composite_scheme", "inputs.normalize")
RAW_PELLET, RAW_GHOST = 50.0, 200.0
SCALED_PELLET, SCALED_GHOST = 2.0, 4.0  # still unlike a dot's 1 and a wall's -1


@implements(Encoder)
class Console(NamedTuple):
    """The encoder with an input for each tile of the board, in each layer."""

    size: int
    width: int  # tiles in a layer's row
    flat: bool
    dot_layer: int  # each layer's first slot
    pellet_layer: int
    ghost_layer: int
    pacman_layer: int
    pellet_value: float
    ghost_value: float  # 0 if ghosts have no layer
    walls: Array  # bool[board, tile]
    dots: Array  # uint16[board, tile]
    has_dot: Array  # bool[tile], as of the last meal
    has_pellet: Array
    memory: Array
    has_ghost: Array  # only while `at_moment` runs

    def reset(self, world: World, board: int, signals: Signals) -> None:
        self.has_pellet[:] = False
        for pellet in range(1, world.maze.boards[board].pellets + 1):
            for corner in range(4):
                self.has_pellet[_tile(self, world, board, world.maze.foods[board, pellet], corner)] = True
        for tile in range(len(self.has_dot)):
            self.has_dot[tile] = self.dots[board, tile] != 0
            emit(signals, tile, -1.0 if self.walls[board, tile] else 0.0)
            _emit_food(self, tile, 1.0, signals)

    def after_meal(self, world: World, board: int, food: int, signals: Signals) -> None:
        is_pellet = food <= world.maze.boards[board].pellets
        tiles = 4 if is_pellet else 1
        for corner in range(tiles):
            tile = _tile(self, world, board, world.maze.foods[board, food], corner)
            _emit_food(self, tile, -1.0, signals)
            if is_pellet:
                self.has_pellet[tile] = False
            else:
                self.has_dot[tile] = False
            _emit_food(self, tile, 1.0, signals)

    def at_position(self, world: World, position: int, signals: Signals) -> None:
        spot = world.maze.spots[position]
        for corner in range(4):
            emit(signals, self.pacman_layer + _tile(self, world, spot.board, spot, corner), 1.0)

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        if not self.ghost_value:
            return
        for index in range(len(game.ghosts) - 1, -1, -1):  # where they overlap, the last ghost shows
            ghost = game.ghosts[index]
            if ghost.mode < Mode.HUNTING:
                continue
            for corner in range(4):
                tile = _tile(self, world, game.status.board, world.maze.spots[ghost.position], corner)
                if not self.has_ghost[tile]:
                    self.has_ghost[tile] = True
                    emit(signals, self.ghost_layer + tile, SIGN[ghost.mode] * self.ghost_value)
                    if self.flat:
                        _emit_food(self, tile, -1.0, signals)
        for index in range(len(game.ghosts)):
            if game.ghosts[index].mode >= Mode.HUNTING:
                spot = world.maze.spots[game.ghosts[index].position]
                for corner in range(4):
                    self.has_ghost[_tile(self, world, game.status.board, spot, corner)] = False

    def lasting_slots(self) -> int:
        return self.pellet_layer + len(self.has_dot)

    def bounds(self, world: World) -> Bounds:
        pellet, ghost = self.pellet_value, self.ghost_value
        layers: Bounds
        if self.flat:
            layers = [(-max(1, ghost), max(pellet, ghost))]
        else:
            layers = [(-1, 0), (0, 1), (0, pellet)]
            if ghost:
                layers.append((-ghost, ghost))
        layers.append((0, 1))  # Pac-Man's
        return [layer for layer in layers for _ in self.has_dot]

    def explain(self, world: World, game: Game) -> Explanation:
        return Explanation(crosshairs(world, game), "inputs: every tile of the board")


@rule
def _tile(console: Console, world: World, board: int, sprite: Record, corner: int) -> int:
    """One of the four tiles of a sprite's block, whose corners are numbered row by row."""
    row = sprite.row + (corner >> 1)
    column = sprite.column + (corner & 1)
    if column >= world.maze.boards[board].width:  # it wraps through a tunnel
        column = 0
    return row * console.width + column


@rule
def _emit_food(console: Console, tile: int, sign: float, signals: Signals) -> None:
    """Add a tile's food, or take it back. When flattened, a pellet hides a dot."""
    if console.has_pellet[tile]:
        emit(signals, console.pellet_layer + tile, sign * console.pellet_value)
    if console.has_dot[tile] and not (console.flat and console.has_pellet[tile]):
        emit(signals, console.dot_layer + tile, sign)


def build(options: Encoding, world: World, inputs: Inputs, frame: Frame) -> Console:
    """The Console encoder. A board smaller than the frame lies at its top left, and a larger one is refused."""
    maze = world.maze
    boards, height, width = maze.walls.shape
    if width > frame.width or height > frame.height:
        raise InputError(
            f"ai=console has an input for each tile, so a network trained on {frame.width} x {frame.height} tiles "
            f"cannot play a maze of {width} x {height}."
        )
    area = frame.width * frame.height
    flat = inputs.composite_scheme == "flatten"
    if flat:
        dot_layer = pellet_layer = ghost_layer = 0
        pacman_layer = area
    else:
        dot_layer, pellet_layer, ghost_layer = area, 2 * area, 3 * area
        pacman_layer = ghost_layer + area if frame.ghosts else ghost_layer
    pellet_value, ghost_value = (SCALED_PELLET, SCALED_GHOST) if inputs.normalize else (RAW_PELLET, RAW_GHOST)

    def framed(grid: Array) -> Array:
        return np.pad(grid, ((0, 0), (0, frame.height - height), (0, frame.width - width))).reshape(boards, area)

    has_dot, has_pellet, memory = one_buffer((bool, area), (bool, area))
    return Console(
        size=pacman_layer + area,
        width=frame.width,
        flat=flat,
        dot_layer=dot_layer,
        pellet_layer=pellet_layer,
        ghost_layer=ghost_layer,
        pacman_layer=pacman_layer,
        pellet_value=pellet_value,
        ghost_value=ghost_value if frame.ghosts else 0.0,
        walls=framed(maze.walls),
        dots=framed(food_grids(maze)[0]),
        has_dot=has_dot,
        has_pellet=has_pellet,
        memory=memory,
        has_ghost=np.zeros(area, bool),
    )
