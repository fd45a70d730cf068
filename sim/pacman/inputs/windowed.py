"""Windowed: layers of the tiles round Pac-Man, for dots, walls, pellets, hunting ghosts and blue ghosts."""

from typing import NamedTuple

import numpy as np

from sim.drawing.marks import Explanation, window_frame
from sim.jit import Array, Record, rule
from sim.mazes.tables import food_grids
from sim.pacman.inputs.options import DOTS_ONLY, WALLS_ONLY, Encoding, Frame, Inputs
from sim.pacman.inputs.signals import Bounds, Encoder, Signals, emit
from sim.pacman.inputs.window import Sightings, emit_walls, sightings, tunnel_rows, window_size, window_slots
from sim.pacman.state import Game, Mode
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
READS = (
    "inputs.window_radius",
    "inputs.dot_wall_single_input",
    "inputs.dots_walls_only",
    "inputs.pellet_inputs",
    "inputs.single_ghost_input",
)


@implements(Encoder)
class Windowed(NamedTuple):
    """The encoder with an input for each tile of Pac-Man's window, in each layer."""

    size: int
    radius: int
    dots: Sightings
    walls: Sightings
    pellets: Sightings
    slots: Array  # int[row, column] of the window
    wraps: Array  # bool[board, row]
    wall_layer: int  # each layer's first slot
    pellet_layer: int
    hunting_layer: int
    blue_layer: int
    wall_value: float
    hunting_value: float  # 0 if ghosts have no layer

    def at_position(self, world: World, position: int, signals: Signals) -> None:
        emit_walls(self.walls, position, self.wall_layer, self.wall_value, signals)

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        _emit_food(self.dots, game, 0, signals)
        _emit_food(self.pellets, game, self.pellet_layer, signals)
        if not self.hunting_value:
            return
        for index in range(len(game.ghosts)):
            if game.ghosts[index].mode >= Mode.HUNTING:
                _emit_ghost(self, world, game, index, signals)

    def bounds(self, world: World) -> Bounds:
        area = window_size(self.radius)
        lows = np.zeros(self.size)
        if len(self.walls.slots):
            lows[self.wall_layer : self.wall_layer + area] = min(self.wall_value, 0)
        lows[self.hunting_layer : self.hunting_layer + area] = min(self.hunting_value, 0)
        return [(low, 1) for low in lows]

    def explain(self, world: World, game: Game) -> Explanation:
        return Explanation([window_frame(world, game, self.radius)], "inputs: every tile in the green window")


@rule
def _emit_food(food: Sightings, game: Game, first_slot: int, signals: Signals) -> None:
    """Emit 1 for each of the dots or pellets in the window that is not yet eaten."""
    position = game.pacman.position
    for entry in range(food.starts[position], food.starts[position + np.uint32(1)]):
        emit(signals, first_slot + food.slots[entry], game.food[food.things[entry]])


@rule
def _emit_ghost(window: Windowed, world: World, game: Game, index: int, signals: Signals) -> None:
    """Emit a hunting or blue ghost's tile, wherever it shows in the window."""
    pacman = world.maze.spots[game.pacman.position]
    ghost = world.maze.spots[game.ghosts[index].position]
    side = len(window.slots)
    width = world.maze.boards[ghost.board].width
    row, column = ghost.row - pacman.row + window.radius, ghost.column - pacman.column + window.radius
    if not 0 <= row < side or _is_hidden(window, world, game, index, ghost):
        return
    if game.ghosts[index].mode == Mode.HUNTING:
        layer, value = window.hunting_layer, window.hunting_value
    else:
        layer, value = window.blue_layer, 1.0
    if window.wraps[ghost.board, ghost.row]:
        columns = range(column % width, side, width)  # a window wider than the board may show it more than once
    else:
        columns = range(max(column, 0), min(column + 1, side))  # its own, if that is in the window
    for shown in columns:
        if window.slots[row, shown] >= 0:
            emit(signals, layer + window.slots[row, shown], value)


@rule
def _is_hidden(window: Windowed, world: World, game: Game, index: int, tile: Record) -> bool:
    """Whether another ghost marks this one's tile in its layer. A hunting ghost hides a blue one."""
    mode = game.ghosts[index].mode
    for other in range(len(game.ghosts)):
        other_mode = game.ghosts[other].mode
        spot = world.maze.spots[game.ghosts[other].position]
        shares_layer = window.hunting_value < 0  # only then are hunting and blue ghosts in one layer
        outranks = other < index if other_mode == mode else other_mode == Mode.HUNTING and shares_layer
        if outranks and spot.row == tile.row and spot.column == tile.column:
            return True
    return False


def idle(inputs: Inputs, has_pellets: bool) -> dict[str, str]:
    """The settings that it reads but that have no effect here, each with the reason."""
    return {"inputs.dot_wall_single_input": "without walls"} if inputs.dots_walls_only == DOTS_ONLY else {}


def build(options: Encoding, world: World, inputs: Inputs, frame: Frame) -> Windowed:
    """The Windowed encoder, with what each position sees worked out beforehand."""
    maze = world.maze
    radius = inputs.window_radius
    area = window_size(radius)
    shows_dots = inputs.dots_walls_only != WALLS_ONLY
    shows_walls = inputs.dots_walls_only != DOTS_ONLY
    dots_have_own_layer = shows_dots and shows_walls and not inputs.dot_wall_single_input
    wall_layer = area if dots_have_own_layer else 0
    pellet_layer = wall_layer + area
    hunting_layer = pellet_layer + area if inputs.pellet_inputs else pellet_layer
    blue_layer = hunting_layer if inputs.single_ghost_input else hunting_layer + area
    if not frame.ghosts:
        hunting_value = 0.0
    elif inputs.single_ghost_input:
        hunting_value = -1.0
    else:
        hunting_value = 1.0
    dots, pellets = food_grids(maze)
    nothing = np.zeros_like(dots)
    return Windowed(
        size=blue_layer + area if frame.ghosts else hunting_layer,
        radius=radius,
        dots=sightings(maze, dots if shows_dots else nothing, radius),
        walls=sightings(maze, maze.walls if shows_walls else nothing, radius),
        pellets=sightings(maze, pellets if inputs.pellet_inputs else nothing, radius),
        slots=window_slots(radius),
        wraps=tunnel_rows(maze),
        wall_layer=wall_layer,
        pellet_layer=pellet_layer,
        hunting_layer=hunting_layer,
        blue_layer=blue_layer,
        wall_value=-1.0 if inputs.dot_wall_single_input else 1.0,
        hunting_value=hunting_value,
    )
