"""All that training needs to go on, as plain data. Its random streams follow from the generation's number."""

from typing import Any

import msgspec

from pipeline.learning.champion import Champion
from pipeline.results.tables import Episode


class TrainingState(msgspec.Struct):
    """A run's training after some generation. The names in quotes are those of the stored format."""

    method: Any = msgspec.field(name="population")  # the method's own state
    fitness: list[float]  # of that generation, which the method has not yet been told
    champion: Champion
    champion_fitness: float = msgspec.field(name="champion_merit")
    validation: list[Episode]
    line_best: float  # the best raw fitness since the last restart
    line_improved: int  # the generation that had it
