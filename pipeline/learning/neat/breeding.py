"""NEAT's operators on genes: new genomes, crossover, mutation and distance. They know nothing of Pac-Man."""

from typing import NamedTuple

import numpy as np

from pipeline.learning.genes import (
    BIAS,
    FIRST_HIDDEN,
    FIRST_INPUT,
    FIRST_OUTPUT,
    GENE,
    RESPONSE,
    GenomeBatch,
    rank,
)
from sim.chance import below, draw_bits, new_stream, scrambled, seed_game, uniform
from sim.jit import Array, Record, copy_into, kernel, rule, signed

NO_PARENT = -1
MAX_NEW_GENES = 5  # a link, a recurrent link, and a neuron with its two links
LEAST_RESPONSE = 0.1
LARGEST_WEIGHT = 100.0
WEIGHT_DISTANCE = 0.4  # what a weight gap of 1 counts for, beside a gene that only one genome has


class Rates(NamedTuple):
    """The network's shape, and the `evolution` settings of the same names."""

    inputs: int
    outputs: int
    initial_links: int
    max_neurons: int
    crossover_rate: float
    add_link: float
    add_recurrent_link: float
    add_neuron: float
    remove_link: float
    mutation_rate: float
    mutation_spread: float
    weight_perturbation: float
    weight_replace_rate: float
    response_mutation_rate: float
    response_perturbation: float


def breed(parents: GenomeBatch, pairs: Array, rates: Rates, seed: int) -> GenomeBatch:
    """A child for each (fitter, other) pair: a new genome if it has no parent, a plain copy if it has one."""
    count = len(pairs)
    genes = np.empty(_room(parents.starts, pairs, rates.outputs * (rates.initial_links + 2)), GENE)
    batch = GenomeBatch(genes, np.zeros(count + 1, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64))
    _fill(batch, parents, pairs, rates, seed, new_stream())
    return batch


@kernel
def _room(starts: Array, pairs: Array, new_genome: int) -> int:
    """The most genes that all the children can have. A new genome has `new_genome`."""
    room = 0
    for child in range(len(pairs)):
        fitter = pairs[child, 0]
        room += new_genome if fitter == NO_PARENT else starts[fitter + 1] - starts[fitter] + MAX_NEW_GENES
    return room


@kernel
def _fill(batch: GenomeBatch, parents: GenomeBatch, pairs: Array, rates: Rates, seed: int, stream: Record) -> None:
    seed_game(stream, seed)
    for child in range(len(pairs)):
        genes, fitter, other = batch.genes[batch.starts[child] :], pairs[child, 0], pairs[child, 1]
        if fitter == NO_PARENT:
            length = _create(genes, rates, stream)
        else:
            length = parents.starts[fitter + 1] - parents.starts[fitter]
            copy_into(genes, parents.genes[parents.starts[fitter] : parents.starts[fitter + 1]])
            if other != NO_PARENT:
                if other != fitter and uniform(stream) < rates.crossover_rate:
                    _cross(
                        genes[:length],
                        parents.genes[parents.starts[other] : parents.starts[other + 1]],
                        stream,
                    )
                length = _mutate(genes, length, parents.neurons[fitter], rates, stream)
        batch.starts[child + 1] = batch.starts[child] + length
        neurons = enabled = 0
        for index in range(length):
            neurons += genes[index].source == RESPONSE
            enabled += genes[index].enabled
        batch.neurons[child], batch.links[child] = neurons, enabled - neurons


@rule
def _write(gene: Record, source: int, target: int, weight: float) -> None:
    gene.source, gene.target, gene.weight, gene.enabled = source, target, weight, True


@rule
def _new_weight(stream: Record) -> float:
    return uniform(stream) - uniform(stream)


@rule
def _create(genes: Array, rates: Rates, stream: Record) -> int:
    """Link each output to the bias and to `initial_links` inputs, picked at random."""
    length = 0
    for output in range(FIRST_OUTPUT, FIRST_OUTPUT + rates.outputs):
        _write(genes[length], RESPONSE, output, 1.0)
        _write(genes[length + 1], BIAS, output, _new_weight(stream))
        length += 2
        wanted = rates.initial_links
        for slot in range(rates.inputs):
            if below(stream, rates.inputs - slot) < wanted:
                _write(genes[length], FIRST_INPUT + slot, output, _new_weight(stream))
                length += 1
                wanted -= 1
    return length


@rule
def _cross(genes: Array, mate: Array, stream: Record) -> None:
    """The child has the fitter parent's structure; each matching gene comes from either parent."""
    at, coins = 0, np.uint64(0)
    for index in range(len(genes)):
        if index % 64 == 0:
            coins = draw_bits(stream)
        gene = genes[index]
        while at < len(mate) - 1 and rank(mate[at]) < rank(gene):
            at += 1
        takes = (rank(mate[at]) == rank(gene)) & (coins >> np.uint64(index % 64) & np.uint64(1) != 0)
        giver = mate[at] if takes else gene
        gene.weight, gene.enabled = giver.weight, giver.enabled
        at += (at < len(mate) - 1) & (rank(mate[at]) == rank(gene))


