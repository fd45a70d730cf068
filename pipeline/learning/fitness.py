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
    """Turns a generation's outcomes into scores, those into raw fitness, and that into the fitness for selection."""

    def __init__(self, settings: Evolution, boards: int, has_chance: bool, function: UserFitness | None) -> None:
        self.settings = settings
        self.boards = boards
        self.has_chance = has_chance
        self.function = function

    def scores(self, outcomes: Outcomes, method: str) -> Array:
        """Each genome's score: its replicates combined by `method`, then the mean over the mazes."""
        scores = outcomes.status["score"]
        if method == "average" or scores.shape[1] == self.boards:
            return scores.mean(axis=1)
        by_board = scores.reshape(len(scores), -1, self.boards)  # [genome, replicate, board]
        return _METHODS[method](by_board, axis=1).mean(axis=1)  # type: ignore[operator]

    def raw_fitness(self, batch: GenomeBatch, outcomes: Outcomes, scores: Array, seed: int) -> Array:
        """Each genome's score or the user's rating, with any penalty for links. No other genome affects it."""
        raw_fitness = np.array(self.function(results_of(batch, outcomes), seed)) if self.function else scores
        links = np.maximum(batch.links, 1) if self.settings.penalize_links else 1
        return np.where(raw_fitness < 0, raw_fitness * links, raw_fitness / links)  # more links never help

    def fitness(self, raw_fitness: Array, outcomes: Outcomes) -> Array:
        """Each genome's fitness for selection: its raw fitness, cut if it left the same dots as a later one.

        Most mutations change nothing, so copies of one route would otherwise be all the parents.
        """
        if not self.settings.clone_penalty or self.has_chance or self.function or self.settings.penalize_links:
            return raw_fitness
        leftovers = [left.tobytes() for left in outcomes.food]
        youngest = list({left: genome for genome, left in enumerate(leftovers)}.values())
        fitness = raw_fitness * (1 - self.settings.clone_penalty)
        fitness[youngest] = raw_fitness[youngest]
        return fitness


def results_of(batch: GenomeBatch, outcomes: Outcomes) -> Results:
    """The outcomes, as a user's fitness function is given them."""
    status = outcomes.status
    return Results(
        score=status["score"].astype(np.int64),
        dot_score=status["dot_score"].astype(np.int64),
        ghosts_eaten=status["ghosts_eaten"].astype(np.int64),
        ticks=status["tick"].astype(np.int64),
        end=np.array(["", *END_NAMES[1:]])[status["end"]],
        links=batch.links,
        neurons=batch.neurons,
    )
