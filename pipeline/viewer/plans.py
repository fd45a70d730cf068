"""Marks that show the ghosts' paths, A* at work, and a capture map's dead ends."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pipeline.viewer.trajectories import CaptureTrajectory, PacManTrajectory, Trajectory
from sim.directions import MEMBERS, onward
from sim.drawing.colours import GHOST_COLOURS, GREEN, ORANGE, SKY, VERMILION, WHITE
from sim.drawing.marks import Explanation, Mark, centres
from sim.drawing.scene import cell_centres
from sim.jit import Array, kernel
from sim.mazes.distances import nearest_ways, position_distances
from sim.mazes.pathfinding import Pathfinder, claim_path, drop_claims, find_path, new_pathfinder
from sim.pacman.rules import ghost_ways
from sim.pacman.state import Game, Mode
from sim.pacman.world import Brain, World
from sim.parts import overrides

STEPS_PER_SECOND = 5
PAUSE_SECONDS = 0.5  # a frame that is shown for longer is taken to be paused
UNMARKED, CLAIMED, OPEN, CLOSED, PATH = range(5)  # what a search has made of a position

View = Callable[[int, float], Explanation]  # is given the frame, and the seconds that it has been shown for


def views_of(trajectory: Trajectory) -> list[View]:
    """The views of a game that need no agent."""
    if isinstance(trajectory, CaptureTrajectory):
        return [lambda frame, seconds: _dead_ends(trajectory)]
    assert isinstance(trajectory, PacManTrajectory)
    plans = GhostPlans(trajectory)
    return [plans.paths, plans.search] if trajectory.world.rules.ghosts else []


def _dead_ends(trajectory: CaptureTrajectory) -> Explanation:
    field = trajectory.field
    deep = np.flatnonzero(field.cells["depth"])
    mouths = cell_centres(field, np.unique(field.cells["mouth"][deep]))
    marks = [
        Mark("squares", cell_centres(field, deep), ORANGE, 2),
        *(Mark("box", [at - 0.8, at + 0.8], WHITE) for at in mouths),
    ]
    return Explanation(marks, "shaded: dead ends; framed: the choke points that lead to them")


class GhostPlans:
    """The two views of how the ghosts find Pac-Man."""

    def __init__(self, trajectory: PacManTrajectory) -> None:
        self.trajectory = trajectory
        self.world = trajectory.world
        self.game = trajectory.driver.game
        self.plan_together = overrides(trajectory.world.brain, Brain.claim_paths)

    @cached_property
    def distances(self) -> Array:
        """The maze's table of distances, built when first needed."""
        return position_distances(self.world.maze)

    @cached_property
    def finder(self) -> Pathfinder:
        """The working memory of A*, built when first needed."""
        return new_pathfinder(self.world.maze)

    def paths(self, frame: int, seconds: float) -> Explanation:
        """The view of each hunting ghost's path."""
        marks = []
        for index in self._hunters(frame):
            kinds, _ = self._searched(index, len(self.world.maze.spots))
            if not self.plan_together:
                _follow_table(self.distances, self.world, self.game, index, kinds)
            # Each ghost's path is shifted a little, so that those along one corridor all show.
            path = centres(self.world, np.flatnonzero(kinds == PATH)) + 0.3 * index - 0.45
            marks.append(Mark("squares", path, GHOST_COLOURS[index], 0.32))
        return Explanation(marks, self.world.brain.describe_paths())

    def search(self, frame: int, seconds: float) -> Explanation:
        """The view of the farthest hunter's A*. While the game is paused, it unfolds step by step."""
        if not (hunters := self._hunters(frame)):
            return Explanation([], "A*: no ghost is hunting")
        distances = self.distances[self.game.pacman.position]
        spots = self.world.maze.spots
        index = max(hunters, key=lambda index: distances[spots[self.game.ghosts[index].position].local])
        kinds, steps = self._searched(index, len(spots))
        step = steps
        if seconds > PAUSE_SECONDS:
            step = min(1 + int((seconds - PAUSE_SECONDS) * STEPS_PER_SECOND), steps)
            kinds, _ = self._searched(index, step)
        looks = {CLAIMED: (WHITE, 0.2), CLOSED: (VERMILION, 0.55), OPEN: (GREEN, 0.35), PATH: (SKY, 0.9)}
        marks = [
            Mark("squares", centres(self.world, np.flatnonzero(kinds == kind)), *look) for kind, look in looks.items()
        ]
        return Explanation(
            marks, f"A* for ghost {index + 1}, step {step}/{steps} (pause): closed thick, open thin, path wide"
        )

    def _hunters(self, frame: int) -> list[int]:
        """Seek a frame, and return the ghosts that are hunting in it."""
        self.trajectory.seek(frame)
        return np.flatnonzero(self.game.ghosts["mode"] == Mode.HUNTING).tolist()

    def _searched(self, index: int, max_steps: int) -> tuple[Array, int]:
        """What a ghost's A* has made of each position within that many steps, and the steps that it took."""
        kinds = np.zeros(len(self.world.maze.spots), np.uint8)
        return kinds, _search(self.finder, self.world, self.game, index, max_steps, kinds)


@kernel
def _search(finder: Pathfinder, world: World, game: Game, index: int, max_steps: int, kinds: Array) -> int:
    """Run a ghost's A* for up to `max_steps` steps, and sort the positions into `kinds`. Returns the steps taken."""
    start = game.ghosts[index].position
    goal = game.pacman.position
    drop_claims(finder)
    world.brain.claim_paths(world, game, index, finder)
    for position in range(len(kinds)):
        kinds[position] = CLAIMED if finder.nodes[position].claim == finder.tally.claims else UNMARKED
    found = find_path(finder, world.maze, start, ghost_ways(world, game.ghosts[index]), goal, max_steps)
    reached = finder.frontier[: finder.tally.open]
    closed = finder.expanded[: finder.tally.closed]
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
def _follow_table(distances: Array, world: World, game: Game, index: int, kinds: Array) -> None:
    """Mark the path of a ghost that goes by the table of distances, which breaks ties otherwise than A* does."""
    spots = world.maze.spots
    here = game.ghosts[index].position
    ways = ghost_ways(world, game.ghosts[index])
    kinds[:] = UNMARKED
    while here != game.pacman.position and kinds[here] != PATH:
        kinds[here] = PATH
        direction = MEMBERS[nearest_ways(distances, spots[here], ways, spots[game.pacman.position].local, 1), 0]
        here = spots[here].next[direction]
        ways = onward(spots[here].exits, direction)
