"""NEAT: a network whose topology and weights evolve within the run."""

from collections.abc import Iterator

from pipeline.config.schema import Config
from pipeline.learning import policy
from pipeline.learning.champion import Champion
from pipeline.learning.neat.population import Population
from sim.pacman.world import World

VERSION = 1
READS = ("ai", "inputs", "control", "evolution")
METHOD = Population

WEIGHT_MUTATION = ("mutation_spread", "weight_perturbation", "weight_replace_rate")
BREEDING = (
    "restart_after",
    "clone_penalty",
    "species",
    "compatibility_threshold",
    "max_stagnation",
    "survival_rate",
    "elitism",
    "crossover_rate",
    "add_link",
    "add_recurrent_link",
    "add_neuron",
    "remove_link",
    "max_neurons",
    "mutation_rate",
    *WEIGHT_MUTATION,
    "response_mutation_rate",
    "response_perturbation",
)


def idle(config: Config) -> Iterator[str]:
    """The settings of breeding that another switches off."""
    evolution = config.evolution
    idle_if = [
        (BREEDING, evolution.random_search),
        (WEIGHT_MUTATION, evolution.mutation_rate == 0),
        (("response_perturbation",), evolution.response_mutation_rate == 0),
        (("max_neurons",), evolution.add_neuron == 0),
        (("add_neuron",), evolution.max_neurons == 0),
        (("compatibility_threshold", "max_stagnation"), evolution.species == 1),
    ]
    return (f"evolution.{name}" for names, condition in idle_if if condition for name in names)


def build(champion: Champion, world: World) -> policy.NetworkPolicy:
    """The champion's network, ready to play."""
    return champion.policy(world)
