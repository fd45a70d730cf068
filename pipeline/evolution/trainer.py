"""Evolves a champion for one run, a generation at a time."""

import time
from collections.abc import Sequence

import numpy as np

from pipeline.config.schema import Config
from pipeline.evolution.arena import Arena, Seat
from pipeline.evolution.breeding import NO_PARENT
from pipeline.evolution.champion import Champion, wiring
from pipeline.evolution.fitness import FitnessFunction, Judge
from pipeline.evolution.genes import Brood, brood_of
from pipeline.evolution.pilot import outputs_of
from pipeline.evolution.population import Population
from pipeline.evolution.snapshot import PopulationState, Snapshot
from pipeline.results.tables import Episode, Generation, episode_rows
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.jit import Array
from sim.mazes.layout import Layout
from sim.pacman.episodes import Outcomes, draw_fixtures
from sim.pacman.inputs import build_encoder
from sim.pacman.inputs.options import frame_of
from sim.pacman.world import build_world

MOST_LINKS, MOST_TICKS, MOST_LOGGED = 50_000_000, 2_000_000_000, 2_000_000  # each keeps memory to a few GB
HEAT = 8  # a challenger first plays 1 in this many of the validation episodes


class Trainer:
    champion: Champion
    population: Population
    outcomes: Outcomes  # of its brood

    def __init__(
        self, config: Config, layouts: Sequence[Layout], threads: int = 1, fitness: FitnessFunction | None = None
    ) -> None:
        self.config, self.settings = config, config.evolution
        self.layouts = layouts
        self.world = world = build_world(layouts, config.rules, config.ghosts)
        self.frame = frame_of(world)
        self.has_chance = config.ghosts.count > 0
        self.arena = Arena(self._new_seat, threads)
        self.judge = Judge(self.settings, world.openings, self.has_chance, fitness)
        self.validation_fixtures = self._fixtures(
            Purpose.VALIDATION, -(-self.settings.validation_episodes // world.openings)
        )
        self.generations: list[Generation] = []
        self.training: list[Episode] = []
        self.validation: list[Episode] = []  # the champion's
        self.champion_merit = -np.inf
        self.line_best, self.line_improved = -np.inf, 0  # since the last restart
        self.fitness = np.zeros(0)  # of the population's brood
        self._check_size()

    def _check_size(self) -> None:
        settings, encoder, rules = self.settings, self.arena.seats[0].encoder, self.world.rules
        links = encoder.size if settings.initial_links is None else min(settings.initial_links, encoder.size)
        fixtures, ticks = (
            len(self._fixtures(Purpose.TRAIN, settings.replicates)),
            int(rules.max_ticks) * int(rules.levels),
        )
        sizes = {
            "links in a generation": (settings.population * outputs_of(encoder) * links, MOST_LINKS),
            "ticks that a generation may last": (
                max(settings.population * fixtures, len(self.validation_fixtures)) * ticks,
                MOST_TICKS,
            ),
            "training episodes to log": (settings.generations * fixtures, MOST_LOGGED),
        }
        for what, (size, most) in sizes.items():
            if size > most:
                raise InputError(f"these settings make {size:,} {what}; the limit is {most:,}.")

    def snapshot(self) -> Snapshot:
        line = self.line_best, self.line_improved
        return Snapshot(
            self.population.state(), self.fitness.tolist(), self.champion, self.champion_merit, self.validation, *line
        )

    def restore(self, saved: Snapshot) -> None:
        """Go on from a snapshot, once `generations` and `training` hold the logs up to it."""
        self.population, self.fitness = self._population(saved.population), np.array(saved.fitness)
        self.champion, self.champion_merit, self.validation = saved.champion, saved.champion_merit, saved.validation
        self.line_best, self.line_improved = saved.line_best, saved.line_improved
        if not self.has_chance:
            self.outcomes = self.arena.play(
                self.population.brood, self.validation_fixtures, np.arange(len(self.fitness))
            )

    def _population(self, origin: int | PopulationState) -> Population:
        encoder = self.arena.seats[0].encoder
        return Population(self.settings, encoder.size, outputs_of(encoder), origin)

    def _new_seat(self) -> Seat:
        config = self.config
        world = build_world(self.layouts, config.rules, config.ghosts)  # a ghost brain may have notes of its own
        return Seat(world, build_encoder(config.ai.name, world, config.inputs, self.frame), config.control)

    def _fixtures(self, purpose: Purpose, each_maze: int, batch: int = 0) -> Array:
        count = self.world.openings * (each_maze if self.has_chance else 1)
        return draw_fixtures(self.world, self.config.seed, purpose, count, batch)

    def _seed(self, purpose: Purpose, generation: int) -> int:
        """For a user's fitness function. It is cheap to make, since every generation needs one."""
        return (self.config.seed << 32 | generation) << 4 | purpose

    @property
    def done(self) -> bool:
        if len(self.generations) >= self.settings.generations:
            return True
        can_stop = self.settings.stop_at_ceiling and not self.has_chance and bool(self.validation)
        return can_stop and all(episode.dot_score == episode.ceiling for episode in self.validation)

    def step(self) -> None:
        """Breed a generation, play it, and log it."""
        started, generation = time.process_time(), len(self.generations)
        self._breed(generation)
        brood = self.population.brood
        fixtures = self._fixtures(Purpose.TRAIN, self.settings.replicates, generation)
        outcomes, ticks = self._play(brood, fixtures)
        scores = self.judge.scores(outcomes, self.settings.scoring_method)
        merit = self.judge.merit(brood, outcomes, scores, self._seed(Purpose.TRAIN, generation))
        self.fitness = self.judge.fitness(merit, outcomes)
        best = int(merit.argmax())
        self.training += episode_rows(self.world, "train", generation, fixtures, outcomes, best)
        if merit[best] > self.line_best:
            self.line_best, self.line_improved = float(merit[best]), generation
        if self.has_chance or merit[best] > self.champion_merit:
            ticks += self._challenge(brood_of([brood.genome(best)]), generation)
        self.generations.append(
            Generation(
                generation=generation,
                best_score=float(scores.max()),
                mean_score=float(scores.mean()),
                best_fitness=float(self.fitness.max()),
                champion_score=sum(episode.score for episode in self.validation) / len(self.validation),
                species=len(self.population.species),
                links=int(brood.links[best]),
                neurons=int(brood.neurons[best]),
                ticks=ticks,
                cpu_seconds=time.process_time() - started,
            )
        )

    def _play(self, brood: Brood, fixtures: Array) -> tuple[Outcomes, int]:
        """Also counts the ticks really simulated: without chance, an elite keeps its last episodes."""
        origins = self.population.origins if not self.has_chance else np.full(len(brood.links), NO_PARENT)
        kept, fresh = np.flatnonzero(origins != NO_PARENT), np.flatnonzero(origins == NO_PARENT)
        outcomes = self.arena.play(brood, fixtures, fresh)
        for now, before in zip(outcomes, self.outcomes if len(kept) else ()):
            now[kept] = before[origins[kept]]
        self.outcomes = outcomes
        return outcomes, int(outcomes.status["tick"][fresh].sum())

    def _breed(self, generation: int) -> None:
        seed = int(draw_seeds(self.config.seed, Purpose.BREEDING, 1, generation)[0])
        stuck = 0 < self.settings.restart_after < generation - self.line_improved and not self.has_chance
        if generation == 0 or stuck or self.settings.random_search:
            self.population, self.line_best = self._population(seed), -np.inf
        else:
            self.population.step(self.fitness, seed)

    def _challenge(self, challenger: Brood, generation: int) -> int:
        """Make it the champion if it does better on the validation episodes. Returns the ticks played."""
        ticks, fixtures, alone = 0, self.validation_fixtures, np.arange(1)
        if (
            self.validation
            and len(fixtures) >= 2 * HEAT
            and not self.judge.function
            and not self.settings.penalize_links
        ):
            heat = self.arena.play(challenger, fixtures[: len(fixtures) // HEAT], alone).status
            ticks += int(heat["tick"].sum())
            if heat["score"].mean() + heat["score"].std() / np.sqrt(heat.size) / 2 < self.champion_merit:
                return ticks
        outcomes = self.arena.play(challenger, fixtures, alone)
        scores = self.judge.scores(outcomes, "average")
        merit = float(self.judge.merit(challenger, outcomes, scores, self._seed(Purpose.VALIDATION, generation))[0])
        if merit > self.champion_merit:
            config = self.config
            self.champion = Champion(
                config.ai.name,
                config.inputs,
                self.frame,
                config.control,
                generation,
                *wiring(challenger.genes),
            )
            self.champion_merit = merit
            self.validation = episode_rows(self.world, "validation", generation, fixtures, outcomes)
        return ticks + int(outcomes.status["tick"].sum())
