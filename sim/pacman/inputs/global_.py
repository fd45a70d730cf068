"""Global: where the ghosts, the pellets and Pac-Man are, the walls at hand, and the dots on each side."""

from typing import NamedTuple

import numpy as np

from sim.actions import DOWN, LEFT, RIGHT, UP
from sim.directions import has
from sim.drawing.marks import Explanation, crosshairs
from sim.jit import Array, Record, rule, signed
from sim.mazes.layout import TILE, tile_of
from sim.mazes.tables import food_grids
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import SIGN, Bounds, Encoder, Signals, emit
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
READS = (
    "inputs.ghost_xy",
    "inputs.ghost_state",
    "inputs.pellet_xy",
    "inputs.pellet_state",
    "inputs.pacman_xy",
    "inputs.check_for_walls",
    "inputs.check_dots",
    "inputs.max_dot_direction",
    "inputs.normalize",
)
ABSENT = -1  # as a slot


class SpriteSlots(NamedTuple):
    """The slots of a row of like sprites, such as the ghosts. Each has its tile, its state, or both."""

    slot: int  # the first
    sprites: int
    stride: int  # slots for each sprite
    shows_tile: bool
    shows_state: bool


@implements(Encoder)
class Global(NamedTuple):
    """The encoder of the sprites' tiles, the blocked directions and the dots on each side of Pac-Man."""

    size: int
    ghosts: SpriteSlots
    pellets: SpriteSlots
    pacman: SpriteSlots
    wall_slot: int  # each of these three parts is four inputs, unless its slot is ABSENT
    count_slot: int
    most_slot: int
    tile_scale: float
    count_scales: Array  # float[board]
    full: Array  # int32[board, axis, line]: a full board's dots before each row (axis 0) and column (axis 1)
    before: Array  # int32[axis, line]: the same of those that are left
    memory: Array

    def reset(self, world: World, board: int, signals: Signals) -> None:
        for line in range(self.before.shape[1]):
            self.before[0, line] = self.full[board, 0, line]
            self.before[1, line] = self.full[board, 1, line]
        for index in range(min(self.pellets.sprites, world.maze.boards[board].pellets)):
            pellet = world.maze.foods[board, index + 1]
            _emit_sprite(self.pellets, index, pellet.column * self.tile_scale, pellet.row * self.tile_scale, 1, signals)

    def after_meal(self, world: World, board: int, food: int, signals: Signals) -> None:
        if food > world.maze.boards[board].pellets:
            dot = world.maze.foods[board, food]
            for axis, last in enumerate((dot.row, dot.column)):
                for line in range(self.before.shape[1]):
                    self.before[axis, line] -= line > last  # without a branch, so that it vectorises
        elif food <= self.pellets.sprites:
            _emit_sprite(self.pellets, food - 1, 0.0, 0.0, -1, signals)

    def at_position(self, world: World, position: int, signals: Signals) -> None:
        spot = world.maze.spots[position]
        _emit_sprite(self.pacman, 0, spot.column * self.tile_scale, spot.row * self.tile_scale, 0, signals)
        if self.wall_slot != ABSENT:
            for direction in range(4):
                emit(signals, self.wall_slot + direction, not has(spot.exits, direction))

    def at_moment(self, world: World, game: Game, signals: Signals) -> None:
        spot = world.maze.spots[game.pacman.position]
        scale = self.tile_scale
        for index in range(min(self.ghosts.sprites, len(game.ghosts))):
            ghost = game.ghosts[index]
            column, row = tile_of(ghost.x), tile_of(ghost.y)
            _emit_sprite(self.ghosts, index, column * scale, row * scale, SIGN[ghost.mode], signals)
        _emit_dot_counts(self, spot, signals)

    def lasting_slots(self) -> int:
        return self.pacman.slot

    def bounds(self, world: World) -> Bounds:
        _, height, width = world.maze.walls.shape
        tile: Bounds = [(0, (width - 1) * self.tile_scale), (0, (height - 1) * self.tile_scale)]
        bounds: Bounds = []
        for slots, state in ((self.ghosts, (-1, 1)), (self.pellets, (0, 1)), (self.pacman, (0, 1))):
            for _ in range(slots.sprites):
                if slots.shows_tile:
                    bounds += tile
                if slots.shows_state:
                    bounds.append(state)
        most_dots = max((self.full[:, 0, -1] * self.count_scales).max(), 1)
        for slot, high in ((self.wall_slot, 1), (self.count_slot, most_dots), (self.most_slot, 1)):
            if slot != ABSENT:
                bounds += [(0, high)] * 4
        return bounds

    def explain(self, world: World, game: Game) -> Explanation:
        return Explanation(crosshairs(world, game), "inputs: all positions, and the dots on each side of the lines")


