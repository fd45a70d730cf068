"""What the training loop asks of a method, and the settings that the loop itself reads."""

from typing import Any, Protocol

from pipeline.config.schema import Config
from pipeline.learning.genes import GenomeBatch
from sim.errors import InputError
from sim.jit import Array

NEW = -1  # in `Method.origins`

TRAINING_SETTINGS = (  # the `READS` of an agent whose method reads no more than the loop does
    "ai",
    "inputs",
    "control",
    "evolution.population",
    "evolution.generations",
    "evolution.ticks",
    "evolution.stop_at_ceiling",
    "evolution.restart_after",
    "evolution.replicates",
    "evolution.scoring_method",
    "evolution.fitness",
    "evolution.validation_episodes",
)


class Method(Protocol):
    """A way to search for genomes. All that it does follows from its seeds and from the fitness that it is told."""

    def __init__(self, config: Config, inputs: int, outputs: int, seed: int, state: Any = None) -> None:
        """Start with a first generation, or go on from what `state` returned for the generation of this seed."""

    @staticmethod
    def starting_links(config: Config, inputs: int, outputs: int) -> int:
        """The links of a genome in the first generation, by which a run that is too large is refused."""

    def ask(self) -> GenomeBatch:
        """This generation's genomes."""

    def tell(self, fitness: Array, seed: int) -> None:
        """Make the next generation, given the fitness of each genome of this one."""

    def estimate(self) -> Array | None:
        """Its best guess at a good genome, if it keeps one beside this generation's.

        With ghosts, that challenges the champion in place of the generation's best, which may only have been lucky.
        """

    def state(self) -> Any:
        """All that it needs to go on, as data that MessagePack can hold."""

    @property
    def origins(self) -> Array:
        """Each genome's place in the last generation if it is unchanged since then, and else NEW."""

    @property
    def species_sizes(self) -> list[int]:
        """The sizes of the groups that the generation is bred in. A method without species has one."""


def checked_method(method: type[Method]) -> type[Method]:
    """The class of a method, or an error if it lacks a member of the protocol."""
    for name in vars(Method):
        if not name.startswith("_") and not hasattr(method, name):
            raise InputError(f"{method.__name__} needs `{name}`, as pipeline/learning/method.py describes it.")
    return method
