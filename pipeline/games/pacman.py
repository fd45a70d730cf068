"""A Pac-Man run: evolve if the agent learns, then play the test episodes."""

import dataclasses
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from pipeline.agents import agent_module, saved, users
from pipeline.config.schema import Config, MazeChoice
from pipeline.evolution.fitness import FitnessFunction
from pipeline.evolution.heritage import inherit
from pipeline.evolution.snapshot import Snapshot
from pipeline.evolution.trainer import Trainer
from pipeline.games import Files, Worker
from pipeline.games.settings import idle_settings, ignored_settings, learns
from pipeline.results import store
from pipeline.results.identity import Run, check_maze_choice, effective_settings, maze_paths, player_source
from pipeline.results.journal import Journal, pack
from pipeline.results.tables import EPISODES, GENERATIONS, Episode, Generation, Labels, as_table, episode_rows
from pipeline.users import fitness
from pipeline.users.process import UserProcess
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.mazes import generator
from sim.mazes.files import load_mazes, read_maze
from sim.mazes.layout import Layout
from sim.pacman import episodes
from sim.pacman.world import VERSION, World, build_world

BATCH_SECONDS, LARGEST_BATCH = 0.1, 256
MOST_TEST_TICKS = 1_000_000_000  # each is a byte of the log
MOST_TILES = 500_000  # of all random mazes of a run

PlayBatch = Callable[[np.ndarray], episodes.Outcomes]  # is given the fixtures

_bundled = cache(load_mazes)


def identify(config: Config) -> Run:
    settings = effective_settings(config, ignored_settings(config))
    choices = {"maze": config.maze, "test_maze": config.test_maze}
    mazes = {group: _fixed_layouts(group, choice) for group, choice in choices.items() if choice}
    champion = saved.load(config.agent) if config.agent.plugin == "saved" else None
    sources = {"rules": VERSION, "agent": player_source(agent_module(config.agent.plugin), config.agent)}
    sources |= {group: [layout.digest for layout in layouts] or generator.VERSION for group, layouts in mazes.items()}
    if settings.get("evolution.fitness"):
        sources["fitness"] = [fitness.VERSION]
    return Run(config, settings, sources, mazes, idle_settings(config), champion)


def _fixed_layouts(group: str, choice: MazeChoice) -> tuple[Layout, ...]:
    check_maze_choice(group, choice)
    return tuple(map(read_maze, maze_paths(choice))) or (() if choice.name == "random" else _bundled(choice.name))


def _maze_group(config: Config, phase: str) -> str:
    return "test_maze" if phase == "test" and config.test_maze else "maze"


def layouts_of(run: Run, phase: str) -> tuple[Layout, ...]:
    group = _maze_group(run.config, phase)
    choice = getattr(run.config, group)
    seeds = draw_seeds(run.config.seed, Purpose.MAZE, choice.count, batch=int(group == "test_maze")).tolist()
    size = choice.width or generator.WIDTH, choice.height or generator.HEIGHT
    if choice.count > 1 and choice.count * size[0] * size[1] > MOST_TILES:
        raise InputError(f"{group}.count mazes of that size have more than the limit of {MOST_TILES:,} tiles.")
    return run.mazes[group] or tuple(generator.random_maze(seed, *size) for seed in seeds)


def rehearse(run: Run) -> None:
    config = run.config
    if learns(config):
        Trainer(config, layouts_of(run, "train"))  # it refuses a run that is too large
        _check_all_are_played(run, "train")
    _check_all_are_played(run, "test")
    evolution = replace(config.evolution, generations=2, population=4, replicates=1, validation_episodes=1)
    world = build_world(layouts_of(run, "test"), config.rules, config.ghosts)
    if config.episodes * world.rules.max_ticks * world.rules.levels > MOST_TEST_TICKS:
        raise InputError(f"episodes times the ticks of each is more than the limit of {MOST_TEST_TICKS:,}.")
    brief = replace(config, episodes=1, evolution=evolution, rules=replace(config.rules, max_ticks=2))
    play(dataclasses.replace(run, config=brief), Worker(Journal()))


def _check_all_are_played(run: Run, phase: str) -> None:
    config, group = run.config, _maze_group(run.config, phase)
    choice, levels = getattr(config, group), config.rules.levels
    count = len(run.mazes[group]) or choice.count
    is_bundled = choice.name != "random" and not choice.path
    if 1 < levels < count and not is_bundled:
        raise InputError(f"{group} has {count} mazes, but rules.levels={levels} would play only the first {levels}.")
    if levels == 1 and phase == "test" and config.episodes < count:
        raise InputError(
            f"{group} has {count} mazes, but episodes={config.episodes} would not reach them all. "
            f"Episodes take turns on the mazes, so ask for {count} or more."
        )


