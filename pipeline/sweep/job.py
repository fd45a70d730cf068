"""One run, from its settings to its folder."""

import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from pipeline.agents import agent_module
from pipeline.evolution.trainer import Trainer
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.tables import EPISODES, GENERATIONS, Episode, Generation, Labels, as_table, episode_rows
from sim.chance import Purpose
from sim.pacman.episodes import draw_fixtures, play
from sim.pacman.world import build_world

TEST_BATCHES = 50  # test episodes are played in this many parts, for progress and for Ctrl-C
LARGEST_BATCH = 200

Progress = Callable[[float], None]  # is told the share of the run that is done


class Harvest(NamedTuple):
    episodes: list[Episode]
    generations: list[Generation]
    champion: Any


def perform(run: Run, command: str, threads: int, progress: Progress) -> None:
    """Play the run and write its folder, unless another sweep has done so by now."""
    folder = run.folder
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if store.is_finished(folder):
            return
        record = store.RunRecord(
            store.FORMAT,
            "running",
            run.setup,
            run.config.seed,
            run.settings,
            run.sources,
            command,
            store.package_versions(),
        )
        store.write_json(folder / store.RECORD, record)
        (folder / store.TRACEBACK).unlink(missing_ok=True)
        try:
            _write(run, harvest(run, threads, progress))
        except Exception:
            store.write_whole(folder / store.TRACEBACK, traceback.format_exc().encode())
            store.write_json(folder / store.RECORD, replace(record, status="failed"))
            raise
        store.write_json(folder / store.RECORD, replace(record, status="finished"))


def harvest(run: Run, threads: int, progress: Progress) -> Harvest:
    if not run.learns:
        return Harvest(_test(run, run.config.agent, progress), [], None)
    trainer = Trainer(run.config, run.mazes("train"), threads)
    while not trainer.done:
        trainer.step()
        progress(len(trainer.generations) / (run.config.evolution.generations + 1))
    tests = _test(run, trainer.champion, lambda share: None)
    return Harvest(trainer.training + trainer.validation + tests, trainer.generations, trainer.champion)


def _test(run: Run, options: Any, progress: Progress) -> list[Episode]:
    config = run.config
    world = build_world(run.mazes("test"), config.rules, config.ghosts)
    agent = agent_module(config.agent.name).build(options, world)
    fixtures = draw_fixtures(world, config.seed, Purpose.TEST, config.episodes)
    size = min(-(-config.episodes // TEST_BATCHES), LARGEST_BATCH)
    episodes: list[Episode] = []
    for first in range(0, config.episodes, size):
        batch = fixtures[first : first + size]
        episodes += episode_rows(world, "test", None, batch, play(agent, world, batch), first=first)
        progress(len(episodes) / config.episodes)
    return episodes


def _write(run: Run, results: Harvest) -> None:
    folder, settings = run.folder, run.settings
    store.write_whole(folder / store.CONFIG, msgspec.yaml.encode(run.config))
    store.write_json(folder / store.MAZES, {phase: run.mazes(phase) for phase in ("train", "test")})
    if run.learns:
        store.write_json(folder / store.CHAMPION, results.champion, indent=0)
        store.write_table(folder / store.GENERATIONS_FILE, as_table(GENERATIONS, results.generations))
    trained = Labels(
        settings["agent"],
        settings.get("ai"),
        settings["maze"],
        settings["ghosts"],
        settings["rules"],
        run.config.seed,
    )
    tested = trained._replace(maze=settings.get("test_maze", trained.maze))
    labels = [tested if episode.phase == "test" else trained for episode in results.episodes]
    store.write_table(folder / store.EPISODES_FILE, as_table(EPISODES, results.episodes, labels))
