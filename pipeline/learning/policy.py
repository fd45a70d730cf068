"""The agent that plays for a batch of networks."""

from typing import Any, NamedTuple

import numpy as np

from pipeline.learning.genes import GenomeBatch
from pipeline.learning.network import Network, accumulate, activate, load, new_network, output, reset
from sim.chance import PlayerSeeds
from sim.directions import COUNT, MEMBERS, has
from sim.drawing.marks import Explanation
from sim.jit import Array, rule
from sim.pacman.control import Control, choices_under, competing_moves
from sim.pacman.episodes import Agent
from sim.pacman.inputs.signals import Signals, emit_meals, emit_start, is_directed, new_signals
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1  # of how a network plays; it counts for every agent that imports this module whole


@implements(Agent)
class NetworkPolicy(NamedTuple):
    """The agent that takes the direction which the loaded genome's network rates highest."""

    batch: GenomeBatch
    encoder: Any
    outputs: int  # one for each direction, or one that rates each in turn
    network: Network
    choices: Array  # uint8[exits, heading]: the mask of the directions that compete
    signals: Signals
    lasting_sums: Array  # float32[neuron]: over the bias and the lasting inputs
    position_sums: Array  # float32[position, neuron]: over the inputs of that position
    is_cached: Array  # bool[position]: whether `position_sums` holds this genome's
    sums: Array  # float32[neuron]: both of those, with the inputs of the moment
    direction_sums: Array  # float32[neuron]: `sums`, with the inputs of one direction

    def load_genome(self, genome: int) -> None:
        load(self.network, self.batch, genome)
        self.is_cached[:] = False

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        reset(self.network)
        emit_start(self.encoder, world, game, self.signals)
        accumulate(self.network, self.signals, self.network.biases, self.lasting_sums)

    def choose(self, world: World, game: Game) -> int:
        moves = competing_moves(self.choices, world, game)
        if COUNT[moves] == 1:
            return MEMBERS[moves, 0]
        _sense(self, world, game)
        if self.outputs > 1:
            activate(self.network, self.sums)
        best = 0
        highest = -np.inf
        for direction in range(4):
            if has(moves, direction):
                level = _rate(self, world, game, direction)
                if level > highest:
                    best = direction
                    highest = level
        return best

    def explain(self, world: World, game: Game) -> Explanation:
        return self.encoder.explain(world, game)


@rule
def _rate(policy: NetworkPolicy, world: World, game: Game, direction: int) -> float:
    """The network's output for a direction. One with a single output is run afresh for each."""
    if policy.outputs > 1:
        return output(policy.network, direction, policy.outputs)
    policy.encoder.toward(world, game, direction, policy.signals)
    accumulate(policy.network, policy.signals, policy.sums, policy.direction_sums)
    activate(policy.network, policy.direction_sums)
    return output(policy.network, 0, 1)


@rule
def _sense(policy: NetworkPolicy, world: World, game: Game) -> None:
    """Fill `policy.sums`, working out only what has changed."""
    network = policy.network
    signals = policy.signals
    position = game.pacman.position
    emit_meals(policy.encoder, world, game, signals)
    if signals.cursor.length:
        accumulate(network, signals, policy.lasting_sums, policy.lasting_sums)
    position_sums = policy.position_sums[position]
    if not policy.is_cached[position]:
        policy.is_cached[position] = True
        position_sums[:] = 0
        policy.encoder.at_position(world, position, signals)
        accumulate(network, signals, position_sums, position_sums)
    for neuron in range(network.used.neurons):
        policy.sums[neuron] = policy.lasting_sums[neuron] + position_sums[neuron]
    policy.encoder.at_moment(world, game, signals)
    accumulate(network, signals, policy.sums, policy.sums)


def outputs_of(encoder: Any) -> int:
    """How many outputs a network needs: one for each direction, or one if the encoder shows each in turn."""
    return 1 if is_directed(encoder) else 4


def new_policy(batch: GenomeBatch, encoder: Any, control: Control, world: World) -> NetworkPolicy:
    """A policy with room for the largest genome of the batch."""
    network = new_network(encoder.size, int(batch.neurons.max()))
    positions = len(world.maze.spots)
    room = len(network.biases)
    return NetworkPolicy(
        batch=batch,
        encoder=encoder,
        outputs=outputs_of(encoder),
        network=network,
        choices=choices_under(control, is_directed(encoder)),
        signals=new_signals(world, encoder),
        lasting_sums=np.zeros(room, np.float32),
        position_sums=np.zeros((positions, room), np.float32),
        is_cached=np.zeros(positions, bool),
        sums=np.zeros(room, np.float32),
        direction_sums=np.zeros(room, np.float32),
    )
