"""A network of fixed shape, as a genome whose weights are filled in from a vector."""

import numpy as np

from pipeline.learning.genes import BIAS, FIRST_HIDDEN, FIRST_INPUT, FIRST_OUTPUT, GENE, RESPONSE, GenomeBatch
from sim.jit import Array

MAX_HIDDEN = 1000


def weight_count(inputs: int, hidden: int, outputs: int) -> int:
    """The weights of such a network, its biases included."""
    return hidden * (1 + inputs) + outputs * (1 + inputs + hidden)


class Shape:
    """One hidden layer, which may be empty. The bias and every input reach both the hidden neurons and the outputs."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        feeding_hidden = (RESPONSE, BIAS, *range(FIRST_INPUT, FIRST_INPUT + inputs))
        hidden_neurons = range(FIRST_HIDDEN, FIRST_HIDDEN + hidden)
        sources = dict.fromkeys(hidden_neurons, feeding_hidden)
        sources |= dict.fromkeys(range(FIRST_OUTPUT, FIRST_OUTPUT + outputs), (*feeding_hidden, *hidden_neurons))
        self.genes = np.array([(source, target, 1.0, True) for target in sources for source in sources[target]], GENE)
        self.is_link = self.genes["source"] != RESPONSE
        self.weights = weight_count(inputs, hidden, outputs)
        self.neurons = hidden + outputs

    def batch(self, weights: Array) -> GenomeBatch:
        """The genomes of a matrix of weights, float[genome, weight]."""
        count = len(weights)
        genes = np.tile(self.genes.view(np.uint8), (count, 1)).view(GENE)  # as bytes, they are copied much faster
        genes["weight"][:, self.is_link] = weights
        starts = np.arange(count + 1) * len(self.genes)
        return GenomeBatch(genes.reshape(-1), starts, np.full(count, self.weights), np.full(count, self.neurons))
