"""A genome laid out for evaluation.

Neurons are evaluated once a decision, in order. A link from a later neuron, or from the neuron itself,
therefore carries its value from the previous decision. Sums are single precision, in a fixed order.
"""

from typing import NamedTuple

import numpy as np

from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, RESPONSE, GenomeBatch
from sim.jit import Array, Record, fields, new_record, rule
from sim.pacman.inputs.signals import Signals

LANES = 4  # neurons whose sums are taken together
MAX_LEVEL = 40  # the logistic function is taken to be flat beyond this, either way

NEURON = fields(
    number="i4",
    response="f4",
    links_end="u4",  # its links from other neurons end here in `Network.links`
    feeds="?",  # whether any link starts at it
    level="f4",  # its sum over its response
    value="f4",  # the logistic function of that
)
LINK = fields(source="u4", weight="f4")


class Network(NamedTuple):
    """The arrays that one genome at a time is loaded into, and evaluated in."""

    weights: Array  # float32[block, input, lane], for neuron LANES * block + lane
    biases: Array  # float32[neuron]
    neurons: Array  # NEURON[neuron], the outputs last
    links: Array  # LINK[link]
    used: Record  # how many neurons and blocks this genome has


def new_network(inputs: int, room: int) -> Network:
    """A network with room for that many hidden and output neurons."""
    blocks = (room + LANES - 1) // LANES
    return Network(
        np.zeros((blocks, inputs, LANES), np.float32),
        np.zeros(blocks * LANES, np.float32),
        np.zeros(blocks * LANES, NEURON),
        np.zeros((blocks * LANES) ** 2, LINK),
        new_record(fields(neurons="i4", blocks="i4")),
    )


@rule
def load(network: Network, batch: GenomeBatch, genome: int) -> None:
    """Lay out one genome of a batch in the network, in place of the last."""
    genes = batch.genes[batch.starts[genome] : batch.starts[genome + 1]]
    count = batch.neurons[genome]
    network.used.neurons = count
    network.used.blocks = (count + LANES - 1) // LANES
    network.weights[: network.used.blocks] = 0
    network.biases[:] = 0
    neuron = -1
    links = 0
    for index in range(len(genes)):
        gene = genes[index]
        if gene.source == RESPONSE:
            neuron += 1
            network.neurons[neuron].number = gene.target
            network.neurons[neuron].response = gene.weight
            network.neurons[neuron].feeds = False
            network.neurons[neuron].links_end = links
        elif not gene.enabled:
            continue
        elif gene.source == BIAS:
            network.biases[neuron] = gene.weight
        elif gene.source < FIRST_HIDDEN:
            network.weights[neuron // LANES, gene.source - FIRST_INPUT, neuron % LANES] = gene.weight
        else:
            network.links[links].source = gene.source
            network.links[links].weight = gene.weight
            links += 1
            network.neurons[neuron].links_end = links
    # Each link's source is still a neuron's number, and becomes its place in `network.neurons`.
    for index in range(links):
        source = 0
        while network.neurons[source].number != network.links[index].source:
            source += 1
        network.links[index].source = source
        network.neurons[source].feeds = True


@rule
def reset(network: Network) -> None:
    """Clear the values that recurrent links carry from one decision to the next."""
    for neuron in range(network.used.neurons):
        network.neurons[neuron].value = 0


@rule
def accumulate(network: Network, signals: Signals, before: Array, after: Array) -> None:
    """Set each neuron's sum in `after` to that in `before` plus the weighted signals, and empty these."""
    for block in range(network.used.blocks):
        weights = network.weights[block]
        first = LANES * block
        # The lanes are spelt out, with no branch, so that their sums stay in registers.
        a, b, c, d = before[first], before[first + 1], before[first + 2], before[first + 3]
        for index in range(signals.cursor.length):
            slot, value = signals.slots[index], signals.values[index]
            a += weights[slot, 0] * value
            b += weights[slot, 1] * value
            c += weights[slot, 2] * value
            d += weights[slot, 3] * value
        after[first], after[first + 1], after[first + 2], after[first + 3] = a, b, c, d
    signals.cursor.length = 0


@rule
def activate(network: Network, sums: Array) -> None:
    """Work out every neuron's level from its sum over the inputs."""
    link = np.uint32(0)
    for index in range(network.used.neurons):
        neuron = network.neurons[index]
        total = sums[index]
        while link < neuron.links_end:
            total += network.links[link].weight * network.neurons[network.links[link].source].value
            link = np.uint32(link + 1)
        neuron.level = total / neuron.response
        if neuron.feeds:
            # Double precision hides the last-bit differences between processors' exp.
            level = np.float64(min(max(neuron.level, -MAX_LEVEL), MAX_LEVEL))
            neuron.value = 1 / (1 + np.exp(-level))


@rule
def output(network: Network, index: int, outputs: int) -> float:
    """An output's level, before the logistic function: after it, large ones would all round to 1 and tie."""
    return network.neurons[network.used.neurons - outputs + index].level
