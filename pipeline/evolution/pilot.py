"""The agent that plays for a brood of networks."""

from typing import Any, NamedTuple

import numpy as np

from pipeline.config.schema import Control
from pipeline.evolution.genes import Brood
from pipeline.evolution.network import Network, absorb, fire, forget, load, new_network, output
from sim.directions import ANY, COUNT, MEMBERS, STILL, has, must_decide, onward
from sim.jit import Array, rule
from sim.pacman.inputs.signals import Signals, emit_meals, emit_start, is_directed, new_signals
from sim.pacman.state import Game
from sim.pacman.world import World


class Pilot(NamedTuple):
    brood: Brood
    encoder: Any
    outputs: int  # one for each direction, or one that rates each in turn
    network: Network
    choices: Array  # uint8[exits, heading]: the mask of the directions that compete
    signals: Signals
    lasting: Array  # float32[neuron]: its sum over the bias and the lasting inputs
    placed: Array  # float32[position, neuron]: its sum over the inputs of that position
    is_placed: Array  # bool[position]: whether this genome has been there
    sums: Array  # float32[neuron]
    directed: Array  # float32[neuron]: `sums` with the inputs of one direction

    def enter(self, entrant: int) -> None:
        load(self.network, self.brood, entrant)
        self.is_placed[:] = False

    def begin(self, world: World, game: Game, seed: int) -> None:
        forget(self.network)
        emit_start(self.encoder, world, game, self.signals)
        absorb(self.network, self.signals, self.network.biases, self.lasting)

    def choose(self, world: World, game: Game) -> int:
        moves = self.choices[world.maze.spots[game.pacman.position].exits, game.pacman.heading]
        if COUNT[moves] == 1:
            return MEMBERS[moves, 0]
        _sense(self, world, game)
        if self.outputs > 1:
            fire(self.network, self.sums)
        best, highest = 0, -np.inf
        for direction in range(4):
            level = _rate(self, world, game, direction) if has(moves, direction) else -np.inf
            best, highest = (direction, level) if level > highest else (best, highest)
        return best


@rule
def _rate(pilot: Pilot, world: World, game: Game, direction: int) -> float:
    if pilot.outputs > 1:
        return output(pilot.network, direction, pilot.outputs)
    pilot.encoder.toward(world, game, direction, pilot.signals)
    absorb(pilot.network, pilot.signals, pilot.sums, pilot.directed)
    fire(pilot.network, pilot.directed)
    return output(pilot.network, 0, 1)


@rule
def _sense(pilot: Pilot, world: World, game: Game) -> None:
    """Fill `pilot.sums`, working out only what has changed."""
    network, signals, position = pilot.network, pilot.signals, game.pacman.position
    emit_meals(pilot.encoder, world, game, signals)
    if signals.cursor.length:
        absorb(network, signals, pilot.lasting, pilot.lasting)
    placed = pilot.placed[position]
    if not pilot.is_placed[position]:
        pilot.is_placed[position] = True
        placed[:] = 0
        pilot.encoder.at_position(world, position, signals)
        absorb(network, signals, placed, placed)
    for neuron in range(network.used.neurons):
        pilot.sums[neuron] = pilot.lasting[neuron] + placed[neuron]
    pilot.encoder.at_moment(world, game, signals)
    absorb(network, signals, pilot.sums, pilot.sums)


def outputs_of(encoder: Any) -> int:
    return 1 if is_directed(encoder) else 4


def new_pilot(brood: Brood, encoder: Any, control: Control, world: World) -> Pilot:
    network = new_network(encoder.size, int(brood.neurons.max()))
    positions, room = len(world.maze.spots), len(network.biases)
    choices = [
        [_competing(control, encoder, exits, heading) for heading in range(STILL + 1)] for exits in range(ANY + 1)
    ]
    return Pilot(
        brood=brood,
        encoder=encoder,
        outputs=outputs_of(encoder),
        network=network,
        choices=np.array(choices, np.uint8),
        signals=new_signals(world, encoder),
        lasting=np.zeros(room, np.float32),
        placed=np.zeros((positions, room), np.float32),
        is_placed=np.zeros(positions, bool),
        sums=np.zeros(room, np.float32),
        directed=np.zeros(room, np.float32),
    )


def _competing(control: Control, encoder: Any, exits: int, heading: int) -> int:
    if control.enforce_intersections and not must_decide(exits, heading):
        return 1 << heading
    return {"any": exits if is_directed(encoder) else ANY, "legal": exits, "forward": onward(exits, heading)}[
        control.moves
    ]
