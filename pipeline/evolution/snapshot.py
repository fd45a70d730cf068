"""All that evolution needs to go on, as plain data. Its random streams follow from the generation's number."""

import msgspec

from pipeline.evolution.champion import Champion
from pipeline.results.tables import Episode


class SpeciesState(msgspec.Struct):
    key: int
    created: int
    last_improved: int
    fitness_history: list[float]
    representative: int  # genome keys
    members: list[int]


class PopulationState(msgspec.Struct):
    genes: bytes  # `GENE` records, little-endian
    starts: list[int]
    keys: list[int]
    species: list[SpeciesState]
    generation: int  # since the last restart
    threshold: float


class Snapshot(msgspec.Struct):
    population: PopulationState
    fitness: list[float]
    champion: Champion
    champion_merit: float
    validation: list[Episode]
    line_best: float
    line_improved: int
