"""neat-python's population, species and reproduction, over genomes that live in a `GenomeBatch`."""

import itertools
import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import msgspec
import neat
import numpy as np

from pipeline.config.schema import Config, Evolution
from pipeline.learning.genes import GENE, GenomeBatch, batch_of
from pipeline.learning.method import NEW
from pipeline.learning.neat.breeding import NO_PARENT, Rates, breed, measure_distances
from sim.jit import Array

THRESHOLD_STEP = 1.1  # what the compatibility threshold is divided by, in a generation with too few species
MIN_THRESHOLD = 1e-3
GENOMES_PER_SPECIES = 4  # it aims for no more species than the population has this many genomes for
SEED_BITS = 62


class SpeciesState(msgspec.Struct):
    """A species, as plain data."""

    key: int
    created: int
    last_improved: int
    fitness_history: list[float]
    representative: int  # genome keys
    members: list[int]


class PopulationState(msgspec.Struct):
    """A population, as plain data."""

    genes: bytes  # `GENE` records, little-endian
    starts: list[int]
    keys: list[int]
    species: list[SpeciesState]
    generation: int  # since the last restart
    threshold: float


class Genome:
    """A genome as neat-python sees it. It only notes how it is to be made, and `Reproduction` makes all at once."""

    __slots__ = ("batch", "distances", "fitness", "index", "key", "measured_against", "parents")
    batch: GenomeBatch
    index: int
    distances: list[float]
    fitness: float

    def __init__(self, key: int) -> None:
        self.key = key
        self.parents = (NO_PARENT, NO_PARENT)
        self.measured_against: GenomeBatch | None = None

    def configure_new(self, config: Any) -> None:
        """Do nothing, since a genome without parents is bred as a new one."""

    def configure_crossover(self, one: "Genome", other: "Genome", config: Any) -> None:
        """Note the parents, the fitter first."""
        self.parents = (one.index, other.index) if one.fitness >= other.fitness else (other.index, one.index)

    def mutate(self, config: Any) -> None:
        """Do nothing, since every child of two parents is mutated as it is bred."""

    def distance(self, other: "Genome", config: Any) -> float:
        """The compatibility distance to another genome."""
        # neat-python measures a species' representative against the whole generation.
        if self.measured_against is not other.batch:
            distances = np.empty(len(other.batch.links))
            measure_distances(self.batch.genome(self.index), other.batch, distances)
            self.distances = distances.tolist()
            self.measured_against = other.batch
        return self.distances[other.index]


class Reproduction(neat.DefaultReproduction):
    """neat-python's choice of parents and elites, followed by breeding the whole generation as one batch."""

    batch = batch_of([np.zeros(0, GENE)])

    def create_new(self, genome_type: type, genome_config: Any, num_genomes: int) -> dict[int, Genome]:
        """A generation of new genomes, by key."""
        return self._breed(super().create_new(genome_type, genome_config, num_genomes), genome_config.rates)

    def reproduce(self, config: Any, species: Any, pop_size: int, generation: int) -> dict[int, Genome]:
        """The next generation, by key."""
        return self._breed(super().reproduce(config, species, pop_size, generation), config.genome_config.rates)

    def _breed(self, genomes: dict[int, Genome], rates: Rates) -> dict[int, Genome]:
        """Make the genes of these genomes from their parents in the last batch."""
        pairs = np.array([genome.parents for genome in genomes.values()])
        self.batch = breed(self.batch, pairs, rates, random.getrandbits(SEED_BITS))
        _attach(genomes, self.batch)
        self.origins = np.where(pairs[:, 1] == NO_PARENT, pairs[:, 0], NEW)
        self.ancestors.clear()
        return genomes

    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> list[int]:
        # neat-python gives up if it must take more than one genome from any species.
        while sum(spawn_amounts) > pop_size:
            spawn_amounts[spawn_amounts.index(max(spawn_amounts))] -= 1
        return super()._adjust_spawn_exact(spawn_amounts, pop_size, min_species_size)