def play(run: Run, worker: Worker) -> Files:
    config, journal, files = run.config, worker.journal, Files()
    champion, log, snapshot = run.champion, list[Episode](), None
    tests = journal.log("tests", Episode)
    if learns(config):
        with _fitness_function(run) as function:
            trainer = _evolve(run, worker, function)
        champion, log, snapshot = trainer.champion, trainer.training + trainer.validation, trainer.snapshot()
        files = {store.SNAPSHOT: pack(snapshot), store.GENERATIONS_FILE: as_table(GENERATIONS, trainer.generations)}
    if champion:
        files[store.CHAMPION] = champion
    layouts = layouts_of(run, "test")
    world = build_world(layouts, config.rules, config.ghosts)
    with _player(run, layouts, world, champion) as play_batch:
        for batch in _test_batches(config, world, play_batch, len(tests)):
            tests += batch
            journal.save(lambda: snapshot)
            if not learns(config):
                worker.progress(len(tests) / config.episodes)
    return files | episode_files(run, log + tests)


@contextmanager
def _fitness_function(run: Run) -> Iterator[FitnessFunction | None]:
    if "fitness" not in run.code:
        yield None
        return
    with UserProcess(run.code["fitness"], fitness.FitnessService) as process:
        yield partial(fitness.rate, process, run.config.answer_seconds)


@contextmanager
def _player(run: Run, layouts: tuple[Layout, ...], world: World, champion: Any) -> Iterator[PlayBatch]:
    config = run.config
    if "agent" in run.code:
        with UserProcess(run.code["agent"], users.EpisodeService, layouts, config.rules, config.ghosts) as process:
            yield partial(users.play, process, config.answer_seconds, world)
    else:
        yield partial(episodes.play, agent_module(config.agent.plugin).build(champion or config.agent, world), world)


def _evolve(run: Run, worker: Worker, function: FitnessFunction | None) -> Trainer:
    trainer, journal = Trainer(run.config, layouts_of(run, "train"), worker.threads, function), worker.journal
    trainer.generations, trainer.training = journal.log("generations", Generation), journal.log("training", Episode)
    if journal.state:
        trainer.restore(msgspec.convert(journal.state, Snapshot))
    elif journal.folder and (heritage := inherit(run)):
        trainer.generations += heritage.generations
        trainer.training += heritage.training
        trainer.restore(heritage.snapshot)
    with trainer.arena.helpers:
        while not trainer.done:
            trainer.step()
            journal.save(trainer.snapshot)
            worker.progress(len(trainer.generations) / (run.config.evolution.generations + 1))
            worker.watcher(trainer)
    return trainer


def episode_files(run: Run, log: list[Episode]) -> Files:
    settings, layouts = run.settings, {phase: layouts_of(run, phase) for phase in ("train", "test")}
    trained = Labels(
        settings["agent"], settings.get("ai"), settings["maze"], settings["ghosts"], settings["rules"], run.config.seed
    )
    tested = trained._replace(maze=settings.get("test_maze", trained.maze))
    labels = [tested if episode.phase == "test" else trained for episode in log]
    return {store.MAZES: layouts, store.EPISODES_FILE: as_table(EPISODES, log, labels)}


def _test_batches(config: Config, world: World, play_batch: PlayBatch, first: int) -> Iterator[list[Episode]]:
    """Batches grow while they are quick, so that a slow agent is still checkpointed often."""
    fixtures, size = episodes.draw_fixtures(world, config.seed, Purpose.TEST, config.episodes), 1
    while first < config.episodes:
        batch, started = fixtures[first : first + size], time.monotonic()
        yield episode_rows(world, "test", None, batch, play_batch(batch), first=first)
        first += size
        size = min(2 * size, LARGEST_BATCH) if time.monotonic() - started < BATCH_SECONDS else size


def headline(run: Run) -> str:
    log = store.read_log(run.folder / store.EPISODES_FILE, ["phase", "score", "ceiling"]).to_pydict()
    tests = [(score, ceiling) for phase, score, ceiling in zip(*log.values()) if phase == "test"]
    score, ceiling = (sum(column) / len(tests) for column in zip(*tests))
    return f"test score {score:.0f} (ceiling {ceiling:.0f})"
