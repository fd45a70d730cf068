"""An encoding's inputs as one dense vector, for the environments."""

from typing import Any, NamedTuple

import numpy as np

from sim.jit import Array, rule
from sim.pacman.inputs.signals import Signals, emit_meals, emit_start, new_signals
from sim.pacman.state import Game
from sim.pacman.world import World


class Observer(NamedTuple):
    encoder: Any
    signals: Signals
    lasting: Array  # float32[slot]
    inputs: Array  # float32[slot], filled by `observe`


def new_observer(world: World, encoder: Any) -> Observer:
    lasting, inputs = np.zeros((2, encoder.size), np.float32)
    return Observer(encoder, new_signals(world, encoder), lasting, inputs)


@rule
def observe(observer: Observer, world: World, game: Game) -> None:
    """Call this at the start of an episode and then as often as you like."""
    encoder, signals = observer.encoder, observer.signals
    if game.status.tick == 0:
        observer.lasting[:] = 0
        emit_start(encoder, world, game, signals)
        _scatter(signals, observer.lasting)
    emit_meals(encoder, world, game, signals)
    _scatter(signals, observer.lasting)
    for slot in range(len(observer.inputs)):
        observer.inputs[slot] = observer.lasting[slot]
    encoder.at_position(world, game.pacman.position, signals)
    encoder.at_moment(world, game, signals)
    _scatter(signals, observer.inputs)


@rule
def _scatter(signals: Signals, inputs: Array) -> None:
    for index in range(signals.cursor.length):
        inputs[signals.slots[index]] += signals.values[index]
    signals.cursor.length = 0
