"""The typed schema of conf/. The values and their meanings are in the YAML files.

A setting that is added later gets its neutral value as its default here. Defaults are left out of a
run's identity, so runs from before the setting keep theirs.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta

from pipeline.agents import agent_module
from pipeline.config.launcher import Launcher
from pipeline.teams import team_module
from pipeline.users.references import UserOptions, file_of, is_reference
from sim.capture.field import CaptureRules
from sim.errors import InputError
from sim.pacman.inputs.options import Inputs
from sim.pacman.world import Ghosts, Rules
from sim.settings import Settings, Share, checked

MAX_SEED = 2**32 - 1

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Size = Annotated[float, Meta(ge=0, le=1000)]


Generations = Annotated[int, Meta(ge=1, le=1_000_000)]


class Encoding(Settings, frozen=True):
    name: str
    generations: Generations = 6000
    generations_with_ghosts: Generations = 2000


class Control(Settings, frozen=True):
    enforce_intersections: bool
    moves: Literal["any", "legal", "forward"]


class Evolution(Settings, frozen=True):
    population: Annotated[int, Meta(ge=4, le=20_000)]
    generations: Generations
    stop_at_ceiling: bool
    restart_after: Count
    replicates: Annotated[int, Meta(ge=1, le=1000)]
    scoring_method: Literal["minimum", "average", "median"]
    penalize_links: bool
    clone_penalty: Share
    fitness: str | None
    validation_episodes: Annotated[int, Meta(ge=1, le=10_000)]
    random_search: bool
    initial_links: Count | None
    species: Annotated[int, Meta(ge=1, le=1000)]
    compatibility_threshold: Annotated[float, Meta(gt=0, le=1000)]
    max_stagnation: Annotated[int, Meta(ge=1, le=1_000_000)]
    survival_rate: Annotated[float, Meta(gt=0, le=1)]
    elitism: Count
    crossover_rate: Share
    add_link: Share
    add_recurrent_link: Share
    add_neuron: Share
    remove_link: Share
    max_neurons: Annotated[int, Meta(ge=0, le=10_000)]
    mutation_rate: Share
    mutation_spread: Annotated[float, Meta(ge=1, le=100_000)]
    weight_perturbation: Size
    weight_replace_rate: Share
    response_mutation_rate: Share
    response_perturbation: Size


class MazeChoice(Settings, frozen=True, omit_defaults=True):
    name: str
    path: str | Annotated[list[str], Meta(min_length=1, max_length=100)] | None = None
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    width: Count | None = None
    height: Count | None = None


class Referee(Settings, frozen=True):
    move_seconds: Annotated[float, Meta(gt=0, le=3600)]
    setup_seconds: Annotated[float, Meta(gt=0, le=3600)]


class Config(Settings, frozen=True, kw_only=True):
    game: Literal["pacman", "capture"]
    out: Annotated[str, Meta(min_length=1)]
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    episodes: Annotated[int, Meta(ge=1, le=100_000)]
    # Each group is checked on its own, so that an error can name it.
    agent: Any  # that agent's `Options`
    ai: Encoding
    inputs: Inputs
    control: Control
    evolution: Evolution
    ghosts: Ghosts
    rules: Any  # Rules or CaptureRules
    maze: MazeChoice
    test_maze: MazeChoice | None = None
    team: Any  # that team's `Options`
    opponent: Any
    referee: Referee
    launcher: Launcher
    watch: bool
    answer_seconds: Annotated[float, Meta(gt=0)] | None
    experiment: str | None = None


GROUPS: dict[str, type[Settings]] = {
    "ai": Encoding,
    "inputs": Inputs,
    "control": Control,
    "evolution": Evolution,
    "ghosts": Ghosts,
    "referee": Referee,
    "maze": MazeChoice,
    "test_maze": MazeChoice,
    "launcher": Launcher,
}


RULES: dict[str, type[Settings]] = {"pacman": Rules, "capture": CaptureRules}
GAME_GROUPS = {
    "pacman": ("agent", "ai", "inputs", "control", "evolution", "ghosts", "test_maze"),
    "capture": ("team", "opponent", "referee"),
}
PLAYERS = {"agent": agent_module, "team": team_module, "opponent": team_module}


def typed_config(values: Mapping[str, Any]) -> Config:
    ai, ghosts = checked(Encoding, values["ai"], "ai"), checked(Ghosts, values["ghosts"], "ghosts")
    if isinstance(evolution := values["evolution"], dict) and evolution.get("generations") is None:
        values = {**values, "evolution": evolution | {"generations": getattr(ai, budget_name(ghosts))}}
    groups = {key: checked(schema, values[key], key) for key, schema in GROUPS.items() if key in values}
    groups |= {key: _player(key, values[key]) for key in PLAYERS}
    game, rules = values["game"], values["rules"]
    if isinstance(rules, dict) and ("max_moves" in rules) != (game == "capture"):
        other = "pacman" if game == "capture" else "capture"
        raise InputError(f"rules={rules.get('name')} are for game={other}, not game={game}.")
    return checked(Config, {**values, **groups, "rules": checked(RULES.get(game, Rules), rules, "rules")})


def budget_name(ghosts: Ghosts) -> str:
    """The setting of the encoding that stands in where evolution.generations is null."""
    return "generations_with_ghosts" if ghosts.count else "generations"


def _player(group: str, values: Any) -> Settings:
    if not isinstance(values, dict) or not isinstance(values.get("name"), str):
        raise InputError(f"the YAML file of {group} needs a `name`.")
    if is_reference(values["name"]):
        file_of(values["name"])
        return UserOptions(values["name"], {key: value for key, value in values.items() if key != "name"})
    return checked(PLAYERS[group](values.get("module") or values["name"]).Options, values, group)
