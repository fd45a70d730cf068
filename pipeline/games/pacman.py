"""A Pac-Man run: train if the agent learns, then play the test episodes."""

import dataclasses
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from pipeline.config.schema import Config, MazeChoice
from pipeline.games.players import Layouts, ready_player, users_learner
from pipeline.games.settings import check_reads, idle_settings, ignored_settings
from pipeline.learning.trainer import Trainer
from pipeline.parts import part_of
from pipeline.results import store
from pipeline.results.checkpoint import Checkpoint
from pipeline.results.identity import Run, check_maze_choice, effective_settings, maze_paths, part_source
from pipeline.results.tables import EPISODES, Episode, Labels, as_table, episode_rows
from pipeline.results.worker import Files, Worker
from pipeline.users import fitness
from pipeline.users.classes import with_programs
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.mazes import generator
from sim.mazes.files import load_mazes, read_maze
from sim.mazes.layout import Layout
from sim.pacman import episodes
from sim.pacman.world import VERSION, World, build_world
from sim.references import SEED, is_reference

BATCH_SECONDS = 0.1  # a batch of test episodes that is quicker than this is doubled
MAX_BATCH = 256
MAX_TEST_TICKS = 1_000_000_000  # each is a byte of the log
MAX_TILES = 500_000  # of all random mazes of a run

PlayBatch = Callable[[np.ndarray], episodes.Outcomes]  # is given the episode seeds

_bundled = cache(load_mazes)


def identify(config: Config) -> Run:
    """The run that a config asks for, with its mazes and any stored champion read, and the versions of its parts."""
    check_reads(config)
    config = with_programs(config, ignored_settings(config))
    settings = effective_settings(config, ignored_settings(config))
    choices = {"maze": config.maze, "test_maze": config.test_maze}
    mazes = {group: _fixed_layouts(group, choice) for group, choice in choices.items() if choice}
    agent = part_of(config, "agent")
    champion = agent.load(config.agent) if agent.load else None
    sources: dict[str, Any] = {"rules": VERSION, "agent": part_source(agent, config.agent)}
    for group in ("ai", "ghosts"):
        source = part_source(part_of(config, group), getattr(config, group)) if group in settings else [1]
        if source != [1]:  # the first release gave these no versions
            sources[group] = source
    sources |= {group: [layout.digest for layout in layouts] or generator.VERSION for group, layouts in mazes.items()}
    if settings.get("evolution.fitness"):
        sources["fitness"] = [fitness.VERSION]
    logs = (store.EPISODES_FILE, store.GENERATIONS_FILE) if agent.learns else (store.EPISODES_FILE,)
    draws_mazes = not mazes[_maze_group(config, "test")]
    has_files_by_seed = any(SEED in str(value) for key, value in settings.items() if key.startswith("agent."))
    unit: store.Unit = "run" if agent.learns or draws_mazes or has_files_by_seed else "episode"
    return Run(config, settings, sources, mazes, logs, unit, idle_settings(config), champion)


def _fixed_layouts(group: str, choice: MazeChoice) -> tuple[Layout, ...]:
    """The mazes that a choice names; none if they are random."""
    check_maze_choice(group, choice)
    if paths := maze_paths(choice):
        return tuple(map(read_maze, paths))
    return () if choice.name == "random" else _bundled(choice.name)


def _maze_group(config: Config, phase: str) -> str:
    return "test_maze" if phase == "test" and config.test_maze else "maze"


def layouts_of(run: Run, phase: str) -> tuple[Layout, ...]:
    """The mazes of a phase: the run's fixed ones, or else those drawn from its seed."""
    group = _maze_group(run.config, phase)
    choice = getattr(run.config, group)
    seeds = draw_seeds(run.config.seed, Purpose.MAZE, choice.count, batch=int(group == "test_maze")).tolist()
    width = choice.width or generator.WIDTH
    height = choice.height or generator.HEIGHT
    if choice.count > 1 and choice.count * width * height > MAX_TILES:
        raise InputError(f"{group}.count mazes of that size have more than the limit of {MAX_TILES:,} tiles.")
    return run.mazes[group] or tuple(generator.random_maze(seed, width, height) for seed in seeds)


