"""The `cma` package's evolution strategy, as a method of the training loop."""

import functools
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

import cma
import numpy as np
from threadpoolctl import ThreadpoolController

from pipeline.config.schema import Config
from pipeline.learning.genes import GenomeBatch
from pipeline.learning.method import NEW
from pipeline.learning.shape import Shape, weight_count
from sim.jit import Array

# Without hidden neurons, only the ratios of the weights matter. So nothing else keeps their spread within bounds.
LEAST_SPREAD, MOST_SPREAD = 1e-4, 1e3

# What the strategy learns. `cma` itself can only be pickled, and a stored run holds no pickle.
_LEARNT = ("countiter", "sigma", "mean", "pc", "pc2", "adapt_sigma.ps", "sigma_vec.scaling", "sigma_vec.is_identity")
_LEARNT_COVARIANCE = ("sm.C", "sm.B", "sm.D", "sm.count_tell", "sm.last_update")

State = dict[str, Any]  # by attribute; an array is its shape, its order in memory and its bytes


class Strategy:
    """CMA-ES as a `Method`. Its samples follow from each generation's seed, so its state holds no random stream."""

    random: np.random.Generator

    def __init__(self, config: Config, inputs: int, outputs: int, seed: int, state: State | None = None) -> None:
        self.shape = Shape(inputs, config.agent.hidden, outputs)
        is_diagonal = self.shape.weights > config.agent.diagonal_above
        self.learnt = _LEARNT if is_diagonal else _LEARNT + _LEARNT_COVARIANCE
        sigma = config.agent.sigma if config.agent.hidden else 1.0
        options = {
            "popsize": config.evolution.population,
            "CMA_diagonal": is_diagonal,
            "minstd": LEAST_SPREAD,
            "maxstd": MOST_SPREAD,
            "randn": lambda *size: self.random.standard_normal(size),
            "seed": np.nan,  # it leaves NumPy's global stream alone
            "verbose": -9,
            # Each of these would carry more from one generation to the next than `_LEARNT` has.
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "CMA_mirrors": 0,
            "conditioncov_alleviate": None,
            "stall_sigma_change_on_divergence_iterations": False,
        }
        with _one_quiet_thread():
            self.cma = cma.CMAEvolutionStrategy(np.zeros(self.shape.weights), sigma, options)
            if state and state["countiter"]:
                self._restore(state)
            self._sample(seed)

    @staticmethod
    def starting_links(config: Config, inputs: int, outputs: int) -> int:
        return weight_count(inputs, config.agent.hidden, outputs)

    def ask(self) -> GenomeBatch:
        return self.shape.batch(np.array(self.samples))

    def tell(self, fitness: Array, seed: int) -> None:
        with _one_quiet_thread():
            self.cma.tell(self.samples, (-fitness).tolist())  # it minimises
            self._sample(seed)

    def estimate(self) -> Array:
        return self.shape.batch(self.cma.mean[np.newaxis]).genes

    def state(self) -> State:
        return self.before_sampling

    @property
    def origins(self) -> Array:
        return np.full(len(self.samples), NEW)

    @property
    def species_sizes(self) -> list[int]:
        return [len(self.samples)]

    def _sample(self, seed: int) -> None:
        self.before_sampling = {name: _plain(attrgetter(name)(self.cma)) for name in self.learnt}
        self.random = np.random.default_rng(seed)
        self.samples = self.cma.ask()

    def _restore(self, state: State) -> None:
        self._sample(0)
        self.cma.tell(self.samples, list(range(len(self.samples))))  # `cma` settles some constants in its first step
        for name, value in state.items():
            *path, attribute = name.split(".")
            if isinstance(value, list | tuple):
                shape, order, content = value
                value = np.frombuffer(content, "<f8").reshape(shape).copy(order)
            setattr(functools.reduce(getattr, path, self.cma), attribute, value)
        self.cma._updateBDfromSM()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        order = "F" if value.flags.f_contiguous else "C"  # a product's last bit depends on it
        return value.shape, order, np.asarray(value, "<f8").tobytes()
    return np.asarray(value).item()


@contextmanager
def _one_quiet_thread() -> Iterator[None]:
    """With more threads, a sum of products could depend on their number. `cma` warns of ties, which are usual here."""
    with _thread_pools().limit(limits=1), warnings.catch_warnings(action="ignore"):
        yield


_thread_pools = functools.cache(ThreadpoolController)
