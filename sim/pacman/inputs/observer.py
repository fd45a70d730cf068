"""An encoding's inputs as one dense vector, for the environments."""

from typing import Any, NamedTuple

import numpy as np

from sim.directions import has
from sim.jit import Array, Record, copy_into, new_record, rule
from sim.pacman.inputs.signals import CURSOR, DenseSignals, emit_meals, emit_start, is_directed
from sim.pacman.state import Game
from sim.pacman.world import World

# Past either of these, a copy of a position's inputs is no quicker than emitting them again.
MAX_CACHED_SLOTS = 256
MAX_CACHED_INPUTS = 10_000_000


class Observer(NamedTuple):
    """An encoder, with the inputs that it has emitted for each position so far. It serves any number of games."""

    encoder: Any
    cursor: Record
    position_inputs: Array  # float32[position, slot]; without slots if that would be too large
    is_cached: Array  # bool[position]


def new_observer(world: World, encoder: Any) -> Observer:
    """An observer that has seen no position yet."""
    positions = len(world.maze.spots)
    is_small = encoder.size <= MAX_CACHED_SLOTS and positions * encoder.size <= MAX_CACHED_INPUTS
    position_inputs = np.zeros((positions, encoder.size if is_small else 0), np.float32)
    return Observer(encoder, new_record(CURSOR), position_inputs, np.zeros(positions, bool))


def observation_size(encoder: Any) -> int:
    """The length of an observation. It holds the encoder's inputs once, or once for each direction."""
    return encoder.size * (4 if is_directed(encoder) else 1)


@rule
def observe_start(observer: Observer, world: World, game: Game, lasting: Array) -> None:
    """Take note of a level that has just begun. `lasting` has this game's first `lasting_slots` inputs."""
    lasting[:] = 0
    emit_start(observer.encoder, world, game, DenseSignals(lasting, observer.cursor))


@rule
def observe_meals(observer: Observer, world: World, game: Game, lasting: Array) -> None:
    """Take note of the meals after the first `cursor.meals_seen`."""
    emit_meals(observer.encoder, world, game, DenseSignals(lasting, observer.cursor))


@rule
def observe(observer: Observer, world: World, game: Game, lasting: Array, observation: Array) -> None:
    """Fill an observation of the game as it stands."""
    signals = DenseSignals(observation, observer.cursor)
    position = game.pacman.position
    cached = observer.position_inputs[position]
    if observer.is_cached[position]:
        copy_into(observation, cached)
    else:
        observation[:] = 0
        observer.encoder.at_position(world, position, signals)
        copy_into(cached, observation[: len(cached)])
        observer.is_cached[position] = len(cached) > 0
    for slot in range(len(lasting)):
        observation[slot] += lasting[slot]
    observer.encoder.at_moment(world, game, signals)
    if len(observation) > observer.encoder.size:
        _observe_directions(observer, world, game, observation)


@rule
def _observe_directions(observer: Observer, world: World, game: Game, observation: Array) -> None:
    """Fill each direction's inputs, or zero them if it is blocked. The first hold what all share, so they come last."""
    size = observer.encoder.size
    for direction in range(3, -1, -1):
        inputs = observation[direction * size : (direction + 1) * size]
        if has(world.maze.spots[game.pacman.position].exits, direction):
            copy_into(inputs, observation[:size])
            observer.encoder.toward(world, game, direction, DenseSignals(inputs, observer.cursor))
        else:
            inputs[:] = 0
