"""Capture the flag for PettingZoo."""

import operator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from sim.actions import STOP
from sim.capture.driver import MatchDriver
from sim.capture.driver import Report as MatchReport
from sim.capture.field import BLUE, RED, CaptureRules, Field, build_field, named_capture_rules
from sim.capture.maps import Map, load_map, random_map
from sim.capture.planes import new_planes, observe_planes, plane_bounds
from sim.capture.state import PLAYERS
from sim.directions import has
from sim.drawing.scene import Scene, Stage, capture_scene, capture_stage
from sim.envs.base import RENDER_MODES, BaseEnv, warn_of_no_effect, whole_number
from sim.errors import InputError
from sim.jit import Array


class CaptureEnv(BaseEnv, AECEnv):
    """The game of two teams. Actions 0-4 are north, south, east, west, stop.

    `first` is the player who begins, or None for a coin. `rules` is a name or a dict of settings. The
    observation is a dict of an `action_mask` and `observation`: planes[x, y, plane], as in `sim.capture.planes`.
    """

    metadata = {"name": "paclab_capture_v0", "render_modes": RENDER_MODES, "render_fps": 24, "is_parallelizable": False}  # noqa: RUF012
    _game_is_called = "match"

    def __init__(
        self,
        maze: str | Path = "default",
        first: int | None = 0,
        max_moves: int | None = None,
        rules: str | dict[str, Any] = "pacai",
        render_mode: str | None = None,
    ) -> None:
        self._set_render_mode(render_mode)
        self._first = checked_first(first)
        self._rules = rules_from(rules, max_moves)
        self._draws_maps = maze == "random"
        self._rng = np.random.default_rng()
        self._use_map(random_map(0) if self._draws_maps else load_map(maze))
        self.possible_agents = [f"player_{index}" for index in range(PLAYERS)]
        self.observation_spaces = {
            agent: observation_space(self._driver.field, self._draws_maps) for agent in self.possible_agents
        }
        self.action_spaces = {agent: gymnasium.spaces.Discrete(STOP + 1) for agent in self.possible_agents}
        self.agents: list[str] = []

    def _use_map(self, rows: Map) -> None:
        self._driver = MatchDriver(build_field(rows, self._rules))
        self._planes = new_planes(self._driver.field)
        self._stage = capture_stage(self._driver.field)
        self._cell_positions = self._driver.field.cells[["x", "y"]].tolist()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a match, on a new map if the maps are random."""
        warn_of_no_effect((f"the option {name!r}" for name in options or ()), "on reset")
        if seed is None:
            seed = int(self._rng.integers(2**53))
        else:
            seed = whole_number("seed", seed)
            self._rng = np.random.default_rng(seed)
            seed %= 2**62  # to fit a kernel's integers
        if self._draws_maps:
            self._use_map(random_map(seed))
        self.agents = self.possible_agents.copy()
        self._score = 0
        self._was_reset = True
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._apply_report(self._driver.reset(seed, self._first))

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._require_reset()
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        if not self.agents:
            raise self._reset_needed()
        return AECEnv.last(self, observe)

    def step(self, action: int | None) -> None:
        """Play the selected agent's action, which must be legal; or None once the match is over."""
        if not self.agents:
            raise self._reset_needed()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if action is None or not 0 <= operator.index(action) <= STOP or not has(self._legal, action):
            legal = [each for each in range(STOP + 1) if has(self._legal, each)]
            raise InputError(f"{agent} cannot take action {action}; it can take {legal}.")
        self._cumulative_rewards[agent] = 0
        self._apply_report(self._driver.step(operator.index(action)))
        self._accumulate_rewards()

    def _apply_report(self, report: MatchReport) -> None:
        """Set the turn, rewards, endings and infos from the driver's report."""
        mover, self._legal, score, over, _ = report
        gain = score - self._score
        self._score = score
        self._observations: dict[str, Any] = {}
        self.agent_selection = self.possible_agents[mover]
        self.rewards = dict(zip(self.agents, (gain, -gain, gain, -gain)))
        timed_out = over and bool(self._driver.match.status.moves >= self._rules.max_moves)
        self.terminations = dict.fromkeys(self.agents, over and not timed_out)
        self.truncations = dict.fromkeys(self.agents, timed_out)
        red, blue = self._info(RED), self._info(BLUE)
        self.infos = dict(zip(self.agents, (red, blue, red.copy(), blue.copy())))
        if self.render_mode == "human":
            self.render()

    def _info(self, side: int) -> dict[str, Any]:
        """A side's `info`. Under `hidden`, an opponent that the side cannot see has the position None."""
        players = self._driver.match.players
        points = [self._cell_positions[cell] for cell in players["cell"].tolist()]
        if self._rules.sight:
            seen = self._driver.sees(side)
            points = [point if has(seen, index) else None for index, point in enumerate(points)]
        return {"score": self._score, "positions": points, "scared": players["scared"].tolist()}

    def observe(self, agent: str) -> dict[str, Array]:
        """The planes that an agent sees, and the mask of its legal actions."""
        self._require_reset()
        if agent not in self._observations:  # or asking twice would average the noise away
            index = self.possible_agents.index(agent)
            driver = self._driver
            driver.look(index)
            self._observations[agent] = observe_planes(driver.field, driver.view, index, self._planes)
        planes, mask = self._observations[agent]
        return {"observation": planes.copy(), "action_mask": mask.copy()}

    def _scene(self, game: int = 0) -> tuple[list[Stage], Scene]:
        return [self._stage], capture_scene(self._stage, self._driver.field, self._driver.match)


def checked_first(first: Any) -> int | None:
    """The player who begins, or None for a coin."""
    if first not in (None, *range(PLAYERS)):
        raise InputError(f"first must be a player from 0 to 3, or None, not {first!r}.")
    return None if first is None else int(first)


def observation_space(field: Field, draws_maps: bool) -> gymnasium.spaces.Dict:
    """The bounds of a player's observations on this map, or on any random one."""
    # No more can be carried than one side has. A random map's half has fewer dots than cells.
    most_carried = field.grid.size // 2 if draws_maps else np.bincount(field.cells["side"], field.dots).max()
    planes = gymnasium.spaces.Box(*plane_bounds(field, most_carried))
    spaces: dict[str, Any] = {"observation": planes, "action_mask": gymnasium.spaces.MultiBinary(STOP + 1)}
    return gymnasium.spaces.Dict(spaces)


def rules_from(choice: str | dict[str, Any], max_moves: int | None) -> CaptureRules:
    """The rule book that the environment's arguments ask for."""
    changes = {"name": choice} if isinstance(choice, str) else choice
    if max_moves is not None:
        if changes.get("max_moves", max_moves) != max_moves:
            warn_of_no_effect(["max_moves"], "beside rules.max_moves")
        changes = {"max_moves": max_moves} | changes
    rules = named_capture_rules(changes)
    if "noise" in changes and rules.sight is None:
        warn_of_no_effect(["rules.noise"], "without rules.sight")
    return rules
