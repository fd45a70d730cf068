"""neat-python's population, species and reproduction, over genomes that live in a `Brood`."""

import itertools
import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import neat
import numpy as np

from pipeline.config.schema import Evolution
from pipeline.evolution.breeding import NO_PARENT, Rates, breed, measure_distances
from pipeline.evolution.genes import GENE, Brood, brood_of
from pipeline.evolution.snapshot import PopulationState, SpeciesState
from sim.jit import Array

THRESHOLD_STEP = 1.1
LEAST_THRESHOLD = 1e-3


class Genome:
    """neat-python's genome interface. It notes how it is to be made, and `Reproduction` makes all at once."""

    __slots__ = ("brood", "distances", "fitness", "index", "key", "measured_against", "parents")
    brood: Brood
    index: int
    distances: list[float]
    fitness: float

    def __init__(self, key: int) -> None:
        self.key = key
        self.parents = (NO_PARENT, NO_PARENT)
        self.measured_against: Brood | None = None

    def configure_new(self, config: Any) -> None:
        """A genome without parents is a new one."""

    def configure_crossover(self, one: "Genome", other: "Genome", config: Any) -> None:
        self.parents = (one.index, other.index) if one.fitness >= other.fitness else (other.index, one.index)

    def mutate(self, config: Any) -> None:
        """Every child of two parents is mutated as it is bred."""

    def distance(self, other: "Genome", config: Any) -> float:
        # neat-python measures a species' representative against the whole generation.
        if self.measured_against is not other.brood:
            distances = np.empty(len(other.brood.links))
            measure_distances(self.brood.genome(self.index), other.brood, distances)
            self.distances, self.measured_against = distances.tolist(), other.brood
        return self.distances[other.index]


class Reproduction(neat.DefaultReproduction):
    brood = brood_of([np.zeros(0, GENE)])

    def create_new(self, genome_type: type, genome_config: Any, num_genomes: int) -> dict[int, Genome]:
        return self._bear(super().create_new(genome_type, genome_config, num_genomes), genome_config.rates)

    def reproduce(self, config: Any, species: Any, pop_size: int, generation: int) -> dict[int, Genome]:
        return self._bear(super().reproduce(config, species, pop_size, generation), config.genome_config.rates)

    def _bear(self, genomes: dict[int, Genome], rates: Rates) -> dict[int, Genome]:
        pairs = np.array([genome.parents for genome in genomes.values()])
        self.brood = breed(self.brood, pairs, rates, random.getrandbits(62))
        _house(genomes, self.brood)
        self.origins = np.where(pairs[:, 1] == NO_PARENT, pairs[:, 0], NO_PARENT)
        self.ancestors.clear()
        return genomes

    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> list[int]:
        # neat-python gives up if it must take more than one genome from any species.
        while sum(spawn_amounts) > pop_size:
            spawn_amounts[spawn_amounts.index(max(spawn_amounts))] -= 1
        return super()._adjust_spawn_exact(spawn_amounts, pop_size, min_species_size)


class Population:
    """One line of descent. Each step seeds neat-python's draws afresh, so it depends on nothing else."""

    def __init__(self, settings: Evolution, inputs: int, outputs: int, origin: int | PopulationState) -> None:
        """`origin` is a seed, or a saved state."""
        self.settings = settings
        initial_links = inputs if settings.initial_links is None else min(settings.initial_links, inputs)
        rates = Rates(inputs, outputs, initial_links, *(getattr(settings, name) for name in Rates._fields[3:]))
        config = SimpleNamespace(
            pop_size=settings.population,
            fitness_criterion="max",
            no_fitness_termination=True,
            genome_type=Genome,
            genome_config=SimpleNamespace(rates=rates),
            reproduction_type=Reproduction,
            reproduction_config=SimpleNamespace(survival_threshold=settings.survival_rate, min_species_size=1),
            species_set_type=neat.DefaultSpeciesSet,
            species_set_config=SimpleNamespace(compatibility_threshold=np.inf),
            stagnation_type=neat.DefaultStagnation,
            stagnation_config=SimpleNamespace(
                species_fitness_func="max", max_stagnation=settings.max_stagnation, species_elitism=1
            ),
        )
        if isinstance(origin, PopulationState):
            self.neat, self.threshold = _restored(config, origin), origin.threshold
        else:
            # Unrelated genomes would each found a species, so they start as one.
            self.neat, self.threshold = neat.Population(config, seed=origin), settings.compatibility_threshold

    def state(self) -> PopulationState:
        species = [
            SpeciesState(
                each.key,
                each.created,
                each.last_improved,
                each.fitness_history,
                each.representative.key,
                list(each.members),
            )
            for each in self.species.values()
        ]
        starts = self.brood.starts.tolist()
        genes = self.brood.genes[: starts[-1]].tobytes()
        return PopulationState(genes, starts, list(self.neat.population), species, self.neat.generation, self.threshold)

    @property
    def brood(self) -> Brood:
        return self.neat.reproduction.brood

    @property
    def origins(self) -> Array:
        """[genome]: an elite's place in the previous brood, and NO_PARENT for any other."""
        return self.neat.reproduction.origins

    @property
    def species(self) -> dict[int, Any]:
        return self.neat.species.species

    def step(self, fitness: Array, seed: int) -> None:
        """Breed the next generation, given the fitness of each genome of `brood`."""
        random.seed(seed)
        config, count = self.neat.config, len(self.species)
        config.reproduction_config.elitism = min(self.settings.elitism, max(config.pop_size // (2 * count), 1))
        self._steer_threshold(count)
        self.neat.run(_assigning(fitness), 1)
        for species in self.species.values():
            species.fitness_history = [max(species.fitness_history)] if species.fitness_history else []

    def _steer_threshold(self, count: int) -> None:
        """Lower it while species are too few, but only until the most distant genome would found one."""
        config = self.neat.config.species_set_config
        config.compatibility_threshold = np.inf
        if count < min(self.settings.species, self.settings.population // 4):
            farthest = max(
                species.representative.distance(member, None)
                for species in self.species.values()
                for member in species.members.values()
            )
            self.threshold = max(self.threshold / THRESHOLD_STEP, farthest, LEAST_THRESHOLD)
            config.compatibility_threshold = self.threshold


def _restored(config: Any, state: PopulationState) -> neat.Population:
    """Keys count on from the highest that is left. Only their order matters, and that is kept."""
    brood = brood_of(np.split(np.frombuffer(state.genes, GENE), state.starts[1:-1]))
    genomes = {key: Genome(key) for key in state.keys}
    _house(genomes, brood)
    species_set = neat.DefaultSpeciesSet(config.species_set_config, None)
    species_set.indexer = itertools.count(max(saved.key for saved in state.species) + 1)
    for saved in state.species:
        species = species_set.species[saved.key] = neat.species.Species(saved.key, saved.created)
        species.last_improved, species.fitness_history = saved.last_improved, saved.fitness_history
        species.update(genomes[saved.representative], {key: genomes[key] for key in saved.members})
    population = neat.Population(config, (genomes, species_set, state.generation))
    population.reproduction.brood = brood
    return population


def _house(genomes: dict[int, Genome], brood: Brood) -> None:
    for index, genome in enumerate(genomes.values()):
        genome.brood, genome.index = brood, index
        genome.parents = (index, NO_PARENT)  # should it be kept as an elite


def _assigning(fitness: Array) -> Callable[..., None]:
    def assign(genomes: list[tuple[int, Genome]], config: Any) -> None:
        for (_, genome), value in zip(genomes, fitness.tolist()):
            genome.fitness = value

    return assign
