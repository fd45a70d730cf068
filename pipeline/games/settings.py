"""Which settings can affect a Pac-Man run."""

from pipeline.agents import agent_module
from pipeline.config.schema import GAME_GROUPS, Config
from sim.pacman.inputs import options_of
from sim.pacman.inputs.options import DOTS_ONLY, GHOST_INPUTS
from sim.pacman.world import GHOST_RULES

NEAT_GROUPS = ("ai", "inputs", "control", "evolution")
NEEDS_GHOSTS = (
    *(f"rules.{name}" for name in GHOST_RULES),
    *(f"inputs.{name}" for name in GHOST_INPUTS),
    "ghosts.speed",
    *("evolution.replicates", "evolution.scoring_method", "evolution.validation_episodes"),
)
NEEDS_NO_GHOSTS = ("evolution.stop_at_ceiling", "evolution.restart_after", "evolution.clone_penalty")
WEIGHT_MUTATION = ("mutation_spread", "weight_perturbation", "weight_replace_rate")
BREEDING = (
    *("restart_after", "clone_penalty", "species", "compatibility_threshold", "max_stagnation", "survival_rate"),
    *("elitism", "crossover_rate", "add_link", "add_recurrent_link", "add_neuron", "remove_link", "max_neurons"),
    *("mutation_rate", *WEIGHT_MUTATION, "response_mutation_rate", "response_perturbation"),
)


def learns(config: Config) -> bool:
    return config.agent.plugin == "neat"


def ignored_settings(config: Config) -> set[str]:
    """The keys and groups that are no part of the run's identity."""
    ignored = {*GAME_GROUPS["capture"], *(NEEDS_NO_GHOSTS if config.ghosts.count else NEEDS_GHOSTS)}
    if not learns(config):
        return ignored | set(NEAT_GROUPS)
    ignored |= {f"inputs.{name}" for name in set(config.inputs.__struct_fields__) - set(options_of(config.ai.name))}
    ignored |= {"ai.generations", "ai.generations_with_ghosts"}  # evolution.generations has the one that counts
    if config.evolution.fitness or config.evolution.penalize_links:
        ignored.add("evolution.clone_penalty")
    return ignored


def idle_settings(config: Config) -> set[str]:
    """The keys and groups that are part of the run's identity, though the value of another switches them off."""
    evolution, inputs = config.evolution, config.inputs
    idle_if = [
        ("rules", ("blue_decay",), config.rules.levels == 1),
        ("inputs", ("dot_wall_single_input",), inputs.dots_walls_only == DOTS_ONLY),
        ("inputs", ("window_radius",), inputs.dots_walls_only == DOTS_ONLY and config.ai.name == "vector"),
        ("evolution", BREEDING, evolution.random_search),
        ("evolution", WEIGHT_MUTATION, evolution.mutation_rate == 0),
        ("evolution", ("response_perturbation",), evolution.response_mutation_rate == 0),
        ("evolution", ("max_neurons",), evolution.add_neuron == 0),
        ("evolution", ("add_neuron",), evolution.max_neurons == 0),
        ("evolution", ("compatibility_threshold", "max_stagnation"), evolution.species == 1),
        ("evolution", ("scoring_method",), evolution.replicates == 1 or evolution.fitness is not None),
        ("agent", getattr(agent_module(config.agent.plugin), "NEEDS_GHOSTS", ()), config.ghosts.count == 0),
    ]
    idle = {f"{group}.{name}" for group, names, condition in idle_if if condition for name in names}
    if config.test_maze and not learns(config):
        idle.add("maze")
    return idle
