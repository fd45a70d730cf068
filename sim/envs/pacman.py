"""Pac-Man for Gymnasium."""

import operator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from msgspec import UNSET

from sim.drawing.scene import Scene, Stage, pacman_scene, pacman_stage
from sim.envs.base import RENDER_MODES, BaseEnv, warn_of_no_effect, whole_number
from sim.envs.keywords import observation_space, read_setup
from sim.errors import InputError
from sim.jit import Array, copy_arrays
from sim.pacman.driver import Driver
from sim.pacman.setup import Setup
from sim.pacman.state import END_NAMES, TERMINATES, TRUNCATES
from sim.pacman.world import World

NO_SUCH_ACTION = "the action must be 0, 1, 2 or 3 (up, down, left, right), not {}."


class PacManEnv(BaseEnv, gymnasium.Env[Array, int]):
    """The one-player game. Actions 0-3 are up, down, left, right; the reward is the step's points.

    `ghosts`, `ai` and `rules` are a name, or a dict of that group's settings. With a dict for `control`, a step runs to
    the next decision. Other keywords are `maze_count` and the `inputs` settings, such as `window_radius=3`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012
    _game_is_called = "episode"

    def __init__(
        self,
        maze: str | Path | None = None,
        ghosts: Any = "none",
        ai: Any = "vector",
        rules: str | dict[str, Any] = "aipac",
        render_mode: str | None = None,
        maze_seed: Any = UNSET,
        *,
        setup: Setup | None = None,
        **keywords: Any,
    ) -> None:
        self._set_render_mode(render_mode)
        self._setup = setup or read_setup(maze, ghosts, ai, rules, maze_seed, **keywords)
        self._ticks = np.zeros(1, np.int64) if self._setup.ticks is None else self._setup.ticks
        self._use(self._setup)
        self._score = 0
        self._playing = False
        self._next_board = 0
        self.action_space = gymnasium.spaces.Discrete(4)  # type: ignore[assignment]
        self.observation_space = observation_space(self._setup, self._driver.world, self._driver.arena.encoder)

    def _use(self, setup: Setup) -> None:
        self._played = setup
        self._driver = Driver(*setup.build(), setup.control, self._ticks)
        self._stages = [pacman_stage(layout) for layout in setup.layouts]

    def __getstate__(self) -> dict[str, Any]:
        """The state to copy. The driver holds addresses, so a copy builds its own and takes only the arrays."""
        return super().__getstate__() | {"_driver": (self._driver.arena.rows, self._driver.desk)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._use(self._played)
        copy_arrays((self._driver.arena.rows, self._driver.desk), state["_driver"])

    @property
    def ticks(self) -> int:
        """The ticks that it has played so far. Under `control`, a step may be many."""
        return int(self._ticks[0])

    def action_masks(self) -> Array:
        """1 for each move that competes now, as in `info["action_mask"]`."""
        self._require_reset()
        return self._driver.mask.copy()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Start an episode.

        Episodes take turns on the mazes, from the seed's remainder or from `options={"board": number}`.
        With the `episode_seed` and the `board` of a logged episode, its `actions` play that episode again.
        """
        if seed is not None:
            self._next_board = seed = whole_number("seed", seed)
        super().reset(seed=seed)
        if (board := board_in(options, self._driver.world)) is not None:
            self._next_board = board
        board = self._next_board % self._driver.world.openings
        self._next_board += 1
        seed = int(self.np_random.integers(2**53)) if seed is None else seed % 2**63
        if self._setup.draws_mazes:
            self._use(self._setup.on_maze_of(seed))
        driver = self._driver
        self._playing = False
        x, y, score, _ = driver.reset(seed, board)
        self._score = 0
        self._playing = self._was_reset = True
        if self.render_mode == "human":
            self.render()
        info = {"x": x, "y": y, "score": score, "end": None, "action_mask": driver.mask.copy(), "board": board}
        return driver.inputs.copy(), info

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play a step. Dying and clearing the maze terminate; a stall and the time limit truncate."""
        if not self._playing:
            raise self._reset_needed()
        request = operator.index(action)
        if not 0 <= request < 4:
            raise InputError(NO_SUCH_ACTION.format(action))
        driver = self._driver
        self._playing = False  # a fault in a user's ghosts or encoding ends the episode
        x, y, score, end = driver.step(request)
        reward = float(score - self._score)
        self._score = score
        self._playing = not end
        if self.render_mode == "human":
            self.render()
        info = {"x": x, "y": y, "score": score, "end": END_NAMES[end], "action_mask": driver.mask.copy()}
        return driver.inputs.copy(), reward, TERMINATES[end], TRUNCATES[end], info

    def _scene(self, game: int = 0) -> tuple[list[Stage], Scene]:
        return self._stages, pacman_scene(self._stages, self._driver.world, self._driver.game)


def board_in(options: dict[str, Any] | None, world: World) -> int | None:
    """The board that the options of a reset ask for, if any."""
    if not options:
        return None
    warn_of_no_effect((f"the option {name!r}" for name in options if name != "board"), "on reset")
    if options.get("board") and world.rules.levels > 1:
        raise InputError("with rules.levels above 1, every episode starts on board 0.")
    return whole_number("board", options["board"], world.openings) if "board" in options else None
