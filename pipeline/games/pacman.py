"""A Pac-Man run: evolve if the agent learns, then play the test episodes."""

import dataclasses
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from pipeline.agents import agent_module
from pipeline.config.schema import GAME_GROUPS, Config, MazeChoice
from pipeline.evolution.champion import read_champion
from pipeline.evolution.heritage import inherit
from pipeline.evolution.snapshot import Snapshot
from pipeline.evolution.trainer import Trainer
from pipeline.games import Files, Worker
from pipeline.results import store
from pipeline.results.identity import Run, effective_settings, maze_paths, player_source
from pipeline.results.journal import Journal, pack
from pipeline.results.tables import EPISODES, GENERATIONS, Episode, Generation, Labels, as_table, episode_rows
from pipeline.user_code import code_digest
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.mazes import generator
from sim.mazes.files import load_mazes, read_maze
from sim.mazes.layout import Layout
from sim.pacman import episodes
from sim.pacman.inputs import options_of
from sim.pacman.world import VERSION, build_world

BATCH_SECONDS, LARGEST_BATCH = 0.1, 256
MOST_TEST_TICKS = 1_000_000_000  # each is a byte of the log
MOST_TILES = 500_000  # of all random mazes of a run

NEAT_GROUPS = ("ai", "inputs", "control", "evolution")
NEEDS_GHOSTS = (
    *("rules.lives", "rules.extra_life_score", "rules.contact", "rules.release", "rules.release_ticks"),
    *("rules.blue_ticks", "rules.blue_decay", "rules.blue_speed", "ghosts.speed"),
    *("rules.ghosts_may_reverse", "rules.pellet_reverses", "rules.reverse_chance"),
    *("inputs.single_ghost_input", "inputs.ghost_xy", "inputs.ghost_state"),
    *("evolution.replicates", "evolution.scoring_method", "evolution.validation_episodes"),
)
NEEDS_NO_GHOSTS = ("evolution.stop_at_ceiling", "evolution.restart_after", "evolution.clone_penalty")

_bundled = cache(load_mazes)


def learns(config: Config) -> bool:
    return config.agent.plugin == "neat"


def identify(config: Config) -> Run:
    ignored = {*GAME_GROUPS["capture"], *(NEEDS_NO_GHOSTS if config.ghosts.count else NEEDS_GHOSTS)}
    ignored |= {f"inputs.{name}" for name in set(config.inputs.__struct_fields__) - set(options_of(config.ai.name))}
    ignored |= {"ai.generations", "ai.generations_with_ghosts"}  # evolution.generations has the one that counts
    if config.evolution.fitness or config.evolution.penalize_links:
        ignored.add("evolution.clone_penalty")
    settings = effective_settings(config, ignored if learns(config) else {*ignored, *NEAT_GROUPS})
    choices = {"maze": config.maze, "test_maze": config.test_maze}
    mazes = {group: _fixed_layouts(choice) for group, choice in choices.items() if choice}
    sources = {"rules": VERSION, "agent": player_source(agent_module(config.agent.plugin), config.agent)}
    sources |= {group: [layout.digest for layout in layouts] or generator.VERSION for group, layouts in mazes.items()}
    if fitness := settings.get("evolution.fitness"):
        sources["fitness"] = code_digest(fitness)
    return Run(config, settings, sources, mazes)


def _fixed_layouts(choice: MazeChoice) -> tuple[Layout, ...]:
    return tuple(map(read_maze, maze_paths(choice))) or (() if choice.name == "random" else _bundled(choice.name))


def layouts_of(run: Run, phase: str) -> tuple[Layout, ...]:
    group = "test_maze" if phase == "test" and run.config.test_maze else "maze"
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
    evolution = replace(config.evolution, generations=2, population=4, replicates=1, validation_episodes=1)
    world = build_world(layouts_of(run, "test"), config.rules, config.ghosts)
    if config.episodes * world.rules.max_ticks * world.rules.levels > MOST_TEST_TICKS:
        raise InputError(f"episodes times the ticks of each is more than the limit of {MOST_TEST_TICKS:,}.")
    brief = replace(config, episodes=1, evolution=evolution, rules=replace(config.rules, max_ticks=2))
    play(dataclasses.replace(run, config=brief), Worker(Journal()))


def play(run: Run, worker: Worker) -> Files:
    config, journal, files = run.config, worker.journal, Files()
    options, log, snapshot = config.agent, list[Episode](), None
    tests = journal.log("tests", Episode)
    if learns(config):
        trainer = _evolve(run, worker)
        options, log, snapshot = trainer.champion, trainer.training + trainer.validation, trainer.snapshot()
        files = {store.CHAMPION: options, store.SNAPSHOT: pack(snapshot)}
        files[store.GENERATIONS_FILE] = as_table(GENERATIONS, trainer.generations)
    elif config.agent.plugin == "saved":
        files = {store.CHAMPION: read_champion(options.file)}
    for batch in test_batches(config, layouts_of(run, "test"), options, len(tests)):
        tests += batch
        journal.save(lambda: snapshot)
        if not learns(config):
            worker.progress(len(tests) / config.episodes)
    return files | episode_files(run, log + tests)


def _evolve(run: Run, worker: Worker) -> Trainer:
    trainer, journal = Trainer(run.config, layouts_of(run, "train"), worker.threads), worker.journal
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


def test_batches(config: Config, layouts: tuple[Layout, ...], options: Any, first: int = 0) -> Iterator[list[Episode]]:
    """Batches grow while they are quick, so that a slow agent is still checkpointed often."""
    world, module = build_world(layouts, config.rules, config.ghosts), agent_module(config.agent.plugin)
    agent, play_batch = module.build(options, world), getattr(module, "play", episodes.play)
    fixtures, size = episodes.draw_fixtures(world, config.seed, Purpose.TEST, config.episodes), 1
    while first < config.episodes:
        batch, started = fixtures[first : first + size], time.monotonic()
        yield episode_rows(world, "test", None, batch, play_batch(agent, world, batch), first=first)
        first += size
        size = min(2 * size, LARGEST_BATCH) if time.monotonic() - started < BATCH_SECONDS else size


def headline(run: Run) -> str:
    log = store.read_log(run.folder / store.EPISODES_FILE, ["phase", "score", "ceiling"]).to_pydict()
    tests = [(score, ceiling) for phase, score, ceiling in zip(*log.values()) if phase == "test"]
    score, ceiling = (sum(column) / len(tests) for column in zip(*tests))
    return f"test score {score:.0f} (ceiling {ceiling:.0f})"
