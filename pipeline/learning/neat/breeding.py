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
NEW_RESPONSE = 1.0
MIN_RESPONSE = 0.1
SPLIT_WEIGHT = 1.0  # of the link into a new neuron; the link out of it keeps the old weight
MAX_WEIGHT = 100.0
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
    new_genome = rates.outputs * (rates.initial_links + 2)  # each output also has its response and its bias
    genes = np.empty(_max_genes(parents.starts, pairs, new_genome), GENE)
    batch = GenomeBatch(genes, np.zeros(count + 1, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64))
    _fill(batch, parents, pairs, rates, seed, new_stream())
    return batch


@kernel
def _max_genes(starts: Array, pairs: Array, new_genome: int) -> int:
    """The most genes that all the children can have. A new genome has `new_genome`."""
    room = 0
    for child in range(len(pairs)):
        fitter = pairs[child, 0]
        if fitter == NO_PARENT:
            room += new_genome
        else:
            room += starts[fitter + 1] - starts[fitter] + MAX_NEW_GENES
    return room


@kernel
def _fill(batch: GenomeBatch, parents: GenomeBatch, pairs: Array, rates: Rates, seed: int, stream: Record) -> None:
    """Write the child of each pair into the batch."""
    seed_game(stream, seed)
    for child in range(len(pairs)):
        genes = batch.genes[batch.starts[child] :]
        fitter, other = pairs[child, 0], pairs[child, 1]
        if fitter == NO_PARENT:
            length = _create(genes, rates, stream)
        else:
            length = parents.starts[fitter + 1] - parents.starts[fitter]
            copy_into(genes, parents.genes[parents.starts[fitter] : parents.starts[fitter + 1]])
            if other != NO_PARENT:
                if other != fitter and uniform(stream) < rates.crossover_rate:
                    mate = parents.genes[parents.starts[other] : parents.starts[other + 1]]
                    _cross(genes[:length], mate, stream)
                length = _mutate(genes, length, parents.neurons[fitter], rates, stream)
        batch.starts[child + 1] = batch.starts[child] + length
        neurons = enabled = 0
        for index in range(length):
            if genes[index].source == RESPONSE:
                neurons += 1
            enabled += genes[index].enabled
        batch.neurons[child] = neurons
        batch.links[child] = enabled - neurons


@rule
def _write(gene: Record, source: int, target: int, weight: float) -> None:
    gene.source = source
    gene.target = target
    gene.weight = weight
    gene.enabled = True


@rule
def _new_weight(stream: Record) -> float:
    """A random weight from -1 to 1, likelier near 0."""
    return uniform(stream) - uniform(stream)


@rule
def _create(genes: Array, rates: Rates, stream: Record) -> int:
    """Write a new genome, and return its length. Each output has the bias and `initial_links` random inputs."""
    length = 0
    for output in range(FIRST_OUTPUT, FIRST_OUTPUT + rates.outputs):
        _write(genes[length], RESPONSE, output, NEW_RESPONSE)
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
    """Cross a copy of the fitter parent with its mate, in place. Each matching gene comes from either parent."""
    at = 0
    coins = np.uint64(0)  # one draw gives a coin to each of 64 genes
    for index in range(len(genes)):
        if index % 64 == 0:
            coins = draw_bits(stream)
        gene = genes[index]
        while at < len(mate) - 1 and rank(mate[at]) < rank(gene):
            at += 1
        # Without branches from here on, since the processor cannot predict a coin.
        is_heads = (coins >> np.uint64(index % 64)) & np.uint64(1) != 0
        from_mate = (rank(mate[at]) == rank(gene)) & is_heads
        donor = mate[at] if from_mate else gene
        gene.weight, gene.enabled = donor.weight, donor.enabled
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
    """Perturb or replace some of the links' weights, and perturb some of the neurons' responses."""
    rate = rates.mutation_rate / rates.mutation_spread ** uniform(stream)
    skip = 1 / np.log1p(-rate)  # the gaps between mutated genes are geometric
    index = np.log1p(-uniform(stream)) * skip if rate else np.inf
    while index < len(genes):
        gene = genes[int(index)]
        if gene.source != RESPONSE:
            weight = gene.weight + rates.weight_perturbation * _new_weight(stream)
            if uniform(stream) < rates.weight_replace_rate:
                weight = _new_weight(stream)
            gene.weight = min(max(weight, -MAX_WEIGHT), MAX_WEIGHT)
        index = int(index) + 1 + np.log1p(-uniform(stream)) * skip
    if not rates.response_mutation_rate:
        return
    at = 0
    while at < len(genes):
        if uniform(stream) < rates.response_mutation_rate:
            genes[at].weight = max(genes[at].weight + rates.response_perturbation * _new_weight(stream), MIN_RESPONSE)
        at = _find(genes, RESPONSE, genes[at].target + 1)


