"""What the vector environments share: their seeds, their resets and the checks of their arguments."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv

from sim.chance import new_seed_queue
from sim.envs.base import BaseEnv, whole_number
from sim.errors import InputError, unknown
from sim.jit import Array

MAX_ENVS = 65_536
MAX_OBSERVATION_BYTES = 2 * 10**9  # of one step
QUEUED_SEEDS = 2**19  # of all games together, with at least 16 and at most 512 for each

Infos = dict[str, Any]


class CompiledVectorEnv(BaseEnv, VectorEnv):
    """Many games that one compiled call steps. Seeds, resets and infos are as in Gymnasium's `SyncVectorEnv`.

    A subclass plays them. It reads `_requests`, `_seeds` and `_is_due`, and sets `_is_due` for each game that ends.
    """

    _is_due: Array  # bool[game]: it is to start afresh
    _requests: Array  # int64[game]
    _seed_limit: int  # a game's seed is the remainder by this

    def __init__(self, num_envs: int, autoreset_mode: str | AutoresetMode, render_mode: str | None) -> None:
        self.num_envs = whole_number("num_envs", num_envs, MAX_ENVS + 1, least=1)
        modes = {name: mode for mode in AutoresetMode for name in (mode, mode.value)}
        if autoreset_mode not in modes:
            raise unknown("autoreset_mode", autoreset_mode, (mode.value for mode in AutoresetMode))
        self.autoreset_mode = modes[autoreset_mode]
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        if render_mode == "human":
            raise InputError('a vector environment has no window. Use render_mode="rgb_array".')
        self._set_render_mode(render_mode)
        self._seeds = new_seed_queue(self.num_envs, int(np.clip(QUEUED_SEEDS // self.num_envs, 16, 512)))
        self._generators: list[Any] = [None] * self.num_envs
        self._everyone = np.ones(self.num_envs, bool)
        self._sure_calls = 0  # for which every game still has a seed

    def _set_spaces(self, observations: gymnasium.Space[Any], actions: int, observation_bytes: int) -> None:
        if self.num_envs * observation_bytes > MAX_OBSERVATION_BYTES:
            raise InputError(f"a step's observations would pass the limit of {MAX_OBSERVATION_BYTES:,} bytes.")
        self.single_observation_space = observations
        self.single_action_space = gymnasium.spaces.Discrete(actions)
        self.observation_space = gymnasium.vector.utils.batch_space(observations, self.num_envs)
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Infos]:
        """Start all games, or those of `options={"reset_mask": ...}`. A seed is a list, or the first of a range."""
        options = dict(options or {})
        chosen = self._chosen(options.pop("reset_mask", None))
        seeds = self._seeds_of(seed)
        self._prepare_reset(chosen, seeds, options)
        if seed is not None and np.ndim(seed) == 0:
            super().reset(seed=seeds[0])
        for game in np.flatnonzero(chosen).tolist():
            if seeds[game] is not None:
                self._seed_game(game, seeds[game])
        waiting = self._is_due & ~chosen
        self._is_due[:] = chosen
        observations = self._play(steps=False, observations=None if chosen.all() else self._last_observations())
        self._is_due |= waiting
        return observations, self._infos(chosen, chosen)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Infos]:
        """Play a step of every game. One that has ended is reset as `autoreset_mode` says."""
        self._require_reset()
        starting = self._is_due.copy()
        if self.autoreset_mode == AutoresetMode.DISABLED and np.count_nonzero(starting):
            raise gymnasium.error.ResetNeeded(f"Environment {starting.argmax()} has ended. Call reset() with a mask.")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.num_envs} whole numbers, one for each game, "
                f"not {actions.dtype} of shape {actions.shape}."
            )
        self._requests[:] = actions
        self._check_requests()
        observations = self._play(steps=True, observations=None)
        rewards, terminations, truncations = self._outcomes()
        everyone = self._everyone
        if self.autoreset_mode != AutoresetMode.SAME_STEP or not np.count_nonzero(self._is_due):
            return observations, rewards, terminations, truncations, self._infos(everyone, starting)
        ended = self._is_due.copy()
        finals = np.empty(self.num_envs, object)
        finals[ended] = np.fromiter(self._observations_of(observations, ended), object)
        infos = {"final_obs": finals, "_final_obs": ended, "final_info": self._infos(ended, starting)}
        self._play(steps=False, observations=observations)
        infos |= {"_final_info": ended} | self._infos(everyone, ended)
        return observations, rewards, terminations, truncations, infos

    def render(self) -> Any:
        """The pixels of each game, if `render_mode` is "rgb_array"."""
        if self.render_mode is None:
            return None
        self._require_reset()
        return tuple(self._picture(*self._scene(game)) for game in range(self.num_envs))

    def _chosen(self, mask: Any) -> Array:
        if mask is None:
            return self._everyone
        mask = np.array(mask)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} bools.")
        if not mask.all():
            self._require_reset()
        return mask

    def _seeds_of(self, seed: Any) -> list[Any]:
        """Each game's seed, or None where it goes on with its own stream."""
        if seed is None:
            return [None] * self.num_envs
        if np.ndim(seed) == 0:
            first = whole_number("seed", seed)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise InputError(f"a list of seeds needs {self.num_envs}, one for each environment, and not {len(seed)}.")
        return [None if each is None else whole_number("seed", each) for each in seed]

    def _seed_game(self, game: int, seed: int) -> None:
        """Make a seed that of a game's next episode, and the source of all later ones."""
        self._generators[game] = np.random.default_rng(seed)
        self._seeds.seeds[game, -1] = seed % self._seed_limit
        self._seeds.used[game] = self._seeds.seeds.shape[1] - 1
        self._sure_calls = 0

    def _top_up_seeds(self) -> None:
        """See that each game has a seed for this call. None takes more than one in a call."""
        if self._sure_calls == 0:
            seeds, used = self._seeds
            self._sure_calls = seeds.shape[1] // 2
            for game in np.flatnonzero(used > self._sure_calls).tolist():
                self._generators[game] = self._generators[game] or np.random.default_rng()
                fresh = self._generators[game].integers(2**53, size=used[game])
                seeds[game] = np.concatenate([seeds[game, used[game] :], fresh])
                used[game] = 0
        self._sure_calls -= 1

    def _play(self, steps: bool, observations: Any) -> Any:
        """Start the games that are due, and with `steps` play the others. Fills the observations, or else new ones."""
        self._top_up_seeds()
        self._was_reset = False  # a fault in a user's code leaves games in mid-step
        observations = self._call_kernel(steps, observations)
        self._was_reset = True
        return observations

    def _prepare_reset(self, chosen: Array, seeds: list[Any], options: dict[str, Any]) -> None:
        """Check the options of a reset, and apply them to the chosen games."""
        raise NotImplementedError

    def _check_requests(self) -> None:
        """Refuse the step unless every game may play its request."""
        raise NotImplementedError

    def _call_kernel(self, steps: bool, observations: Any) -> Any:
        raise NotImplementedError

    def _last_observations(self) -> Any:
        """New observations of the games as they stand."""
        raise NotImplementedError

    def _observations_of(self, observations: Any, chosen: Array) -> Iterable[Any]:
        """A copy of each chosen game's observation."""
        raise NotImplementedError

    def _outcomes(self) -> tuple[Array, Array, Array]:
        """The rewards, terminations and truncations of the last step."""
        raise NotImplementedError

    def _infos(self, present: Array, started: Array) -> Infos:
        """The infos of some of the games, of which some have just started."""
        raise NotImplementedError


def masked(infos: Infos, present: Array) -> Infos:
    """Infos with the mask that Gymnasium pairs each of them with. They share it, so it is made read-only."""
    present.setflags(write=False)
    return infos | dict.fromkeys(_mask_names(*infos), present)


@cache
def _mask_names(*names: str) -> list[str]:
    return [f"_{name}" for name in names]