@rule
def _mutate(genes: Array, length: int, neurons: int, rates: Rates, stream: Record) -> int:
    """Change the first `length` genes in place, and return how many there are now."""
    _mutate_values(genes[:length], rates, stream)
    if uniform(stream) < rates.remove_link:
        length = _remove_link(genes, length, stream)
    if uniform(stream) < rates.add_link:
        length = _add_link(genes, length, neurons, rates.inputs, False, stream)
    if uniform(stream) < rates.add_recurrent_link:
        length = _add_link(genes, length, neurons, rates.inputs, True, stream)
    if uniform(stream) < rates.add_neuron and neurons - rates.outputs < rates.max_neurons:
        length = _add_neuron(genes, length, stream)
    return length


@rule
def _mutate_values(genes: Array, rates: Rates, stream: Record) -> None:
    rate = rates.mutation_rate / rates.mutation_spread ** uniform(stream)
    skip = 1 / np.log1p(-rate)  # the gaps between mutated genes are geometric
    index = np.log1p(-uniform(stream)) * skip if rate else np.inf
    while index < len(genes):
        gene = genes[int(index)]
        if gene.source != RESPONSE:
            moved = gene.weight + rates.weight_perturbation * _new_weight(stream)
            weight = _new_weight(stream) if uniform(stream) < rates.weight_replace_rate else moved
            gene.weight = min(max(weight, -LARGEST_WEIGHT), LARGEST_WEIGHT)
        index = int(index) + 1 + np.log1p(-uniform(stream)) * skip
    at = 0
    while at < len(genes) and rates.response_mutation_rate:
        if uniform(stream) < rates.response_mutation_rate:
            genes[at].weight = max(genes[at].weight + rates.response_perturbation * _new_weight(stream), LEAST_RESPONSE)
        at = _place(genes, RESPONSE, genes[at].target + 1)


@rule
def _place(genes: Array, source: int, target: int) -> int:
    """Where the gene with these ends is, or belongs."""
    low, high = 0, len(genes)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rank(genes[middle]) < (target << 32 | source) else (low, middle)
    return low


@rule
def _insert(genes: Array, length: int, source: int, target: int, weight: float) -> int:
    """Add a gene, or enable it if it is there."""
    at = _place(genes[:length], source, target)
    if at < length and genes[at].source == source and genes[at].target == target:
        genes[at].enabled = True
        return length
    for index in range(length, at, -1):
        genes[index] = genes[index - 1]
    _write(genes[at], source, target, weight)
    return length + 1


@rule
def _nth_neuron(genes: Array, nth: int) -> int:
    at = 0
    for _ in range(nth):
        at = _place(genes, RESPONSE, genes[at].target + 1)
    return genes[at].target


@rule
def _add_link(genes: Array, length: int, neurons: int, inputs: int, recurrent: bool, stream: Record) -> int:
    """A forward link comes from the bias, an input or an earlier neuron; a recurrent one from any other."""
    target = below(stream, neurons)
    if recurrent:
        source = _nth_neuron(genes[:length], target + below(stream, neurons - target))
    else:
        drawn = below(stream, 1 + inputs + target)
        source = BIAS + drawn if drawn <= inputs else _nth_neuron(genes[:length], drawn - inputs - 1)
    return _insert(genes, length, source, _nth_neuron(genes[:length], target), _new_weight(stream))


@rule
def _remove_link(genes: Array, length: int, stream: Record) -> int:
    at = below(stream, length)
    if genes[at].source == RESPONSE:
        return length
    copy_into(genes[at:], genes[at + 1 : length])
    return length - 1


@rule
def _add_neuron(genes: Array, length: int, stream: Record) -> int:
    """Split a forward link. The new neuron's number follows from the link, so like splits match."""
    link = genes[below(stream, length)]
    source, target, weight = link.source, link.target, link.weight
    low, high = max(source + 1, FIRST_HIDDEN), min(target, FIRST_OUTPUT)
    if source <= BIAS or not link.enabled or low >= high:
        return length
    neuron = low + (high - low) // 4 + signed(scrambled(rank(link)) >> np.uint64(1)) % max((high - low) // 2, 1)
    if genes[_place(genes[:length], RESPONSE, neuron)].target == neuron:
        return length
    link.enabled = False
    length = _insert(genes, length, RESPONSE, neuron, 1.0)
    length = _insert(genes, length, source, neuron, 1.0)
    return _insert(genes, length, neuron, target, weight)


@kernel
def measure_distances(genes: Array, batch: GenomeBatch, distances: Array) -> None:
    """From one genome to each of a batch: the share of unmatched genes, and the mean gap of matched weights."""
    for genome in range(len(distances)):
        other = batch.genes[batch.starts[genome] : batch.starts[genome + 1]]
        mine = theirs = matches = np.uint64(0)
        gap = 0.0
        while mine < len(genes) and theirs < len(other):
            one, another = rank(genes[mine]), rank(other[theirs])
            if one == another:
                gap += abs(genes[mine].weight - other[theirs].weight)
                matches += np.uint64(1)
                mine += np.uint64(1)
                theirs += np.uint64(1)
            elif one < another:
                mine += np.uint64(1)
            else:
                theirs += np.uint64(1)
        unmatched = len(genes) + len(other) - 2 * signed(matches)
        distances[genome] = unmatched / max(len(genes), len(other)) + WEIGHT_DISTANCE * gap / matches
