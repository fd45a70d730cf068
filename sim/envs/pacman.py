"""Pac-Man for Gymnasium."""

import operator
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from msgspec import UNSET, UnsetType

from sim.drawing.scene import Scene, Stage, pacman_scene, pacman_stage
from sim.envs.base import RENDER_MODES, BaseEnv, warn_of_no_effect, whole_number
from sim.errors import InputError
from sim.jit import Array
from sim.mazes.files import load_mazes
from sim.mazes.generator import random_maze
from sim.mazes.layout import Layout
from sim.pacman.driver import Driver
from sim.pacman.inputs import ENCODING, build_encoder, named_encoding
from sim.pacman.inputs.options import GHOST_INPUTS, Inputs, frame_of
from sim.pacman.inputs.signals import bounds_of
from sim.pacman.state import END_NAMES, End
from sim.pacman.world import GHOST_RULES, World, build_world, named_ghosts, named_rules
from sim.parts import find_part
from sim.settings import checked

_LIMITS = frozenset({End.STALL, End.SCORE_STALL, End.TIME})


class PacManEnv(BaseEnv, gymnasium.Env[Array, int]):
    """The one-player game. Actions 0-3 are up, down, left, right; the reward is the tick's points.

    `ghosts`, `ai` and `rules` are a name, or a dict of that group's settings. Any other keyword is one of the
    `inputs` settings, such as `window_radius=3` or `normalize=False`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012
    _game_is_called = "episode"

    def __init__(
        self,
        maze: str | Path | None = None,
        ghosts: str | dict[str, Any] = "none",
        ai: str | dict[str, Any] = "vector",
        rules: str | dict[str, Any] = "aipac",
        render_mode: str | None = None,
        maze_seed: int | UnsetType | None = UNSET,
        **inputs: Any,
    ) -> None:
        self._set_render_mode(render_mode)
        rule_book = named_rules(rules)
        default_maze = "levels" if rule_book.name == "mspacman" else "default"
        layouts = _layouts(maze or default_maze, maze_seed)
        world = build_world(layouts, rule_book, named_ghosts(ghosts))
        settings = checked(Inputs, inputs, "inputs")
        encoding = named_encoding(ai)
        encoder = build_encoder(encoding, world, settings, frame_of(world))
        _warn_of_idle_inputs(inputs, encoding.name, settings, world)
        if not isinstance(rules, str):
            _warn_of_idle_rules(rules, world)
        self._driver = Driver(world, encoder)
        self._stages = [pacman_stage(layout) for layout in layouts]
        self._score = 0
        self._playing = False
        self._next_board = 0
        self._openings = world.openings
        self.action_space = gymnasium.spaces.Discrete(4)  # type: ignore[assignment]
        low, high = np.tile(bounds_of(encoder, world), len(self._driver.observer.inputs))
        self.observation_space = gymnasium.spaces.Box(low, high)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Start an episode.

        Episodes take turns on the mazes, from the seed's remainder or from `options={"board": number}`.
        With the `episode_seed` and the `board` of a logged episode, its `actions` play that episode again.
        """
        if seed is not None:
            self._next_board = seed = whole_number("seed", seed)
        super().reset(seed=seed)
        if options:
            warn_of_no_effect((f"the option {name!r}" for name in options if name != "board"), "on reset")
            if options.get("board") and self._driver.world.rules.levels > 1:
                raise InputError("with rules.levels above 1, every episode starts on board 0.")
            if "board" in options:
                self._next_board = whole_number("board", options["board"], self._openings)
        board = self._next_board % self._openings
        self._next_board += 1
        seed = int(self.np_random.integers(2**53)) if seed is None else seed % 2**63
        x, y, self._score, _ = self._driver.reset(seed, board)
        self._playing = self._was_reset = True
        if self.render_mode == "human":
            self.render()
        return self._driver.inputs.copy(), {"x": x, "y": y, "score": self._score, "end": None, "board": board}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one tick. Dying and clearing the maze terminate; a stall and the time limit truncate."""
        if not self._playing:
            raise self._reset_needed()
        request = operator.index(action)
        if not 0 <= request < 4:
            raise InputError(f"the action must be 0, 1, 2 or 3 (up, down, left, right), not {action}.")
        x, y, score, end = self._driver.step(request)
        reward = float(score - self._score)
        self._score = score
        self._playing = not end
        truncated = end in _LIMITS
        terminated = not self._playing and not truncated
        if self.render_mode == "human":
            self.render()
        info = {"x": x, "y": y, "score": score, "end": END_NAMES[end]}
        return self._driver.inputs.copy(), reward, terminated, truncated, info

    def _scene(self) -> tuple[list[Stage], Scene]:
        return self._stages, pacman_scene(self._stages, self._driver.world, self._driver.game)


def _layouts(maze: str | Path, seed: Any) -> tuple[Layout, ...]:
    """The layouts that the arguments `maze` and `maze_seed` ask for."""
    if not isinstance(maze, str | os.PathLike):
        raise InputError(f"maze must be one name or path, not {maze!r}.")
    if maze == "random":
        if seed is None:
            seed = np.random.default_rng().integers(2**53)
        elif seed is UNSET:
            seed = 0
        return (random_maze(whole_number("maze_seed", seed)),)
    if seed not in (UNSET, None):
        warn_of_no_effect(["maze_seed"], 'without maze="random"')
    return load_mazes(maze)


def _warn_of_idle_inputs(given: Collection[str], ai: str, inputs: Inputs, world: World) -> None:
    part = find_part(ENCODING, ai)
    reasons = part.idle(inputs, world.maze.boards["pellets"].any()) if part.idle else {}
    for name in given:
        if f"inputs.{name}" not in part.reads:
            warn_of_no_effect([name], f"with ai={ai!r}")
        elif name in GHOST_INPUTS and not world.rules.ghosts:
            warn_of_no_effect([name], "without ghosts")
        elif f"inputs.{name}" in reasons:
            warn_of_no_effect([name], reasons[f"inputs.{name}"])


def _warn_of_idle_rules(given: Collection[str], world: World) -> None:
    if not world.rules.ghosts:
        warn_of_no_effect((f"rules.{name}" for name in given if name in GHOST_RULES), "without ghosts")
    elif world.rules.levels == 1 and "blue_decay" in given:
        warn_of_no_effect(["rules.blue_decay"], "with one level")
