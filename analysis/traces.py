"""What happened in logged episodes, found by playing them again."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from analysis.observations import draws_mazes
from analysis.setups import Setup
from analysis.statistics import Sample
from pipeline.results.recordings import Recording
from sim.actions import MOVE_LETTERS
from sim.mazes.distances import nearest_ways, position_distances
from sim.mazes.layout import Layout, Point
from sim.pacman.driver import Driver
from sim.pacman.state import Mode
from sim.pacman.world import World

MAX_EPISODES = 200
MAX_RUNS = 20
ATTACK_RANGE = 20  # ticks from Pac-Man within which a ghost is in on the catch


class Footprints(NamedTuple):
    """Where Pac-Man went, died and left food, on the first maze of some test episodes."""

    layout: Layout
    world: World
    episodes: int
    visits: Counter[Point]  # ticks
    deaths: Counter[Point]
    left: np.ndarray  # [food]: episodes


def footprints(setup: Setup) -> Footprints:
    """Replay some of a set-up's test episodes, and count what happened where."""
    first = Recording(setup.runs[0].folder)
    layouts = first.layouts("test")
    driver = Driver(first.world("test"))
    status = driver.game.status
    runs = setup.runs[:1] if draws_mazes(setup.runs[0]) else setup.runs[:MAX_RUNS]
    per_run = MAX_EPISODES // len(runs)
    rows = [row for run in runs for row in Recording(run.folder).rows(phase="test", board=0)[:per_run]]
    visits: Counter[Point] = Counter()
    deaths: Counter[Point] = Counter()
    left = np.zeros(len(driver.game.food))
    for row in rows:
        path = [driver.reset(row["episode_seed"])[:2]]
        died = 0
        for action in row["actions"]:
            path.append(driver.step(MOVE_LETTERS.index(action))[:2])
            if status["level"]:
                path.pop()
                break
            if row["deaths"] and status["deaths"] > died:
                deaths[path[-2]] += 1
                died += 1
        visits.update(path)
        if status["level"] == 0:
            left += driver.game.food
    return Footprints(layouts[0], driver.world, len(rows), visits, deaths, left)


def attack_sides(setup: Setup) -> Sample:
    """For each first catch: from how many sides hunting ghosts were closing in, on the tick before it."""
    sides: list[float] = []
    for run in setup.runs:
        recording = Recording(run.folder)
        driver = Driver(recording.world("test"))
        spots = driver.world.maze.spots
        game = driver.game
        distances = position_distances(driver.world.maze)
        for row in recording.rows(phase="test"):
            if not row["deaths"]:
                sides.append(np.nan)
                continue
            driver.reset(row["episode_seed"], row["board"])
            for action in row["actions"][: row["first_death_tick"] - 1]:
                driver.step(MOVE_LETTERS.index(action))
            here = spots[game.pacman.position]
            hunters = spots["local"][game.ghosts["position"][game.ghosts["mode"] == Mode.HUNTING]]
            near = [local for local in hunters if distances[game.pacman.position, local] <= ATTACK_RANGE]
            ways = [nearest_ways(distances, here, int(here.exits), local, 1) for local in near]
            directions = {mask & -mask for mask in ways}  # the lowest bit, so that a ghost counts for one way only
            sides.append(max(len(directions), 1))
    return setup.observations.sample(np.array(sides))
