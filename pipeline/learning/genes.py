"""A genome as one sorted array, and a whole generation of them end to end.

A neuron's number is its place in the order of evaluation: the bias, the inputs, the hidden neurons, the
outputs. Genes are sorted by target, then by source, and every hidden or output neuron has a gene from
`RESPONSE` that holds its response. Two genes match if they have the same ends, so none needs an
innovation number.
"""

from typing import NamedTuple

import numpy as np

from sim.jit import Array, Record, fields, rule

RESPONSE, BIAS, FIRST_INPUT = 0, 1, 2
FIRST_HIDDEN = 1 << 20
FIRST_OUTPUT = (1 << 31) - 8

GENE = fields(source="i4", target="i4", weight="f4", enabled="i4")  # 0 or 1, in a whole word: no padding


class GenomeBatch(NamedTuple):
    """Many genomes, end to end in one array."""

    genes: Array  # GENE
    starts: Array  # int64[genome + 1]: genome i is genes[starts[i] : starts[i + 1]]
    links: Array  # int64[genome]: those that are enabled
    neurons: Array  # int64[genome]: hidden and output

    def genome(self, index: int) -> Array:
        """One genome's genes, as a view."""
        return self.genes[self.starts[index] : self.starts[index + 1]]


def batch_of(genomes: list[Array]) -> GenomeBatch:
    """A batch of these genomes, with their links and neurons counted."""
    neurons = np.array([np.count_nonzero(genes["source"] == RESPONSE) for genes in genomes])
    links = np.array([np.count_nonzero(genes["enabled"]) for genes in genomes]) - neurons
    return GenomeBatch(np.concatenate(genomes, dtype=GENE), np.cumsum([0, *map(len, genomes)]), links, neurons)


@rule
def rank(gene: Record) -> int:
    """The key that genes are sorted and matched by: the target, then the source."""
    return gene.target << 32 | gene.source
