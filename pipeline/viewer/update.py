"""What a run sends to its monitor."""

from typing import NamedTuple

from pipeline.learning.champion import Champion


class Update(NamedTuple):
    """The course of training since the last update."""

    curve: list[tuple[float, float, float]]  # best, mean and champion's score of each generation
    species: list[int]  # their sizes
    champion: Champion
    is_finished: bool