@rule
def _find(genes: Array, source: int, target: int) -> int:
    """Where the gene with these ends is, or belongs, by binary search."""
    wanted = target << 32 | source  # its `rank`
    low, high = 0, len(genes)
    while low < high:
        middle = (low + high) // 2
        if rank(genes[middle]) < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@rule
def _insert(genes: Array, length: int, source: int, target: int, weight: float) -> int:
    """Add a gene, or enable it if it is there, and return the new length."""
    at = _find(genes[:length], source, target)
    if at < length and genes[at].source == source and genes[at].target == target:
        genes[at].enabled = True
        return length
    for index in range(length, at, -1):
        genes[index] = genes[index - 1]
    _write(genes[at], source, target, weight)
    return length + 1


@rule
def _nth_neuron(genes: Array, nth: int) -> int:
    """The number of the neuron that has this place among the hidden and output ones."""
    at = 0
    for _ in range(nth):
        at = _find(genes, RESPONSE, genes[at].target + 1)
    return genes[at].target


@rule
def _add_link(genes: Array, length: int, neurons: int, inputs: int, recurrent: bool, stream: Record) -> int:
    """Add a random link, and return the new length.

    A forward link comes from the bias, an input or an earlier neuron; a recurrent one from any other.
    """
    target = below(stream, neurons)
    if recurrent:
        source = _nth_neuron(genes[:length], target + below(stream, neurons - target))
    else:
        drawn = below(stream, 1 + inputs + target)
        source = BIAS + drawn if drawn <= inputs else _nth_neuron(genes[:length], drawn - inputs - 1)
    return _insert(genes, length, source, _nth_neuron(genes[:length], target), _new_weight(stream))


@rule
def _remove_link(genes: Array, length: int, stream: Record) -> int:
    """Remove a random gene, unless it is a neuron's response, and return the new length."""
    at = below(stream, length)
    if genes[at].source == RESPONSE:
        return length
    copy_into(genes[at:], genes[at + 1 : length])
    return length - 1


@rule
def _add_neuron(genes: Array, length: int, stream: Record) -> int:
    """Split a random gene with a new neuron if it is an enabled forward link, and return the new length.

    The neuron's number follows from the link, so like splits match.
    """
    link = genes[below(stream, length)]
    source, target = link.source, link.target
    weight = link.weight
    low, high = max(source + 1, FIRST_HIDDEN), min(target, FIRST_OUTPUT)
    if source <= BIAS or not link.enabled or low >= high:
        return length
    # It lies in the middle half of the numbers between the ends, which leaves room to split both new links.
    hashed = signed(scrambled(rank(link)) >> np.uint64(1))
    neuron = low + (high - low) // 4 + hashed % max((high - low) // 2, 1)
    if genes[_find(genes[:length], RESPONSE, neuron)].target == neuron:
        return length
    link.enabled = False
    length = _insert(genes, length, RESPONSE, neuron, NEW_RESPONSE)
    length = _insert(genes, length, source, neuron, SPLIT_WEIGHT)
    return _insert(genes, length, neuron, target, weight)


@kernel
def measure_distances(genes: Array, batch: GenomeBatch, distances: Array) -> None:
    """Fill in the compatibility distance from one genome to each of a batch.

    It is the share of unmatched genes, plus the weighted mean gap between matched weights.
    """
    for genome in range(len(distances)):
        other = batch.genes[batch.starts[genome] : batch.starts[genome + 1]]
        mine = theirs = matches = np.uint64(0)  # an unsigned index needs no test for counting from the end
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
