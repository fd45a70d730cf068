"""paclab's side of the benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from benchmarks.peers import per_cpu_second
from pipeline.config.compose import compose_sweep
from pipeline.games import identify
from pipeline.games.execution import play_run
from pipeline.games.pacman import layouts_of
from pipeline.parts import part_of
from pipeline.results.identity import Run
from pipeline.sweep.plan import dry_run
from sim.chance import Purpose
from sim.pacman.episodes import draw_episode_seeds, play
from sim.pacman.world import World, build_world

PEERS = Path(__file__).parents[1] / ".venv-peers/bin/python"
LARGE = "maze=random maze.width=91 maze.height=102"  # ten times the usual area
# AIPac's own maze where it is at hand, since the original program was timed on it.
MAZE = [f"maze.path={reference}/aipac"] if (reference := os.environ.get("PACLAB_REFERENCE")) else []


class Usage(NamedTuple):
    """The wall-clock time and peak memory of a command."""

    seconds: float
    megabytes: float  # of the largest process


def peer(name: str, *arguments: object) -> float:
    """The rate that a function of peers.py measures, in the peers' environment."""
    command = [PEERS, Path(__file__).with_name("peers.py"), name, *map(str, arguments)]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def settings(overrides: str) -> list[str]:
    """The overrides as a list, with AIPac's own maze where that is at hand and applies."""
    if "maze=" in overrides or "game=capture" in overrides:
        return overrides.split()
    return [*MAZE, *overrides.split()]


def world_of(overrides: str) -> World:
    """The world of the test episodes that these overrides ask for."""
    [config] = compose_sweep(settings(overrides))
    return build_world(layouts_of(identify(config), "test"), config.rules, config.ghosts)


def _world_and_agent(overrides: str) -> tuple[World, Any]:
    [config] = compose_sweep(settings(overrides))
    world = world_of(overrides)
    return world, part_of(config, "agent").build(config.agent, world)


def episode_ticks(overrides: str, episodes: int) -> float:
    """Ticks per CPU second of the bare episode loop."""
    world, agent = _world_and_agent(overrides)
    episode_seeds = draw_episode_seeds(world, 0, Purpose.TEST, episodes)
    return per_cpu_second(lambda: int(play(agent, world, episode_seeds).status["tick"].sum()))


def whole_run(overrides: str) -> tuple[float, float]:
    """CPU seconds for a whole run that does not evolve, its files included, and the ticks or moves that it logs."""
    with _played(overrides) as (run, spent):
        name, column = ("matches", "moves") if run.config.game == "capture" else ("episodes", "ticks")
        return spent, pq.read_table(run.folder / f"{name}.parquet")[column].to_numpy().sum()


def search_ticks(overrides: str) -> float:
    """Ticks that a search simulates per CPU second."""
    world, search = _world_and_agent(overrides)
    episode_seeds = draw_episode_seeds(world, 0, Purpose.TEST, 1)

    def work() -> int:
        search.tally.ticks = 0
        play(search, world, episode_seeds)
        return int(search.tally.ticks)

    return per_cpu_second(work)


@contextmanager
def _played(overrides: str) -> Iterator[tuple[Run, float]]:
    """Play a run in a temporary folder, and give it with its CPU seconds."""
    with tempfile.TemporaryDirectory() as out:
        run = identify(compose_sweep([*settings(overrides), f"out={out}"])[0])
        dry_run([run])
        started = time.process_time()
        play_run(run, "", 1)
        yield run, time.process_time() - started


def evolution(overrides: str) -> tuple[float, float]:
    """Ticks and generations per CPU second of a whole run on one core, its files included."""
    with _played(overrides) as (run, spent):
        ticks = pq.read_table(run.folder / "generations.parquet")["ticks"].to_numpy()
    return ticks.sum() / spent, len(ticks) / spent


def command(overrides: str) -> Usage:
    """Measure `python -m pipeline` from start to exit, with its kernels compiled beforehand."""
    dry_run([identify(config) for config in compose_sweep(settings(overrides.replace(" -m", "")))])
    # A child's peak memory starts from its parent's, so a small process stands in between.
    launcher = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    launcher += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    with tempfile.TemporaryDirectory() as out:
        arguments = [sys.executable, "-m", "pipeline", *settings(overrides), f"out={out}"]
        started = time.perf_counter()
        peak = subprocess.run(
            [sys.executable, "-S", "-c", launcher, *arguments], capture_output=True, check=True
        ).stdout
        return Usage(time.perf_counter() - started, int(peak) / 1024)
