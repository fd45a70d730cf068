"""The rows of a run's Parquet files. docs/files.md explains each column."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args, get_type_hints

import pyarrow as pa

from sim.jit import Array
from sim.pacman.episodes import Outcomes
from sim.pacman.state import END_NAMES
from sim.pacman.world import World

_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string()}


class Labels(NamedTuple):
    """The columns that are the same in all of a run's episodes."""

    agent: str
    ai: str | None
    maze: str
    ghosts: str
    rules: str
    seed: int


class Episode(NamedTuple):
    """A row of episodes.parquet, without its labels."""

    phase: str
    generation: int | None
    episode: int
    score: int
    dot_score: int
    ceiling: int
    ghosts_eaten: int
    ticks: int
    first_death_tick: int | None
    end: str
    levels: int
    deaths: int
    stacking: float | None
    board: int
    episode_seed: int
    actions: str


class Generation(NamedTuple):
    """A row of generations.parquet. For a user's learner, it is a point of its curve, and lacks what may be None."""

    generation: int
    best_score: float | None
    mean_score: float | None
    best_fitness: float | None
    champion_score: float
    species: int | None
    links: int | None
    neurons: int | None
    ticks: int
    cpu_seconds: float


class MatchLabels(NamedTuple):
    """The columns that are the same in all of a run's matches."""

    team: str
    opponent: str
    maze: str
    rules: str
    seed: int


class MatchRow(NamedTuple):
    """A row of matches.parquet, without its labels."""

    match: int
    pair: int
    side: str
    score: int
    result: str
    moves: int
    forfeit: str | None
    cause: str | None
    match_seed: int
    map: str
    actions: str


def episode_rows(
    world: World,
    phase: str,
    generation: int | None,
    episode_seeds: Array,
    outcomes: Outcomes,
    genome: int = 0,
    first: int = 0,
) -> list[Episode]:
    """The rows of the episodes that one genome played, numbered from `first`."""
    names = outcomes.status.dtype.names
    ends = [dict(zip(names, status)) for status in outcomes.status[genome].tolist()]  # type: ignore[arg-type]
    ceilings = [world.ceiling(opening) for opening in range(world.openings)]
    return [
        Episode(
            phase=phase,
            generation=generation,
            episode=first + index,
            score=end["score"],
            dot_score=end["dot_score"],
            ceiling=ceilings[board],
            ghosts_eaten=end["ghosts_eaten"],
            ticks=end["tick"],
            first_death_tick=end["first_death"] if end["deaths"] else None,
            end=str(END_NAMES[end["end"]]),
            levels=end["level"] + 1,
            deaths=end["deaths"],
            stacking=end["stacked_ticks"] / end["pack_ticks"] if end["pack_ticks"] else None,
            board=board,
            episode_seed=seed,
            actions=outcomes.actions_as_text(genome, index, end["tick"]),
        )
        for index, ((seed, board), end) in enumerate(zip(episode_seeds.tolist(), ends))
    ]


def schema_of(*row_types: type) -> pa.Schema:
    """The Arrow schema with a column for each field of these row types."""
    hints = {name: hint for row_type in row_types for name, hint in get_type_hints(row_type).items()}
    return pa.schema({name: _ARROW_TYPES[(get_args(hint) or [hint])[0]] for name, hint in hints.items()})


def as_table(schema: pa.Schema, *row_lists: Sequence[Any]) -> pa.Table:
    """A table of several lists of rows, side by side."""
    columns = {name: column for rows in row_lists for name, column in zip(rows[0]._fields, zip(*rows))}
    return pa.table([pa.array(columns[field.name], field.type) for field in schema], schema=schema)


EPISODES = schema_of(Labels, Episode)
GENERATIONS = schema_of(Generation)
MATCHES = schema_of(MatchLabels, MatchRow)
