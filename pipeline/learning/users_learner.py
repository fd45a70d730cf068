"""A user's agent with `train`. One instance, in a process of its own, trains and then plays all the run's episodes."""

import time
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from pipeline.config.schema import Config
from pipeline.learning.champion import Champion
from pipeline.learning.observing import Policy
from pipeline.learning.task import Point, Task
from pipeline.users.agent import Episodes
from pipeline.users.host import MILLIONTHS, Code
from pipeline.users.loading import seed_global_streams
from sim.chance import Purpose, draw_seeds
from sim.errors import InputError
from sim.jit import cache
from sim.pacman.setup import Setup


class LearnerService:
    """Trains a user's agent and plays it."""

    def __init__(self, config: Config, training: Setup, testing: Setup) -> None:
        self.config = config
        self.training = training
        self.validation_episodes = Episodes(training, observes=True)
        self.test_episodes = Episodes(testing, observes=True)

    def create(self, code: Code) -> None:
        """Make the run's one instance."""
        seed_global_streams(int(draw_seeds(self.config.seed, Purpose.LEARNER, 1)[0]))
        self.agent = code.create()

    def train(self, code: Code, folder: str, threads: int) -> tuple[list[Point], Point, Champion | None]:
        """Train it. Returns its learning curve, the ticks and time of all its training, and any network it returned."""

        def report(share: float | None) -> None:
            if code.overlay.unplanned:  # the run will be planned again, so the rest of this training would be wasted
                raise SystemExit
            if share is not None:
                code.pulse[MILLIONTHS] = int(share * 1e6)

        code.overlay.free += [Path(folder), cache.FOLDER.parent]
        threadpool_limits(1)  # with more, a sum of products could depend on the machine's cores
        task = Task(self.config, self.training, Path(folder), threads, report)
        policy = self.agent.train(task)
        if not isinstance(policy, Policy) and not hasattr(self.agent, "choose"):
            raise InputError("it needs a method `choose`, unless `train` returns task.policy(weights).")
        spent = (task.ticks, 0.0, time.process_time() - task._started)
        return task._points, spent, policy.champion if isinstance(policy, Policy) else None

    def play_validation(self, code: Code, seed: int, board: int) -> Any:
        """Play an episode on a training maze."""
        return self.validation_episodes.play(code, self.agent, self.validation_episodes.begin(seed, board))

    def play_test(self, code: Code, seed: int, board: int) -> Any:
        """Play an episode on a test maze."""
        return self.test_episodes.play(code, self.agent, self.test_episodes.begin(seed, board))
