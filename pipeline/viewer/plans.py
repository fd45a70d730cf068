"""Marks that show the ghosts' paths, A* at work, and a capture map's dead ends."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pipeline.viewer.insight import Insight
from pipeline.viewer.reels import CaptureReel, PacManReel, Reel
from sim.directions import MEMBERS, onward
from sim.drawing.scene import Mark, cell_centres, centres
from sim.drawing.sprites import COSTUMES, GREEN, ORANGE, SKY, VERMILION, WHITE
from sim.jit import Array, kernel
from sim.mazes.distances import nearest_ways
from sim.mazes.pathfinding import claim_path, drop_claims, find_path
from sim.pacman.ghosts import planner
from sim.pacman.rules import ghost_ways
from sim.pacman.state import Game, Mode
from sim.pacman.world import World

STEPS_PER_SECOND = 5
CLAIMED, OPEN, CLOSED, PATH = range(1, 5)

View = Callable[[int, float], Insight]  # is given the frame, and the seconds that it has been shown for


def views_of(reel: Reel) -> list[View]:
    if isinstance(reel, CaptureReel):
        return [lambda frame, seconds: _dead_ends(reel)]
    assert isinstance(reel, PacManReel)
    plans = GhostPlans(reel)
    return [plans.paths, plans.search] if reel.world.rules.ghosts else []


def _dead_ends(reel: CaptureReel) -> Insight:
    field, deep = reel.field, np.flatnonzero(reel.field.cells["depth"])
    mouths = cell_centres(field, np.unique(field.cells["mouth"][deep]))
    marks = [
        Mark("squares", cell_centres(field, deep), ORANGE, 2),
        *(Mark("box", [at - 0.8, at + 0.8], WHITE) for at in mouths),
    ]
    return marks, "shaded: dead ends; framed: the choke points that lead to them"


class GhostPlans:
    def __init__(self, reel: PacManReel) -> None:
        self.reel, self.world, self.game = reel, reel.world, reel.driver.game
        self.plan_together = isinstance(reel.world.brain, planner.Planner)

    @cached_property
    def brain(self) -> planner.Planner:
        return planner.build(self.world.maze)

    def paths(self, frame: int, seconds: float) -> Insight:
        marks = []
        for index in self._hunters(frame):
            kinds, _ = self._searched(index, len(self.world.maze.spots))
            if not self.plan_together:
                _follow_table(self.brain, self.world, self.game, index, kinds)
            path = centres(self.world, np.flatnonzero(kinds == PATH)) + 0.3 * index - 0.45
            marks.append(Mark("squares", path, COSTUMES[f"ghost{index}"].colour, 0.32))
        follows = self.plan_together or isinstance(self.world.brain, type(self.brain.model))
        return marks, "each hunting ghost's path" if follows else "shortest paths, which these ghosts do not know"

    def search(self, frame: int, seconds: float) -> Insight:
        if not (hunters := self._hunters(frame)):
            return [], "A*: no ghost is hunting"
        distances, spots = self.brain.model.distances[self.game.pacman.position], self.world.maze.spots
        index = max(hunters, key=lambda index: distances[spots[self.game.ghosts[index].position].local])
        kinds, steps = self._searched(index, len(spots))
        step = steps
        if seconds > 0.5:  # the game is paused
            step = min(1 + int((seconds - 0.5) * STEPS_PER_SECOND), steps)
            kinds, _ = self._searched(index, step)
        looks = {CLAIMED: (WHITE, 0.2), CLOSED: (VERMILION, 0.55), OPEN: (GREEN, 0.35), PATH: (SKY, 0.9)}
        marks = [
            Mark("squares", centres(self.world, np.flatnonzero(kinds == kind)), *look) for kind, look in looks.items()
        ]
        return marks, f"A* for ghost {index + 1}, step {step}/{steps} (pause): closed thick, open thin, path wide"

    def _hunters(self, frame: int) -> list[int]:
        self.reel.seek(frame)
        return np.flatnonzero(self.game.ghosts["mode"] == Mode.HUNTING).tolist()

    def _searched(self, index: int, most: int) -> tuple[Array, int]:
        kinds = np.zeros(len(self.world.maze.spots), np.uint8)
        return kinds, _search(self.brain, self.world, self.game, index, self.plan_together, most, kinds)


@kernel
def _search(
    brain: planner.Planner, world: World, game: Game, index: int, together: bool, most: int, kinds: Array
) -> int:
    """Run a ghost's A* for up to `most` steps, and sort the positions into `kinds`. Returns the steps taken."""
    finder, start, goal = brain.finder, game.ghosts[index].position, game.pacman.position
    drop_claims(finder)
    if together:
        planner.claim_paths_before(brain, world, game, index)
    for position in range(len(kinds)):
        kinds[position] = CLAIMED * (finder.nodes[position].claim == finder.tally.claims)
    found = find_path(finder, world.maze, start, ghost_ways(world, game.ghosts[index]), goal, most)
    reached, closed = finder.frontier[: finder.tally.open], finder.expanded[: finder.tally.closed]
    for kind, ends in ((OPEN, reached), (CLOSED, closed), (PATH, closed[len(closed) - found :])):
        drop_claims(finder)
        for end in ends:
            if end != start:
                claim_path(finder, world.maze, start, end)
        for position in range(len(kinds)):
            if finder.nodes[position].claim == finder.tally.claims:
                kinds[position] = kind
    return finder.tally.closed


@kernel
def _follow_table(brain: planner.Planner, world: World, game: Game, index: int, kinds: Array) -> None:
    """The path of `ghosts=astar`, which breaks ties in its own way."""
    spots, here, ways = world.maze.spots, game.ghosts[index].position, ghost_ways(world, game.ghosts[index])
    kinds[:] = 0
    while here != game.pacman.position and kinds[here] != PATH:
        kinds[here] = PATH
        direction = MEMBERS[
            nearest_ways(brain.model.distances, spots[here], ways, spots[game.pacman.position].local, 1), 0
        ]
        here = spots[here].next[direction]
        ways = onward(spots[here].exits, direction)