class Population:
    """NEAT as a `Method`: one line of descent. Each step seeds neat-python's draws afresh."""

    def __init__(self, config: Config, inputs: int, outputs: int, seed: int, state: Any = None) -> None:
        self.settings = settings = config.evolution
        initial_links = _initial_links(settings, inputs)
        shape = {"inputs": inputs, "outputs": outputs, "initial_links": initial_links}
        rates = Rates(**shape, **{name: getattr(settings, name) for name in Rates._fields if name not in shape})
        neat_config = SimpleNamespace(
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
        if state is None:
            # Unrelated genomes would each found a species, so they start as one.
            self.neat = neat.Population(neat_config, seed=seed)
            self.threshold = settings.compatibility_threshold
        else:
            saved = msgspec.convert(state, PopulationState)
            self.neat = _restored(neat_config, saved)
            self.threshold = saved.threshold

    @staticmethod
    def starting_links(config: Config, inputs: int, outputs: int) -> int:
        return outputs * _initial_links(config.evolution, inputs)

    def estimate(self) -> None:
        return None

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
        starts = self.ask().starts.tolist()
        genes = self.ask().genes[: starts[-1]].tobytes()
        return PopulationState(genes, starts, list(self.neat.population), species, self.neat.generation, self.threshold)

    def ask(self) -> GenomeBatch:
        return self.neat.reproduction.batch

    @property
    def origins(self) -> Array:
        return self.neat.reproduction.origins

    @property
    def species(self) -> dict[int, Any]:
        """neat-python's species, by key."""
        return self.neat.species.species

    @property
    def species_sizes(self) -> list[int]:
        return [len(species.members) for species in self.species.values()]

    def tell(self, fitness: Array, seed: int) -> None:
        random.seed(seed)
        config = self.neat.config
        count = len(self.species)
        half_a_species = max(config.pop_size // (2 * count), 1)
        config.reproduction_config.elitism = min(self.settings.elitism, half_a_species)
        self._adjust_threshold(count)
        self.neat.run(_assigning(fitness), 1)
        for species in self.species.values():
            if species.fitness_history:  # stagnation needs only the best of it
                species.fitness_history = [max(species.fitness_history)]

    def _adjust_threshold(self, count: int) -> None:
        """Lower the compatibility threshold while species are too few, until the farthest genome would found one."""
        config = self.neat.config.species_set_config
        config.compatibility_threshold = np.inf
        if count < min(self.settings.species, self.settings.population // GENOMES_PER_SPECIES):
            farthest = max(
                species.representative.distance(member, None)
                for species in self.species.values()
                for member in species.members.values()
            )
            self.threshold = max(self.threshold / THRESHOLD_STEP, farthest, MIN_THRESHOLD)
            config.compatibility_threshold = self.threshold


def _initial_links(settings: Evolution, inputs: int) -> int:
    """The inputs that each output of a new genome is linked to."""
    return inputs if settings.initial_links is None else min(settings.initial_links, inputs)


def _restored(config: Any, state: PopulationState) -> neat.Population:
    """neat-python's population, from a saved state.

    New keys count on from the highest that is left. Only their order matters, and that is kept.
    """
    batch = batch_of(np.split(np.frombuffer(state.genes, GENE), state.starts[1:-1]))
    genomes = {key: Genome(key) for key in state.keys}
    _attach(genomes, batch)
    species_set = neat.DefaultSpeciesSet(config.species_set_config, None)
    species_set.indexer = itertools.count(max(saved.key for saved in state.species) + 1)
    for saved in state.species:
        species = species_set.species[saved.key] = neat.species.Species(saved.key, saved.created)
        species.last_improved = saved.last_improved
        species.fitness_history = saved.fitness_history
        species.update(genomes[saved.representative], {key: genomes[key] for key in saved.members})
    population = neat.Population(config, (genomes, species_set, state.generation))
    population.reproduction.batch = batch
    return population


def _attach(genomes: dict[int, Genome], batch: GenomeBatch) -> None:
    """Point each genome at its genes in the batch."""
    for index, genome in enumerate(genomes.values()):
        genome.batch = batch
        genome.index = index
        genome.parents = (index, NO_PARENT)  # should it be kept as an elite


def _assigning(fitness: Array) -> Callable[..., None]:
    """A fitness function for neat-python that hands out these values."""

    def assign(genomes: list[tuple[int, Genome]], config: Any) -> None:
        for (_, genome), value in zip(genomes, fitness.tolist()):
            genome.fitness = value

    return assign
