"""paclab's games as standard reinforcement-learning environments."""

import operator
import os
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from sim.capture.driver import MatchDriver
from sim.capture.driver import Report as MatchReport
from sim.capture.field import STOP, build_field, named_capture_rules
from sim.capture.maps import Map, load_map, random_map
from sim.capture.planes import new_planes, observe_planes
from sim.capture.state import PLAYERS
from sim.directions import has
from sim.drawing.scene import Scene, Stage, capture_scene, capture_stage, pacman_scene, pacman_stage
from sim.errors import InputError, unknown
from sim.jit import Array
from sim.mazes.files import load_mazes
from sim.mazes.generator import random_maze
from sim.pacman.driver import Driver
from sim.pacman.inputs import build_encoder
from sim.pacman.inputs.options import Inputs, frame_of
from sim.pacman.state import END_NAMES, End
from sim.pacman.world import build_world, named_ghosts, named_rules
from sim.settings import checked

LARGEST_INPUT = 2**16  # no encoding passes this, raw or scaled
RENDER_MODES = ["human", "rgb_array"]
_LIMITS = frozenset({End.STALL, End.SCORE_STALL, End.TIME})


class _Drawn:
    """Rendering for both games. pygame is imported at the first picture."""

    metadata: dict[str, Any]
    render_mode: str | None
    _renderer: Any = None

    def _set_render_mode(self, mode: str | None) -> None:
        if mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", mode, RENDER_MODES)
        self.render_mode = mode

    def _scene(self) -> tuple[list[Stage], Scene]:
        raise NotImplementedError

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from sim.drawing.renderer import Renderer

        stages, scene = self._scene()
        self._renderer = self._renderer or Renderer(stages, self.render_mode, self.metadata["render_fps"])
        return self._renderer.render(scene)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None


