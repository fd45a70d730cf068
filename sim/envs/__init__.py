"""paclab's games as standard reinforcement-learning environments."""

import gymnasium

from sim.envs.capture import CaptureEnv
from sim.envs.capture_vector import CaptureVectorEnv
from sim.envs.pacman import PacManEnv
from sim.envs.pacman_vector import PacManVectorEnv

__all__ = ["CaptureEnv", "CaptureVectorEnv", "PacManEnv", "PacManVectorEnv"]

gymnasium.register("paclab/PacMan-v0", "sim.envs:PacManEnv", vector_entry_point="sim.envs:PacManVectorEnv")
# The built-in teams lie a floor above, so Gymnasium imports their module only when it is asked for this one.
gymnasium.register("paclab/Capture-v0", vector_entry_point="pipeline.environments:capture_vector")
