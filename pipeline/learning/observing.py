"""A trained network for Python to call, on the observations of an environment."""

from typing import Any

import numpy as np

from pipeline.learning.champion import Champion
from pipeline.learning.genes import GenomeBatch
from pipeline.learning.network import Network, accumulate, activate, load, output
from sim.envs import PacManEnv, PacManVectorEnv
from sim.envs.keywords import changed_setup
from sim.errors import InputError
from sim.jit import Array, kernel, rule
from sim.pacman.inputs.observer import observation_size
from sim.pacman.inputs.signals import Signals, emit
from sim.pacman.setup import Setup
from sim.pacman.world import build_world


class Policy:
    """A champion, which chooses an action when it is called with an observation and its action mask.

    `links` are (source, target, weight) and `neurons` (number, response), as in champion.json.
    """

    def __init__(self, champion: Champion, game: Setup) -> None:
        self.champion = champion
        self.links = champion.links
        self.neurons = champion.neurons
        trained = {"inputs": champion.inputs, "control": champion.control, "frame": champion.frame}
        self._setup = game._replace(encoding=champion.encoding, **trained)  # type: ignore[arg-type]
        self._policy = champion.policy(build_world(game.layouts, game.rules, game.ghosts))
        self._size = observation_size(self._policy.encoder)
        self._values = np.zeros((1, len(champion.neurons)), np.float32)  # that recurrent links carry, for each game
        _load(self._policy.network, self._policy.batch)

    def __repr__(self) -> str:
        champion = self.champion
        size = f"{len(self.links)} links, {len(self.neurons)} neurons"
        return f"<Policy on ai={champion.ai}: {size}, from generation {champion.generation}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.champion, self._setup), {"_values": self._values}

    def __call__(self, observation: Any, action_mask: Any) -> Any:
        """The action for an observation, or an array of actions for the observations of a vector environment."""
        observations = np.array(observation, np.float32, ndmin=2, order="C")
        masks = np.array(action_mask, bool, ndmin=2, order="C")
        if observations.shape[1:] != (self._size,) or masks.shape != (len(observations), 4):
            raise InputError(
                f"this policy takes observations of {self._size} inputs and masks of 4, not shapes of "
                f"{np.shape(observation)} and {np.shape(action_mask)}. Its make_env() gives those."
            )
        if len(self._values) != len(observations):
            self._values = np.zeros((len(observations), len(self.neurons)), np.float32)
        policy = self._policy
        actions = np.zeros(len(observations), np.int64)
        _act(policy.network, policy.outputs, policy.signals, policy.sums, self._values, observations, masks, actions)
        return actions if np.ndim(observation) == 2 else int(actions[0])

    def reset(self, games: Any = slice(None)) -> None:
        """Clear what recurrent links carry, for a new episode: of all games, or those of a mask."""
        self._values[games] = 0

    def make_env(self, render_mode: str | None = None, **changes: Any) -> PacManEnv:
        """An environment with its inputs and control, in its run's game or with other `maze`, `ghosts` or `rules`."""
        return PacManEnv(render_mode=render_mode, setup=changed_setup(self._setup, **changes))

    def make_vec(self, num_envs: int, **keywords: Any) -> PacManVectorEnv:
        """As `make_env`, but a vector environment."""
        own = {name: keywords.pop(name) for name in ("autoreset_mode", "render_mode") if name in keywords}
        return PacManVectorEnv(num_envs, setup=changed_setup(self._setup, **keywords), **own)


@kernel
def _load(network: Network, batch: GenomeBatch) -> None:
    load(network, batch, 0)


@kernel
def _act(
    network: Network,
    outputs: int,
    signals: Signals,
    sums: Array,
    values: Array,
    observations: Array,
    masks: Array,
    actions: Array,
) -> None:
    """Fill `actions` as a `NetworkPolicy` would choose, with each game's neurons starting from its `values`."""
    size = network.weights.shape[1]
    for game in range(len(actions)):
        for neuron in range(values.shape[1]):
            network.neurons[neuron].value = values[game, neuron]
        has_rivals = masks[game].sum() > 1
        if has_rivals and outputs > 1:
            _think(network, signals, sums, observations[game])
        highest = -np.inf
        for direction in range(4):
            if masks[game, direction]:
                if has_rivals and outputs == 1:
                    _think(network, signals, sums, observations[game, direction * size : (direction + 1) * size])
                level = output(network, direction % outputs, outputs) if has_rivals else 0.0
                if level > highest:
                    actions[game], highest = direction, level
        for neuron in range(values.shape[1]):
            values[game, neuron] = network.neurons[neuron].value


@rule
def _think(network: Network, signals: Signals, sums: Array, inputs: Array) -> None:
    for slot in range(len(inputs)):
        emit(signals, slot, inputs[slot])
    accumulate(network, signals, network.biases, sums)
    activate(network, sums)
