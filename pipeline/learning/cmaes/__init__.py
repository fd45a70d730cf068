"""CMA-ES: a network of fixed shape, whose weights are trained within the run."""

from importlib.metadata import version
from typing import Annotated

from msgspec import Meta

from pipeline.config.schema import Config
from pipeline.learning import policy
from pipeline.learning.champion import Champion
from pipeline.learning.method import TRAINING_SETTINGS
from pipeline.learning.shape import MAX_HIDDEN
from sim.pacman.world import World
from sim.parts import PartOptions

from .strategy import Strategy

VERSION = 1
READS = TRAINING_SETTINGS
METHOD = Strategy


class Options(PartOptions, frozen=True):
    """The settings in conf/agent/cmaes.yaml."""

    hidden: Annotated[int, Meta(ge=0, le=MAX_HIDDEN)]
    sigma: Annotated[float, Meta(ge=0.001, le=100)]
    diagonal_above: Annotated[int, Meta(ge=0, le=2000)]


def idle(config: Config) -> tuple[str, ...]:
    """Its settings that have no effect in this run. Without hidden neurons, only the weights' ratios matter."""
    return () if config.agent.hidden else ("agent.sigma",)


def fingerprint(options: Options) -> object:
    """The version of `cma`, since another may take other steps."""
    return version("cma")


def build(champion: Champion, world: World) -> policy.NetworkPolicy:
    """The champion's network, ready to play."""
    return champion.policy(world)
