"""From a generation's episodes to what each genome is worth."""

from collections.abc import Callable

import numpy as np

from pipeline.config.schema import Evolution
from pipeline.learning.genes import GenomeBatch
from pipeline.users.fitness import Results
from sim.jit import Array
from sim.pacman.episodes import Outcomes
from sim.pacman.state import END_NAMES

_METHODS = {"minimum": np.min, "average": np.mean, "median": np.median}

UserFitness = Callable[[Results, int], list[float]]  # a user's; it is also given a seed for its random numbers


class FitnessFunction:
    def __init__(self, settings: Evolution, boards: int, has_chance: bool, function: UserFitness | None) -> None:
        self.settings, self.boards, self.has_chance, self.function = settings, boards, has_chance, function

    def scores(self, outcomes: Outcomes, method: str) -> Array:
        """[genome]: the replicates scored by `method`, then the mean over the mazes."""
        scores = outcomes.status["score"]
        if method == "average" or scores.shape[1] == self.boards:
            return scores.mean(axis=1)
        return _METHODS[method](scores.reshape(len(scores), -1, self.boards), axis=1).mean(axis=1)  # type: ignore[operator]

    def raw_fitness(self, batch: GenomeBatch, outcomes: Outcomes, scores: Array, seed: int) -> Array:
        """[genome]: what the run is after. It does not depend on the other genomes."""
        raw_fitness = np.array(self.function(_results(batch, outcomes), seed)) if self.function else scores
        links = np.maximum(batch.links, 1) if self.settings.penalize_links else 1
        return np.where(raw_fitness < 0, raw_fitness * links, raw_fitness / links)  # more links never help

    def fitness(self, raw_fitness: Array, outcomes: Outcomes) -> Array:
        """[genome]: the raw fitness, cut for a genome that left the same dots as a younger one.

        Most mutations change nothing, so copies of one route would otherwise be all the parents.
        """
        if not self.settings.clone_penalty or self.has_chance or self.function or self.settings.penalize_links:
            return raw_fitness
        leftovers = [left.tobytes() for left in outcomes.food]
        youngest = list({left: genome for genome, left in enumerate(leftovers)}.values())
        fitness = raw_fitness * (1 - self.settings.clone_penalty)
        fitness[youngest] = raw_fitness[youngest]
        return fitness


def _results(batch: GenomeBatch, outcomes: Outcomes) -> Results:
    status = outcomes.status
    columns = (status[name].astype(np.int64) for name in ("score", "dot_score", "ghosts_eaten", "tick"))
    ends = np.array(["", *END_NAMES[1:]])[status["end"]]
    return Results(*columns, ends, batch.links, batch.neurons)  # type: ignore[call-arg]