@rule
def _emit_sprite(slots: SpriteSlots, index: int, column: float, row: float, state: int, signals: Signals) -> None:
    slot = slots.slot + index * slots.stride
    if slots.shows_tile:
        emit(signals, slot, column)
        emit(signals, slot + 1, row)
    if slots.shows_state:
        emit(signals, slot + slots.stride - 1, state)


@rule
def _emit_dot_counts(encoder: Global, spot: Record, signals: Signals) -> None:
    """Emit the dots on each side of Pac-Man, and the side with most. The lines that he covers count on both sides."""
    last_row, last_column = tile_of(spot.y + 2 * TILE - 1), tile_of(spot.x + 2 * TILE - 1)
    before = encoder.before
    up, down = before[0, last_row + 1], before[0, -1] - before[0, spot.row]
    left, right = before[1, last_column + 1], before[1, -1] - before[1, spot.column]
    if encoder.count_slot != ABSENT:
        for direction, count in enumerate((signed(up), down, signed(left), right)):
            emit(signals, encoder.count_slot + direction, count * encoder.count_scales[spot.board])
    if encoder.most_slot != ABSENT:
        most = max(up, down, left, right)
        if up == most:
            direction = UP
        elif down == most:
            direction = DOWN
        elif left == most:
            direction = LEFT
        else:
            direction = RIGHT
        emit(signals, encoder.most_slot + direction, 1.0)


def idle(inputs: Inputs, has_pellets: bool) -> dict[str, str]:
    """The settings that it reads but that have no effect here, each with the reason."""
    return {} if has_pellets else dict.fromkeys(("inputs.pellet_xy", "inputs.pellet_state"), "without pellets")


def build(options: Encoding, world: World, inputs: Inputs, frame: Frame) -> Global:
    """The Global encoder, with slots for the inputs that are switched on."""
    maze = world.maze
    size = 0

    def sprites(count: int, shows_tile: bool, shows_state: bool) -> SpriteSlots:
        nonlocal size
        stride = 2 if shows_tile else 0
        if shows_state:
            stride += 1
        slots = SpriteSlots(size, count, stride, shows_tile, shows_state)
        size += count * stride
        return slots

    def directions(shown: bool) -> int:
        nonlocal size
        if not shown:
            return ABSENT
        size += 4
        return size - 4

    parts = (
        sprites(frame.ghosts, inputs.ghost_xy, inputs.ghost_state),
        sprites(frame.pellets, inputs.pellet_xy, inputs.pellet_state),
        sprites(1, inputs.pacman_xy, False),
    )
    slots = (
        directions(inputs.check_for_walls),
        directions(inputs.check_dots),
        directions(inputs.max_dot_direction),
    )
    dots = food_grids(maze)[0] > 0
    boards, height, width = dots.shape
    lines = np.zeros((boards, 2, max(height, width) + 3), int)  # a sprite in the tunnel reaches past the last
    lines[:, 0, 1 : height + 1] = dots.sum(axis=2)
    lines[:, 1, 1 : width + 1] = dots.sum(axis=1)
    full = lines.cumsum(axis=2, dtype=np.int32)
    tile_scale = 1 / max(frame.width, frame.height) if inputs.normalize else 1.0
    count_scales = 1 / np.maximum(dots.sum(axis=(1, 2)), 1) if inputs.normalize else np.ones(boards)
    before = full[0].copy()
    return Global(size, *parts, *slots, tile_scale, count_scales, full, before, before.reshape(-1).view(np.uint8))