def _all_layouts(run: Run) -> Layouts:
    return {phase: layouts_of(run, phase) for phase in ("train", "test")}


def dry_run(run: Run) -> None:
    """Check the run's size and its mazes, and play a moment of it."""
    config = run.config
    agent = part_of(config, "agent")
    if agent.method:
        Trainer(config, layouts_of(run, "train"))  # it refuses a run that is too large
    if agent.learns:
        _check_all_are_played(run, "train")
    _check_all_are_played(run, "test")
    evolution = replace(config.evolution, generations=2, population=4, replicates=1, validation_episodes=1)
    world = build_world(layouts_of(run, "test"), config.rules, config.ghosts)
    if config.episodes * world.rules.max_ticks * world.rules.levels > MAX_TEST_TICKS:
        raise InputError(f"episodes times the ticks of each is more than the limit of {MAX_TEST_TICKS:,}.")
    brief = replace(config, episodes=1, evolution=evolution, rules=replace(config.rules, max_ticks=2))
    if agent.trains_itself:  # nothing says how to make its training brief
        with users_learner(run, _all_layouts(run)) as process:
            process.end_round()
    else:
        play(dataclasses.replace(run, config=brief), Worker(Checkpoint()))


def _check_all_are_played(run: Run, phase: str) -> None:
    config = run.config
    group = _maze_group(config, phase)
    choice = getattr(config, group)
    levels = config.rules.levels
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
    """Train the agent if it learns, play the test episodes, and return the run's files."""
    config = run.config
    checkpoint = worker.checkpoint
    layouts = _all_layouts(run)
    world = build_world(layouts["test"], config.rules, config.ghosts)
    tests = checkpoint.log("tests", Episode)
    with ready_player(run, layouts, world, worker) as player:
        if not player.resumes:
            tests = []
        for batch in _test_batches(config, world, player.play, len(tests)):
            tests += batch
            checkpoint.save(lambda: player.state)
            if not player.log:
                worker.progress(len(tests) / config.episodes)
    return player.files | episode_files(run, [*player.log, *tests])


def episode_files(run: Run, log: list[Episode]) -> Files:
    """The run's log of episodes and all else that a replay needs, by file name."""
    settings = run.settings
    trained = Labels(
        settings["agent"], settings.get("ai"), settings["maze"], settings["ghosts"], settings["rules"], run.config.seed
    )
    tested = trained._replace(maze=settings.get("test_maze", trained.maze))
    labels = [tested if episode.phase == "test" else trained for episode in log]
    files: Files = {store.MAZES: _all_layouts(run), store.EPISODES_FILE: as_table(EPISODES, log, labels)}
    return files | ({store.GHOSTS_FILE: run.config.ghosts.program} if is_reference(settings["ghosts"]) else {})


def _test_batches(config: Config, world: World, play_batch: PlayBatch, first: int) -> Iterator[list[Episode]]:
    """Play the test episodes from number `first` on, and yield their rows in batches.

    Batches grow while they are quick, so that a slow agent is still checkpointed often.
    """
    episode_seeds = episodes.draw_episode_seeds(world, config.seed, Purpose.TEST, config.episodes)
    size = 1
    while first < config.episodes:
        batch = episode_seeds[first : first + size]
        started = time.monotonic()
        yield episode_rows(world, "test", None, batch, play_batch(batch), first=first)
        first += size
        if time.monotonic() - started < BATCH_SECONDS:
            size = min(2 * size, MAX_BATCH)


def headline(run: Run) -> str:
    """A finished run's mean test score and ceiling, in a few words."""
    log = store.read_log(run.folder / store.EPISODES_FILE, ["phase", "score", "ceiling"]).to_pydict()
    tests = [(score, ceiling) for phase, score, ceiling in zip(*log.values()) if phase == "test"]
    score, ceiling = (sum(column) / len(tests) for column in zip(*tests))
    return f"test score {score:.0f} (ceiling {ceiling:.0f})"
