"""A user's own fitness function, named as FILE.py:function."""

from typing import Any, NamedTuple

import numpy as np

from pipeline.users.host import Code
from pipeline.users.loading import seed_global_streams
from pipeline.users.process import UserProcess, naming_the_limit

VERSION = 1  # of how it is called


class Results(NamedTuple):
    """What a user's fitness function is given. Arrays are [genome, episode] unless noted."""

    score: np.ndarray
    dot_score: np.ndarray
    ghosts_eaten: np.ndarray
    ticks: np.ndarray
    end: np.ndarray  # of strings, as in the logs
    links: np.ndarray  # [genome]
    neurons: np.ndarray  # [genome]


class FitnessService:
    """Calls the function, in its own process."""

    def rate(self, code: Code, columns: tuple[Any, ...], seed: int) -> list[float]:
        """Call the function on the columns of `Results`, and check that it gives each genome a finite number."""
        results = Results(*columns)
        genomes = len(results.links)
        seed_global_streams(seed)
        values = np.asarray(code.loaded(results))
        if values.shape != (genomes,) or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            raise ValueError(
                f"it must return one finite number for each of the {genomes} genomes, "
                f"but returned {np.array2string(values, threshold=6)} of shape {values.shape}."
            )
        return values.astype(float).tolist()


def rate(process: UserProcess, seconds: float | None, results: Results, seed: int) -> list[float]:
    """Each genome's fitness, by a user's function.

    Each call is a round of its own, so that a resumed run gets the values that an undisturbed one does.
    """
    with naming_the_limit():
        return process.ask("rate", tuple(results), seed, seconds=seconds, is_last=True)
