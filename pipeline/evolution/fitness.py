"""From a generation's episodes to what each genome is worth."""

from typing import NamedTuple

import numpy as np

from pipeline.config.schema import Evolution
from pipeline.evolution.genes import Brood
from pipeline.user_code import blame, file_of, load_named
from sim.errors import InputError
from sim.jit import Array
from sim.pacman.episodes import Outcomes
from sim.pacman.state import END_NAMES

_METHODS = {"minimum": np.min, "average": np.mean, "median": np.median}


class Results(NamedTuple):
    """What a user's fitness function is given. Arrays are [genome, episode] unless noted."""

    score: Array
    dot_score: Array
    ghosts_eaten: Array
    ticks: Array
    end: Array  # of strings, as in the logs
    links: Array  # [genome]
    neurons: Array  # [genome]


class Judge:
    def __init__(self, settings: Evolution, boards: int, has_chance: bool) -> None:
        self.settings, self.boards, self.has_chance = settings, boards, has_chance
        self.function = load_named(settings.fitness) if settings.fitness else None

    def scores(self, outcomes: Outcomes, method: str) -> Array:
        """[genome]: the replicates scored by `method`, then the mean over the mazes."""
        scores = outcomes.status["score"]
        if method == "average" or scores.shape[1] == self.boards:
            return scores.mean(axis=1)
        return _METHODS[method](scores.reshape(len(scores), -1, self.boards), axis=1).mean(axis=1)  # type: ignore[operator]

    def merit(self, brood: Brood, outcomes: Outcomes, scores: Array) -> Array:
        """[genome]: what the run is after. It does not depend on the other genomes."""
        merit = self._ask_user(brood, outcomes) if self.function else scores
        links = np.maximum(brood.links, 1) if self.settings.penalize_links else 1
        return np.where(merit < 0, merit * links, merit / links)  # more links never help

    def fitness(self, merit: Array, outcomes: Outcomes) -> Array:
        """[genome]: the merit, cut for a genome that left the same dots as a younger one.

        Most mutations change nothing, so copies of one route would otherwise be all the parents.
        """
        if not self.settings.clone_penalty or self.has_chance or self.function or self.settings.penalize_links:
            return merit
        leftovers = [left.tobytes() for left in outcomes.food]
        youngest = list({left: genome for genome, left in enumerate(leftovers)}.values())
        fitness = merit * (1 - self.settings.clone_penalty)
        fitness[youngest] = merit[youngest]
        return fitness

    def _ask_user(self, brood: Brood, outcomes: Outcomes) -> Array:
        assert self.function
        status = outcomes.status
        columns = (status[name].astype(np.int64) for name in ("score", "dot_score", "ghosts_eaten", "tick"))
        ends = np.array(["", *END_NAMES[1:]])[status["end"]]
        results = Results(*columns, ends, brood.links.copy(), brood.neurons.copy())  # type: ignore[call-arg]
        try:
            merit = np.asarray(self.function(results))
        except Exception as error:
            raise InputError(blame(error, file_of(str(self.settings.fitness)))) from error
        if merit.shape != brood.links.shape or merit.dtype.kind not in "biuf" or not np.isfinite(merit).all():
            raise InputError(
                f"{self.settings.fitness} must return one finite number for each of the {len(brood.links)} genomes, "
                f"but returned {np.array2string(merit, threshold=6)} of shape {merit.shape}."
            )
        return merit.astype(float)
