"""paclab's games as standard reinforcement-learning environments."""

import gymnasium

from sim.envs.capture import CaptureEnv
from sim.envs.pacman import PacManEnv

__all__ = ["CaptureEnv", "PacManEnv"]

gymnasium.register("paclab/PacMan-v0", "sim.envs:PacManEnv")
