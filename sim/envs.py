"""paclab's games as standard reinforcement-learning environments."""

import operator
from pathlib import Path
from typing import Any

import gymnasium

from sim.errors import InputError, checked
from sim.jit import Array
from sim.mazes.files import load_mazes
from sim.pacman.driver import Driver
from sim.pacman.inputs import build_encoder
from sim.pacman.inputs.observer import new_observer
from sim.pacman.inputs.options import Inputs, frame_of
from sim.pacman.state import END_NAMES, End
from sim.pacman.world import build_world, named_ghosts, named_rules

LARGEST_INPUT = 2**16  # no encoding passes this, raw or scaled
_LIMITS = frozenset({End.STALL, End.SCORE_STALL, End.TIME})


class PacManEnv(gymnasium.Env[Array, int]):
    """Pac-Man for Gymnasium. Actions 0-3 are up, down, left, right; the reward is the tick's points.

    `ghosts` and `rules` are a name, or a dict of that group's settings. Any other keyword is one of the
    `inputs` settings, such as `window_radius=3` or `normalize=False`.
    """

    def __init__(
        self,
        maze: str | Path | None = None,
        ghosts: str | dict[str, Any] = "none",
        ai: str = "vector",
        rules: str | dict[str, Any] = "aipac",
        render_mode: None = None,
        **inputs: Any,
    ) -> None:
        if render_mode is not None:
            raise InputError(f"render_mode={render_mode!r} is not supported.")
        rule_book = named_rules(rules)
        layouts = load_mazes(maze or ("levels" if rule_book.name == "mspacman" else "default"))
        world = build_world(layouts, rule_book, named_ghosts(ghosts))
        encoder = build_encoder(ai, world, checked(Inputs, inputs, "inputs"), frame_of(world))
        self._driver = Driver(world, new_observer(world, encoder))
        self._inputs = self._driver.observer.inputs.reshape(-1)
        self._score, self._playing = 0, False
        self.action_space = gymnasium.spaces.Discrete(4)  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Box(-LARGEST_INPUT, LARGEST_INPUT, self._inputs.shape)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """With the `episode_seed` of a logged episode, its `actions` play that episode again."""
        super().reset(seed=seed)
        x, y, self._score, _ = self._driver.reset(int(self.np_random.integers(2**53)) if seed is None else seed % 2**63)
        self._playing = True
        return self._inputs.copy(), {"x": x, "y": y, "score": self._score, "end": None}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        if not 0 <= (request := operator.index(action)) < 4:
            raise InputError(f"the action must be 0, 1, 2 or 3 (up, down, left, right), not {action}.")
        x, y, score, end = self._driver.step(request)
        reward, self._score, self._playing = float(score - self._score), score, not end
        truncated = end in _LIMITS
        info = {"x": x, "y": y, "score": score, "end": END_NAMES[end]}
        return self._inputs.copy(), reward, end != 0 and not truncated, truncated, info


gymnasium.register("paclab/PacMan-v0", "sim.envs:PacManEnv")
