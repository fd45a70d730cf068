"""The view that shows why an agent does what it does."""

from collections.abc import Callable
from typing import Any

from pipeline.viewer.trajectories import PacManTrajectory
from sim.drawing.marks import Explanation
from sim.jit import kernel
from sim.pacman.driver import Driver
from sim.pacman.episodes import consult
from sim.pacman.state import Game
from sim.pacman.world import World


class AgentInsight:
    """An agent's explanation of each frame.

    The agent plays the episode again beside the trajectory, since its mind at one tick follows from those before.
    """

    def __init__(self, trajectory: PacManTrajectory, make_agent: Callable[[], Any]) -> None:
        self.trajectory = trajectory
        self.make_agent = make_agent
        self.agent: Any = None
        self.seen: list[Explanation] = []

    def __call__(self, frame: int, seconds: float) -> Explanation:
        if self.agent is None:
            self.agent = self.make_agent()
            self.driver = Driver(self.trajectory.world)
            self.driver.reset(self.trajectory.seed, self.trajectory.board)
        world = self.driver.world
        game = self.driver.game
        while len(self.seen) <= min(frame, self.trajectory.last - 1):
            think(self.agent, world, game, self.trajectory.seed)
            self.seen.append(self.agent.explain(world, game))
            self.driver.step(self.trajectory.actions[len(self.seen) - 1])
        return self.seen[frame] if frame < len(self.seen) else Explanation([], "the episode is over")


@kernel
def think(agent: Any, world: World, game: Game, seed: int) -> int:
    """One move of an agent, asked for from Python."""
    if game.status.tick == 0:
        agent.load_genome(0)
    return consult(agent, world, game, seed)
