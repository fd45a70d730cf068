"""The training loop: ask a method for genomes, play them, tell it their fitness, and keep the best as champion."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from pipeline.config.schema import Config
from pipeline.learning.champion import Champion, new_champion
from pipeline.learning.evaluator import Evaluator, check_batch_size
from pipeline.learning.fitness import FitnessFunction, UserFitness
from pipeline.learning.genes import GenomeBatch, batch_of
from pipeline.learning.method import NEW, Method, checked_method
from pipeline.learning.policy import outputs_of
from pipeline.learning.settings import episode_seeds_of, is_spent, loop_settings, setup_of, validation_seeds_of
from pipeline.learning.state import TrainingState
from pipeline.parts import part_of
from pipeline.results.tables import Episode, Generation, episode_rows
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.jit import Array
from sim.mazes.layout import Layout
from sim.pacman.episodes import Outcomes
from sim.pacman.inputs.options import frame_of
from sim.pacman.world import build_world

MAX_LOGGED = 2_000_000  # training episodes, which keeps memory to a few GB

HEAT = 8  # a challenger first plays 1 in this many of the validation episodes
ESTIMATE_STRIDE = 10  # generations between challenges by a method's estimate, which moves slowly
_ALONE = np.arange(1)  # the genomes of a batch of one


class Trainer:
    """One run's training, a generation at a time. Every random stream follows from the generation's number."""

    champion: Champion
    method: Method
    outcomes: Outcomes  # of the method's last batch

    def __init__(
        self, config: Config, layouts: Sequence[Layout], threads: int = 1, fitness: UserFitness | None = None
    ) -> None:
        self.config, self.layouts = config, layouts
        self.settings = loop_settings(config)
        self.method_class: type[Method] = checked_method(part_of(config, "agent").method)
        self.world = build_world(layouts, config.rules, config.ghosts)
        self.frame = frame_of(self.world)
        self.has_chance = config.ghosts.count > 0
        self.evaluator = Evaluator(setup_of(config, layouts), threads)
        encoder = self.evaluator.workers[0].encoder
        self.inputs, self.outputs = int(encoder.size), outputs_of(encoder)
        self.fitness_function = FitnessFunction(self.settings, self.world.openings, self.has_chance, fitness)
        self.validation_seeds = validation_seeds_of(config, self.world)
        self.generations: list[Generation] = []
        self.training: list[Episode] = []
        self.validation: list[Episode] = []  # the champion's
        self.ticks = 0  # simulated so far
        self.champion_fitness = -np.inf  # raw, on the validation episodes
        self.line_best, self.line_improved = -np.inf, 0  # since the last restart
        self.fitness = np.zeros(0)  # of the method's last batch
        self._check_size()

    @property
    def done(self) -> bool:
        """Whether the budget is spent, or the champion can do no better."""
        if is_spent(self.settings, len(self.generations), self.ticks):
            return True
        if not (self.settings.stop_at_ceiling and self.validation):
            return False
        return all(episode.dot_score == episode.ceiling for episode in self.validation)

    @property
    def progress(self) -> float:
        """The share of the budget that is spent. It stays below 1, since the test episodes are still to come."""
        share = len(self.generations) / (self.settings.generations + 1)
        return max(share, min(self.ticks / self.settings.ticks, 0.99)) if self.settings.ticks else share

    def step(self) -> None:
        """Make a generation, play it, and log it."""
        started, generation = time.process_time(), len(self.generations)
        batch = self._next_batch(generation)
        episode_seeds = episode_seeds_of(self.config, self.world, Purpose.TRAIN, self.settings.replicates, generation)
        outcomes, ticks = self._play(batch, episode_seeds)
        scores = self.fitness_function.scores(outcomes, self.settings.scoring_method)
        raw_fitness = self.fitness_function.raw_fitness(batch, outcomes, scores, self._seed(Purpose.TRAIN, generation))
        self.fitness = self.fitness_function.fitness(raw_fitness, outcomes)
        best = int(raw_fitness.argmax())
        self.training += episode_rows(self.world, "train", generation, episode_seeds, outcomes, best)
        if raw_fitness[best] > self.line_best:
            self.line_best, self.line_improved = float(raw_fitness[best]), generation
        challenger = self._challenger(batch.genome(best), raw_fitness[best], generation)
        if challenger is not None:
            ticks += self._challenge(batch_of([challenger]), generation)
        self.ticks += ticks
        self.generations.append(
            Generation(
                generation=generation,
                best_score=float(scores.max()),
                mean_score=float(scores.mean()),
                best_fitness=float(self.fitness.max()),
                champion_score=sum(episode.score for episode in self.validation) / len(self.validation),
                species=len(self.method.species_sizes),
                links=int(batch.links[best]),
                neurons=int(batch.neurons[best]),
                ticks=ticks,
                cpu_seconds=time.process_time() - started,
            )
        )

    def state(self) -> TrainingState:
        """All that `restore` needs, beside the logs."""
        return TrainingState(
            method=self.method.state(),
            fitness=self.fitness.tolist(),
            champion=self.champion,
            champion_fitness=self.champion_fitness,
            validation=self.validation,
            line_best=self.line_best,
            line_improved=self.line_improved,
        )

    def restore(self, saved: TrainingState) -> None:
        """Go on from a state, once `generations` and `training` hold the logs up to it."""
        self.method = self._new_method(self._breeding_seed(len(self.generations) - 1), saved.method)
        self.fitness = np.array(saved.fitness)
        self.champion, self.champion_fitness = saved.champion, saved.champion_fitness
        self.validation = saved.validation
        self.line_best, self.line_improved = saved.line_best, saved.line_improved
        self.ticks = sum(row.ticks for row in self.generations)
        if not self.has_chance:
            self.outcomes = self.evaluator.play(self.method.ask(), self.validation_seeds, np.arange(len(self.fitness)))

    def _next_batch(self, generation: int) -> GenomeBatch:
        seed = self._breeding_seed(generation)
        is_stuck = 0 < self.settings.restart_after < generation - self.line_improved
        if generation == 0 or is_stuck or self.settings.random_search:
            self.method = self._new_method(seed)
            self.line_best = -np.inf
        else:
            self.method.tell(self.fitness, seed)
        return self.method.ask()

    def _play(self, batch: GenomeBatch, episode_seeds: Array) -> tuple[Outcomes, int]:
        """The outcomes, and the ticks really simulated: without chance, an unchanged genome keeps its last episodes."""
        origins = np.full(len(batch.links), NEW) if self.has_chance else self.method.origins
        kept, fresh = np.flatnonzero(origins != NEW), np.flatnonzero(origins == NEW)
        outcomes = self.evaluator.play(batch, episode_seeds, fresh)
        if len(kept):
            for now, before in zip(outcomes, self.outcomes):
                now[kept] = before[origins[kept]]
        self.outcomes = outcomes
        return outcomes, int(outcomes.status["tick"][fresh].sum())

    def _challenger(self, best: Array, raw_fitness: float, generation: int) -> Array | None:
        """The genome that challenges the champion after this generation, if any does. `best` is its best."""
        if not self.has_chance:
            return best if raw_fitness > self.champion_fitness else None
        estimate = self.method.estimate()
        if estimate is None or generation == 0:
            return best
        is_due = generation < ESTIMATE_STRIDE or (generation + 1) % ESTIMATE_STRIDE == 0
        return estimate if is_due else None

    def _challenge(self, challenger: GenomeBatch, generation: int) -> int:
        """Make it the champion if it does better on the validation episodes. Returns the ticks played."""
        ticks, episode_seeds = 0, self.validation_seeds
        is_rated_by_score = not (self.fitness_function.function or self.settings.penalize_links)
        if self.validation and len(episode_seeds) >= 2 * HEAT and is_rated_by_score:
            heat = self.evaluator.play(challenger, episode_seeds[: len(episode_seeds) // HEAT], _ALONE).status
            ticks += int(heat["tick"].sum())
            standard_error = heat["score"].std() / np.sqrt(heat.size)
            if heat["score"].mean() + standard_error / 2 < self.champion_fitness:
                return ticks
        outcomes = self.evaluator.play(challenger, episode_seeds, _ALONE)
        scores = self.fitness_function.scores(outcomes, "average")
        seed = self._seed(Purpose.VALIDATION, generation)
        fitness = float(self.fitness_function.raw_fitness(challenger, outcomes, scores, seed)[0])
        if fitness > self.champion_fitness:
            self.champion = new_champion(self.config, self.frame, generation, challenger.genes)
            self.champion_fitness = fitness
            self.validation = episode_rows(self.world, "validation", generation, episode_seeds, outcomes)
        return ticks + int(outcomes.status["tick"].sum())

    def _check_size(self) -> None:
        settings = self.settings
        links = self.method_class.starting_links(self.config, self.inputs, self.outputs)
        episodes = len(episode_seeds_of(self.config, self.world, Purpose.TRAIN, settings.replicates))
        played = max(settings.population * episodes, len(self.validation_seeds))
        check_batch_size(self.world, settings.population * links, played)
        if (logged := settings.generations * episodes) > MAX_LOGGED:
            raise InputError(f"these settings make {logged:,} training episodes to log; the limit is {MAX_LOGGED:,}.")

    def _new_method(self, seed: int, state: Any = None) -> Method:
        return self.method_class(self.config, self.inputs, self.outputs, seed, state)

    def _breeding_seed(self, generation: int) -> int:
        return int(draw_seeds(self.config.seed, Purpose.BREEDING, 1, generation)[0])

    def _seed(self, purpose: Purpose, generation: int) -> int:
        """The seed for a user's fitness function. It is cheap to make, since every generation needs one."""
        return (self.config.seed << 32 | generation) << 4 | purpose
