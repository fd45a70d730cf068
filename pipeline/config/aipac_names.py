"""AIPac's parameter names, the settings that they stand for, and whole parameter files."""

import re
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.mazes.aipac import read_parameters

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
MAZE_NAMES = ("MazeMap", "DotMap", "PacManPositionX", "PacManPositionY")
# Those that neat-python has no use for, and those that have no effect in AIPac itself.
NO_COUNTERPART = (
    *("Mode", "FruitTimer", "PacManTimer", "Bias", "SigmoidResponse", "NumOutputs", "NumBest"),
    *("NumAddLinkAttempts", "NumTrysToFindLoopedLink", "NumTrysToFindOldLink"),
    *("YoungFitnessBonus", "YoungBonusAgeThreshhold", "OldAgeThreshold", "OldAgePenalty"),
    *("PacManBoundaryWrap", "GhostBoundaryWrap", "GhostPositionX", "GhostPositionY"),
    *(f"PowerPillPosition{number}" for number in range(1, 5)),
)
_DRAWING = re.compile(
    r"visdelay|(info)?window(width|height)|(maze|dot|pacman|powerpill|ghost)(bitmap(tiles)?|animation\w*)"
)
# A file's value for these takes effect in paclab, though AIPac ignores or misapplies it.
MENDED = ("MutationRate", "EnforceIntersections", "ChanceAddNode", "ChanceAddRecurrentLink")
_BY_LOWER_CASE = {name.lower(): key for name, key in AIPAC_NAMES.items()}


def is_aipacs(name: str) -> bool:
    """Whether a name is an AIPac parameter that stands for a setting, in any letter case."""
    return name.lower() in _BY_LOWER_CASE


def translate(name: str, value: Any) -> dict[str, Any]:
    """The settings that `name=value` stands for; itself, if the name is not AIPac's."""
    key = _BY_LOWER_CASE.get(name.lower())
    if name.lower() in map(str.lower, NO_COUNTERPART) or _DRAWING.fullmatch(name.lower()):
        raise InputError(f"AIPac's {name} has no counterpart in paclab. Leave it out.")
    if key is None:
        return {name: value}
    if key == "ghosts.count":
        if type(value) is not int or not 0 <= value <= 4:
            raise InputError(f"{name}={value} is not valid. Expected a number from 0 to 4.")
        return {"ghosts": "aipac", key: value} if value else {"ghosts": "none"}
    if isinstance(value, str) and "${" not in value:
        value = value.lower().replace("alllayers", "all_layers")
    return {key: value}


def read_parameter_file(path: Path) -> tuple[dict[str, Any], dict[str, str], list[str]]:
    """Read an AIPac parameter file.

    Returns its settings on top of the published set-up, where each stands in the file, and remarks for the user.
    """
    settings: dict[str, Any] = {"experiment": "aipac"}
    places = {}
    unused = []
    drawing = 0
    for lower, (name, text, line) in read_parameters(path).items():
        try:
            if lower in _BY_LOWER_CASE:
                settings |= translate(name, int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else text)
                places[_BY_LOWER_CASE[lower]] = f"{path}, line {line} ({name})"
            elif lower in map(str.lower, MAZE_NAMES):
                if path.suffix.lower() != ".param":
                    raise InputError("a parameter file that names a maze must end in .param.")
                settings["maze.path"] = str(path)
            elif lower in map(str.lower, NO_COUNTERPART):
                unused.append(name)
            elif _DRAWING.fullmatch(lower):
                drawing += 1
            else:
                raise unknown("parameter", name, [*AIPAC_NAMES, *MAZE_NAMES, *NO_COUNTERPART])
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if "evolution.add_neuron" in settings:
        settings["evolution.remove_link"] = 0.0  # the preset's stand-in for ChanceAddNode
    if drawing:
        unused.append(f"{drawing} for drawing")
    remarks = {
        "no counterpart, so not used": unused,
        "used as written, though AIPac itself ignores or misapplies them": [
            name for name in MENDED if AIPAC_NAMES[name] in settings
        ],
    }
    return settings, places, [f"{path.name}: {what}: {', '.join(names)}." for what, names in remarks.items() if names]
