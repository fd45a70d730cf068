"""AIPac's parameter names, and the settings that they stand for."""

from typing import Any

from sim.errors import InputError

AIPAC_NAMES = {
    "AIType": "ai",
    "NumberOfGhosts": "ghosts.count",
    "EnforceIntersections": "control.enforce_intersections",
    "WindowRadius": "inputs.window_radius",
    "SingleGhostInput": "inputs.single_ghost_input",
    "PelletInputs": "inputs.pellet_inputs",
    "DotWallSingleInput": "inputs.dot_wall_single_input",
    "DotsWallsOnly": "inputs.dots_walls_only",
    "GhostXY": "inputs.ghost_xy",
    "GhostState": "inputs.ghost_state",
    "PowerUpXY": "inputs.pellet_xy",
    "PowerUpState": "inputs.pellet_state",
    "PacManXY": "inputs.pacman_xy",
    "CheckForWalls": "inputs.check_for_walls",
    "CheckDots": "inputs.check_dots",
    "MaxDotDirection": "inputs.max_dot_direction",
    "CompositeScheme": "inputs.composite_scheme",
    "GhostTimer": "rules.release_ticks",
    "PowerUpTimer": "rules.blue_ticks",
    "MaximumUpdates": "rules.max_ticks",
    "MaximumStall": "rules.stall_ticks",
    "ScoreStall": "rules.score_stall_ticks",
    "PenalizeLinks": "evolution.penalize_links",
    "Replicates": "evolution.replicates",
    "ScoringMethod": "evolution.scoring_method",
    "PopSize": "evolution.population",
    "SurvivalRate": "evolution.survival_rate",
    "NumGensAllowedNoImprovement": "evolution.max_stagnation",
    "MaxPermittedNeurons": "evolution.max_neurons",
    "ChanceAddLink": "evolution.add_link",
    "ChanceAddNode": "evolution.add_neuron",
    "ChanceAddRecurrentLink": "evolution.add_recurrent_link",
    "MutationRate": "evolution.mutation_rate",
    "MaxWeightPerturbation": "evolution.weight_perturbation",
    "ProbabilityWeightReplaced": "evolution.weight_replace_rate",
    "ActivationMutationRate": "evolution.response_mutation_rate",
    "MaxActivationPerturbation": "evolution.response_perturbation",
    "CompatibilityThreshold": "evolution.compatibility_threshold",
    "CrossoverRate": "evolution.crossover_rate",
    "MaxNumberOfSpecies": "evolution.species",
}
_BY_LOWER_CASE = {name.lower(): key for name, key in AIPAC_NAMES.items()}


def translate(name: str, value: Any) -> dict[str, Any]:
    """The settings that `name=value` stands for; itself, if the name is not AIPac's."""
    key = _BY_LOWER_CASE.get(name.lower())
    if key is None:
        return {name: value}
    if key == "ghosts.count":
        if type(value) is not int or not 0 <= value <= 4:
            raise InputError(f"{name}={value} is not valid. Expected a number from 0 to 4.")
        return {"ghosts": "aipac", key: value} if value else {"ghosts": "none"}
    return {key: value.lower().replace("alllayers", "all_layers") if isinstance(value, str) else value}
