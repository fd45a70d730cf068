"""What a user's agent is given to train on. docs/learners.md describes it."""

import itertools
import math
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.config.schema import Config
from pipeline.learning.champion import new_champion
from pipeline.learning.evaluator import Evaluator, check_batch_size
from pipeline.learning.fitness import results_of
from pipeline.learning.genes import GenomeBatch
from pipeline.learning.observing import Policy
from pipeline.learning.policy import outputs_of
from pipeline.learning.settings import episode_seeds_of, validation_seeds_of
from pipeline.learning.shape import MAX_HIDDEN, Shape, weight_count
from pipeline.users.fitness import Results
from sim.chance import Purpose, draw_seeds
from sim.envs import PacManEnv, PacManVectorEnv
from sim.envs.base import whole_number
from sim.errors import InputError
from sim.jit import Array
from sim.pacman.inputs.options import frame_of
from sim.pacman.setup import Setup

MAX_POINTS = 1_000_000

Point = tuple[int, float, float]  # of a learning curve: the ticks so far, the score, and the CPU seconds so far


class Task:
    """A run's training game. It knows nothing of the test episodes, nor of any `test_maze`."""

    def __init__(
        self, config: Config, setup: Setup, folder: Path, threads: int, report: Callable[[float | None], None]
    ) -> None:
        self.seed = config.seed
        self.folder = folder
        self._config = config
        self._ticks = np.zeros(1, np.int64)
        self._setup = setup._replace(ticks=self._ticks)
        self._threads = threads
        self._report = report
        self._world, encoder = setup.build()
        self._inputs, self._outputs = int(encoder.size), outputs_of(encoder)
        self._shapes: dict[int, Shape] = {}
        self._unseeded = itertools.count()
        self._evaluations = itertools.count()
        self._points: list[Point] = []
        self._started = time.process_time()

    @property
    def ticks(self) -> int:
        """The ticks that have been played so far, in its environments and by `evaluate` and `validate`."""
        return int(self._ticks[0])

    def make_env(self, render_mode: str | None = None) -> PacManEnv:
        """An environment with the run's maze, ghosts, rules, encoding and control."""
        env = _TrainingEnv(render_mode=render_mode, setup=self._setup)
        env.seeds = _Seeds(self.seed, next(self._unseeded))
        return env

    def make_vec(self, num_envs: int, autoreset_mode: Any = "NextStep") -> PacManVectorEnv:
        """As `make_env`, but a vector environment."""
        envs = _TrainingVectorEnv(num_envs, autoreset_mode=autoreset_mode, setup=self._setup)
        envs.seeds = _Seeds(self.seed, next(self._unseeded))
        return envs

    def weight_count(self, hidden: int = 0) -> int:
        """The number of weights in a network with so many hidden neurons."""
        return weight_count(self._inputs, whole_number("hidden", hidden, MAX_HIDDEN + 1), self._outputs)

    def evaluate(self, weights: Any, episodes: int | None = None) -> Results:
        """Play a network for each row of weights. All meet the same training episodes, which are new for each call."""
        config = self._config
        count = config.evolution.replicates if episodes is None else whole_number("episodes", episodes, 10**6, least=1)
        episode_seeds = episode_seeds_of(config, self._world, Purpose.TRAIN, count, next(self._evaluations))
        weights = np.atleast_2d(weights)
        check_batch_size(self._world, weights.size, len(weights) * len(episode_seeds))
        batch = self._batch(weights)
        outcomes = self._evaluator.play(batch, episode_seeds, np.arange(len(weights)))
        self._ticks += outcomes.status["tick"].sum()
        return results_of(batch, outcomes)

    def policy(self, weights: Any) -> Policy:
        """The network of one row of weights. If `train` returns it, it is the run's champion."""
        if np.ndim(weights) != 1:
            raise InputError(f"a policy has one row of weights, not an array of shape {np.shape(weights)}.")
        genes = self._batch(np.atleast_2d(weights)).genes
        champion = new_champion(self._config, frame_of(self._world), max(len(self._points) - 1, 0), genes)
        return Policy(champion, self._setup)

    def validate(self, policy: Callable[[Array, Array], Any]) -> float:
        """The mean score on the validation episodes. `policy` gives the actions for many observations and masks."""
        episode_seeds = validation_seeds_of(self._config, self._world)
        envs = PacManVectorEnv(len(episode_seeds), setup=self._setup)
        observations, infos = envs.reset(seed=episode_seeds["seed"], options={"board": episode_seeds["board"]})
        is_playing = np.ones(len(episode_seeds), bool)
        scores = np.zeros(len(episode_seeds))
        while is_playing.any():
            observations, points, terminated, truncated, infos = envs.step(policy(observations, infos["action_mask"]))
            scores += points * is_playing
            is_playing &= ~(terminated | truncated)
        return float(scores.mean())

    def log(self, ticks: int | None = None, score: float = math.nan) -> None:
        """Add a point to the learning curve: a score, after so many ticks in all. By default those are `ticks`."""
        if not math.isfinite(score):
            raise InputError(f"log needs a finite score, as in log(score=50.0), not {score}.")
        ticks = self.ticks if ticks is None else whole_number("ticks", ticks, 2**62)
        if self._points and ticks < self._points[-1][0]:
            raise InputError(f"ticks counts all so far, so it cannot fall from {self._points[-1][0]} to {ticks}.")
        if len(self._points) == MAX_POINTS:
            raise InputError(f"a learning curve has at most {MAX_POINTS:,} points.")
        self._points.append((ticks, float(score), time.process_time() - self._started))
        self._report(None)

    def progress(self, share: float) -> None:
        """Move the sweep's progress bar: this share of the training, from 0 to 1, is done."""
        self._report(min(max(float(share), 0), 1))

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._setup, self._threads)

    def _batch(self, weights: Array) -> GenomeBatch:
        """The genomes of a matrix of weights, whose width tells how many hidden neurons they have."""
        hidden, rest = divmod(weights.shape[-1] - self.weight_count(), self.weight_count(1) - self.weight_count())
        if weights.ndim != 2 or not len(weights) or rest or not 0 <= hidden <= MAX_HIDDEN:
            raise InputError(
                f"weights need a row of task.weight_count(hidden) for each network: {self.weight_count()} without "
                f"hidden neurons, {self.weight_count(1)} with one, and so on. These have the shape {weights.shape}."
            )
        if weights.dtype.kind not in "biuf" or not (abs(weights) < 1e30).all():
            raise InputError("weights must be numbers between -1e30 and 1e30.")
        if hidden not in self._shapes:
            self._shapes[hidden] = Shape(self._inputs, hidden, self._outputs)
        return self._shapes[hidden].batch(weights)


class _Seeds:
    """What stands between a training environment and any seed that it is given, so that none is a test episode's."""

    def __init__(self, run_seed: int, environment: int) -> None:
        self.run_seed = run_seed
        self.first: int | None = int(draw_seeds(run_seed, Purpose.ENVIRONMENT, 1, environment)[0])

    def in_place_of(self, seed: Any) -> Any:
        first, self.first = self.first, None
        if seed is None:
            return first
        if np.ndim(seed):  # a game without a seed would otherwise draw one from the system
            return [self._mixed(each) if each is not None else first and first + at for at, each in enumerate(seed)]
        return self._mixed(seed)

    def _mixed(self, seed: Any) -> int:
        return int(draw_seeds(self.run_seed, Purpose.ENVIRONMENT, 2, whole_number("seed", seed))[1])


class _TrainingEnv(PacManEnv):
    seeds: _Seeds

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return super().reset(seed=self.seeds.in_place_of(seed), options=options)


class _TrainingVectorEnv(PacManVectorEnv):
    seeds: _Seeds

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return super().reset(seed=self.seeds.in_place_of(seed), options=options)
