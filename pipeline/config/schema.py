"""The typed schema of conf/. The values and their meanings are in the YAML files.

A setting that is added later gets its neutral value as its default here. Defaults are left out of a
run's identity, so runs from before the setting keep theirs.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, to_builtins
from msgspec.structs import replace

from pipeline.config.launcher import Launcher
from pipeline.parts import COMPILED, KINDS
from sim.capture import field
from sim.capture.field import CaptureRules
from sim.conf import rule_books
from sim.errors import InputError, unknown
from sim.pacman import world
from sim.pacman.control import Control
from sim.pacman.inputs.options import Generations, Inputs
from sim.pacman.world import Ghosts, Rules
from sim.parts import checked_options
from sim.references import file_of, is_reference
from sim.settings import Settings, Share, checked

MAX_SEED = 2**32 - 1

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Size = Annotated[float, Meta(ge=0, le=1000)]


class Evolution(Settings, frozen=True):
    """How a network is trained: the budget, the fitness, and NEAT's rates."""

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
    ticks: Annotated[int, Meta(ge=1, le=10**15)] | None = None


class MazeChoice(Settings, frozen=True, omit_defaults=True):
    """Which mazes are played: bundled ones, files, or random ones of some size."""

    name: str
    path: str | Annotated[list[str], Meta(min_length=1, max_length=100)] | None = None
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    width: Count | None = None
    height: Count | None = None


class Referee(Settings, frozen=True):
    """The time limits of users' capture teams."""

    move_seconds: Annotated[float, Meta(gt=0, le=3600)]
    setup_seconds: Annotated[float, Meta(gt=0, le=3600)]


class Config(Settings, frozen=True, kw_only=True):
    """Every setting of one run."""

    game: Literal["pacman", "capture"]
    out: Annotated[str, Meta(min_length=1)]
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    episodes: Annotated[int, Meta(ge=1, le=100_000)]
    # Each group is checked on its own, so that an error can name it.
    agent: Any  # that agent's `Options`
    ai: Any  # that encoding's `Options`
    inputs: Inputs
    control: Control
    evolution: Evolution
    ghosts: Any  # those ghosts' `Options`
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


GROUPS: dict[str, type[Settings]] = {  # those that are no part's
    "inputs": Inputs,
    "control": Control,
    "evolution": Evolution,
    "referee": Referee,
    "maze": MazeChoice,
    "test_maze": MazeChoice,
    "launcher": Launcher,
}
BASE_RULES = {"pacman": world.BASE_RULES, "capture": field.BASE_RULES}
GAME_GROUPS = {
    "pacman": ("agent", "ai", "inputs", "control", "evolution", "ghosts", "test_maze"),
    "capture": ("team", "opponent", "referee"),
}


def typed_config(values: Mapping[str, Any]) -> Config:
    """A composed tree of settings as a checked `Config`."""
    groups = {group: _part_options(group, values[group]) for group in KINDS}
    evolution = values["evolution"]
    if isinstance(evolution, dict) and evolution.get("generations") is None:
        budget = getattr(groups["ai"], budget_name(groups["ghosts"]))
        values = {**values, "evolution": evolution | {"generations": budget}}
    groups |= {group: checked(schema, values[group], group) for group, schema in GROUPS.items() if group in values}
    return checked(Config, {**values, **groups, "rules": typed_rules(values["game"], values["rules"])})


def as_plain_data(config: Config) -> dict[str, Any]:
    """A config as its settings, without what has been read from users' classes."""
    compiled = {group: getattr(config, group) for group in COMPILED}
    programless = {group: replace(each, program=None) for group, each in compiled.items() if is_reference(each.name)}
    values = to_builtins(replace(config, **programless))
    for group in KINDS:
        values[group].pop("program", None)
        values[group].pop("traits", None)
    return values


def budget_name(ghosts: Ghosts) -> str:
    """The setting of the encoding that stands in where evolution.generations is null."""
    return "generations_with_ghosts" if ghosts.count else "generations"


def _part_options(group: str, values: Any) -> Any:
    if isinstance(values, dict) and is_reference(values.get("name")):
        file_of(values["name"])
    return checked_options(KINDS[group], values, group)


def base_rules(game: str) -> Mapping[str, Any]:
    """The settings of the game's rule book that the others change."""
    return rule_books(BASE_RULES[game])[BASE_RULES[game]]


def typed_rules(game: str, values: Any) -> Any:
    """The game's checked rules. Settings that a user's rule book leaves out are those of the game's base book."""
    if game not in BASE_RULES:
        raise unknown("game", game, BASE_RULES)
    is_capture = game == "capture"
    if isinstance(values, dict):
        if ("max_moves" in values) != is_capture:
            other = "pacman" if is_capture else "capture"
            raise InputError(f"rules={values.get('name')} are for game={other}, not game={game}.")
        values = {**base_rules(game), **values}
    return checked(CaptureRules if is_capture else Rules, values, "rules")
