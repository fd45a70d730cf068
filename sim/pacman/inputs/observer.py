"""An encoding's inputs as one dense vector, for the environments."""

from typing import Any, NamedTuple

import numpy as np

from sim.directions import has
from sim.jit import Array, copy_into, rule
from sim.pacman.inputs.signals import Signals, emit_meals, emit_start, is_directed, new_signals
from sim.pacman.state import Game
from sim.pacman.world import World


class Observer(NamedTuple):
    """An encoder, and the buffers in which its signals add up to dense inputs."""

    encoder: Any
    signals: Signals
    lasting: Array  # float32[slot]
    inputs: Array  # float32[view, slot], filled by `observe`: one view, or one for each direction


def new_observer(world: World, encoder: Any) -> Observer:
    """An observer for an encoder, with all inputs zero."""
    inputs = np.zeros((4 if is_directed(encoder) else 1, encoder.size), np.float32)
    return Observer(encoder, new_signals(world, encoder), inputs[0].copy(), inputs)


@rule
def observe(observer: Observer, world: World, game: Game) -> None:
    """Bring `observer.inputs` up to date with the game. Call it at the start and after every tick."""
    encoder = observer.encoder
    signals = observer.signals
    if game.status.tick == game.status.level_start:
        observer.lasting[:] = 0
        emit_start(encoder, world, game, signals)
        _scatter(signals, observer.lasting)
    emit_meals(encoder, world, game, signals)
    _scatter(signals, observer.lasting)
    inputs = observer.inputs[0]
    copy_into(inputs, observer.lasting)
    encoder.at_position(world, game.pacman.position, signals)
    encoder.at_moment(world, game, signals)
    _scatter(signals, inputs)
    if len(observer.inputs) > 1:
        _observe_directions(observer, world, game)


@rule
def _observe_directions(observer: Observer, world: World, game: Game) -> None:
    """Fill each direction's view, or zero it if it is blocked. View 0 holds what they share, so it is done last."""
    for direction in range(3, -1, -1):
        is_free = has(world.maze.spots[game.pacman.position].exits, direction)
        for slot in range(len(observer.lasting)):
            observer.inputs[direction, slot] = observer.inputs[0, slot] if is_free else 0
        if is_free:
            observer.encoder.toward(world, game, direction, observer.signals)
            _scatter(observer.signals, observer.inputs[direction])


@rule
def _scatter(signals: Signals, inputs: Array) -> None:
    """Add the signals to `inputs`, and empty their list."""
    for index in range(signals.cursor.length):
        inputs[signals.slots[index]] += signals.values[index]
    signals.cursor.length = 0
