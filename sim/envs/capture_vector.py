"""Many capture matches as one of Gymnasium's vector environments."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from sim.actions import STOP
from sim.capture.arena import COIN, LOOK, RESET, STEP, Arena, new_desk
from sim.capture.field import SIDES, Field, build_field
from sim.capture.maps import load_map, random_map
from sim.drawing.scene import Scene, Stage, capture_scene, capture_stage
from sim.envs.base import warn_of_no_effect
from sim.envs.capture import checked_first, observation_space, rules_from
from sim.envs.vector import CompiledVectorEnv, Infos, masked
from sim.errors import InputError, unknown
from sim.jit import Array

Observations = dict[str, Array]


class CaptureVectorEnv(CompiledVectorEnv):
    """`num_envs` matches of `CaptureEnv`, whose keywords it takes. A step is a move by each match's `info["player"]`.

    `opponent` builds a team for a field. That team then replies within the step, and the steps are those of `side`:
    "red", "blue", or None for red in the even matches and blue in the odd ones.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 24}  # noqa: RUF012
    _game_is_called = "match"
    _seed_limit = 2**62

    def __init__(
        self,
        num_envs: int = 1,
        *,
        maze: str | Path = "default",
        first: int | None = 0,
        max_moves: int | None = None,
        rules: str | dict[str, Any] = "pacai",
        opponent: Callable[[Field], Any] | None = None,
        side: str | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(num_envs, autoreset_mode, render_mode)
        if side not in (None, *SIDES):
            raise unknown("side", side, SIDES)
        if side and not opponent:
            warn_of_no_effect(["side"], "without an opponent")
        first = checked_first(first)
        self._first = COIN if first is None else first
        self._opponent = opponent
        self._rules = rules_from(rules, max_moves)
        self._draws_maps = maze == "random"
        field = build_field(random_map(0) if self._draws_maps else load_map(maze), self._rules)
        space: Any = observation_space(field, self._draws_maps)
        self._set_spaces(space, STOP + 1, space["observation"].low.nbytes)
        self._shape = (self.num_envs, *space["observation"].shape)
        self._desk = new_desk(self._seeds, np.full(num_envs, SIDES.index(side)) if side else np.arange(num_envs) % 2)
        self._requests, self._is_due = self._desk.requests, self._desk.is_due
        # One arena holds all the matches, unless each has its own map.
        self._arenas = [self._new_arena(field, 0)] * (self.num_envs if self._draws_maps else 1)

    def _new_arena(self, field: Field, number: int) -> Arena:
        matches = range(number, number + 1) if self._draws_maps else range(self.num_envs)
        return Arena(field, self._first, self._opponent, self._desk, matches)

    def __getstate__(self) -> dict[str, Any]:
        """The state to copy. An arena holds addresses, so a copy builds its own and takes only the arrays."""
        if self._opponent:
            raise TypeError("an environment with an opponent cannot be copied, since a team has its own memory.")
        return super().__getstate__() | {"_arenas": [(arena.field, arena.rows) for arena in self._arenas]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._arenas = [self._new_arena(field, number) for number, (field, _) in enumerate(state["_arenas"])]
        for arena, (_, rows) in zip(self._arenas, state["_arenas"]):
            arena.rows[:] = rows

    def action_masks(self) -> Array:
        """1 for each action that the mover may take, as int8[match, action]."""
        self._require_reset()
        return self._desk.masks.copy()

    def _prepare_reset(self, chosen: Array, seeds: list[Any], options: dict[str, Any]) -> None:
        warn_of_no_effect((f"the option {name!r}" for name in options), "on reset")

    def _check_requests(self) -> None:
        requests, masks = self._requests, self._desk.masks
        is_legal = (requests >= 0) & (requests <= STOP) & (masks[np.arange(len(masks)), requests.clip(0, STOP)] == 1)
        for match in np.flatnonzero(~is_legal & ~self._is_due).tolist():
            legal = np.flatnonzero(masks[match]).tolist()
            raise InputError(f"match {match}: its mover cannot take action {requests[match]}; it can take {legal}.")

    def _call_kernel(self, steps: bool, observations: Observations | None) -> Observations:
        if self._draws_maps:
            for match in np.flatnonzero(self._is_due).tolist():
                rows = random_map(int(self._seeds.seeds[match, self._seeds.used[match]]))
                self._arenas[match] = self._new_arena(build_field(rows, self._rules), match)
        return self._command(STEP if steps else RESET, observations)

    def _last_observations(self) -> Observations:
        return self._command(LOOK, None)

    def _command(self, command: int, observations: Observations | None) -> Observations:
        observations = observations or {"observation": np.empty(self._shape, np.float32)}
        for arena in self._arenas:
            arena.play(command, observations["observation"])
        observations["action_mask"] = self._desk.masks.copy()
        return observations

    def _observations_of(self, observations: Observations, chosen: Array) -> Iterator[Observations]:
        return (dict(zip(observations, parts)) for parts in zip(*(each[chosen] for each in observations.values())))

    def _outcomes(self) -> tuple[Array, Array, Array]:
        return self._desk.points.copy(), self._desk.terminations.copy(), self._desk.truncations.copy()

    def _infos(self, present: Array, started: Array) -> Infos:
        desk = self._desk
        infos = {"player": desk.movers, "score": desk.scores, "positions": desk.positions, "scared": desk.scared}
        return masked({name: values.copy() for name, values in infos.items()}, present)

    def _scene(self, game: int = 0) -> tuple[list[Stage], Scene]:
        arena, row = (self._arenas[game], 0) if self._draws_maps else (self._arenas[0], game)
        stage = capture_stage(arena.field)
        return [stage], capture_scene(stage, arena.field, arena.match(row))