class PacManEnv(_Drawn, gymnasium.Env[Array, int]):
    """Pac-Man for Gymnasium. Actions 0-3 are up, down, left, right; the reward is the tick's points.

    `ghosts` and `rules` are a name, or a dict of that group's settings. Any other keyword is one of the
    `inputs` settings, such as `window_radius=3` or `normalize=False`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        maze: str | Path | None = None,
        ghosts: str | dict[str, Any] = "none",
        ai: str = "vector",
        rules: str | dict[str, Any] = "aipac",
        render_mode: str | None = None,
        maze_seed: int = 0,
        **inputs: Any,
    ) -> None:
        self._set_render_mode(render_mode)
        rule_book = named_rules(rules)
        if not isinstance(maze := maze or ("levels" if rule_book.name == "mspacman" else "default"), str | os.PathLike):
            raise InputError(f"maze must be one name or path, not {maze!r}.")
        layouts = (random_maze(maze_seed),) if maze == "random" else load_mazes(maze)
        world = build_world(layouts, rule_book, named_ghosts(ghosts))
        encoder = build_encoder(ai, world, checked(Inputs, inputs, "inputs"), frame_of(world))
        self._driver = Driver(world, encoder)
        self._inputs, self._stages = self._driver.inputs, [pacman_stage(layout) for layout in layouts]
        self._score, self._playing = 0, False
        self.action_space = gymnasium.spaces.Discrete(4)  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Box(-LARGEST_INPUT, LARGEST_INPUT, self._inputs.shape)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """With the `episode_seed` of a logged episode, its `actions` play that episode again."""
        super().reset(seed=seed)
        x, y, self._score, _ = self._driver.reset(int(self.np_random.integers(2**53)) if seed is None else seed % 2**63)
        self._playing = True
        if self.render_mode == "human":
            self.render()
        return self._inputs.copy(), {"x": x, "y": y, "score": self._score, "end": None}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        if not 0 <= (request := operator.index(action)) < 4:
            raise InputError(f"the action must be 0, 1, 2 or 3 (up, down, left, right), not {action}.")
        x, y, score, end = self._driver.step(request)
        reward, self._score, self._playing = float(score - self._score), score, not end
        truncated = end in _LIMITS
        if self.render_mode == "human":
            self.render()
        info = {"x": x, "y": y, "score": score, "end": END_NAMES[end]}
        return self._inputs.copy(), reward, end != 0 and not truncated, truncated, info

    def _scene(self) -> tuple[list[Stage], Scene]:
        return self._stages, pacman_scene(self._stages, self._driver.world, self._driver.game)


class CaptureEnv(_Drawn, AECEnv):
    """Capture the flag for PettingZoo. Actions 0-4 are north, south, east, west, stop.

    `first` is the player who begins, or None for a coin. `rules` is a name or a dict of settings. The
    observation is a dict of an `action_mask` and `observation`: planes[x, y, plane], as in `sim.capture.planes`.
    """

    metadata = {"name": "paclab_capture_v0", "render_modes": RENDER_MODES, "render_fps": 24, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        maze: str | Path = "default",
        first: int | None = 0,
        max_moves: int = 1200,
        rules: str | dict[str, Any] = "pacai",
        render_mode: str | None = None,
    ) -> None:
        if first not in (None, *range(PLAYERS)):
            raise InputError(f"first must be a player from 0 to 3, or None, not {first!r}.")
        self._set_render_mode(render_mode)
        self._first = first
        self._rules = named_capture_rules(
            {"max_moves": max_moves} | ({"name": rules} if isinstance(rules, str) else rules)
        )
        self._draws_maps, self._random = maze == "random", np.random.default_rng()
        self._use_map(random_map(0) if self._draws_maps else load_map(maze))
        self.possible_agents = [f"player_{index}" for index in range(PLAYERS)]
        planes = gymnasium.spaces.Box(-LARGEST_INPUT, LARGEST_INPUT, self._planes.shape)
        spaces: dict[str, Any] = {"observation": planes, "action_mask": gymnasium.spaces.MultiBinary(5)}
        self.observation_spaces = {agent: gymnasium.spaces.Dict(spaces) for agent in self.possible_agents}
        self.action_spaces = {agent: gymnasium.spaces.Discrete(5) for agent in self.possible_agents}
        self.agents: list[str] = []

    def _use_map(self, rows: Map) -> None:
        self._driver = MatchDriver(build_field(rows, self._rules))
        self._planes, self._stage = new_planes(self._driver.field), capture_stage(self._driver.field)
        self._points = self._driver.field.cells[["x", "y"]].tolist()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        seed = int(self._random.integers(2**53)) if seed is None else seed % 2**62
        if self._draws_maps:
            self._use_map(random_map(seed))
        self.agents, self._score = self.possible_agents.copy(), 0
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._take(self._driver.reset(seed, self._first))

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("No match is under way. Call reset() first.")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if action is None or not 0 <= operator.index(action) <= STOP or not has(self._legal, action):
            legal = [each for each in range(STOP + 1) if has(self._legal, each)]
            raise InputError(f"{agent} cannot take action {action}; it can take {legal}.")
        self._cumulative_rewards[agent] = 0
        self._take(self._driver.step(operator.index(action)))
        self._accumulate_rewards()

    def _take(self, report: MatchReport) -> None:
        mover, self._legal, score, over, _ = report
        gain, self._score, self._observations = score - self._score, score, dict[str, Any]()
        self.agent_selection, driver = self.possible_agents[mover], self._driver
        self.rewards = dict(zip(self.agents, (gain, -gain) * 2))
        timed_out = over and bool(driver.match.status.moves >= self._rules.max_moves)
        self.terminations = dict.fromkeys(self.agents, over and not timed_out)
        self.truncations = dict.fromkeys(self.agents, timed_out)
        self.infos = dict(zip(self.agents, [self._info(side) for side in range(2)] * 2))
        if self.render_mode == "human":
            self.render()

    def _info(self, side: int) -> dict[str, Any]:
        """Under `hidden`, an opponent that the side cannot see has the position None."""
        players = self._driver.match.players
        points = [self._points[cell] for cell in players["cell"].tolist()]
        if self._rules.sight:
            seen = self._driver.sees(side)
            points = [point if has(seen, index) else None for index, point in enumerate(points)]
        return {"score": self._score, "positions": points, "scared": players["scared"].tolist()}

    def observe(self, agent: str) -> dict[str, Array]:
        if agent not in self._observations:  # or asking twice would average the noise away
            index, driver = self.possible_agents.index(agent), self._driver
            driver.look(index)
            self._observations[agent] = observe_planes(driver.field, driver.view, index, self._planes)
        planes, mask = self._observations[agent]
        return {"observation": planes.copy(), "action_mask": mask.copy()}

    def _scene(self) -> tuple[list[Stage], Scene]:
        return [self._stage], capture_scene(self._stage, self._driver.field, self._driver.match)


gymnasium.register("paclab/PacMan-v0", "sim.envs:PacManEnv")
