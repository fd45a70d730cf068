"""One game, played from Python."""

from typing import Any, NamedTuple

import numpy as np

from sim.chance import new_seed_queue
from sim.jit import Array
from sim.pacman.arena import RESET, Arena, Report, new_desk
from sim.pacman.control import Control, choices_under
from sim.pacman.inputs.observer import observation_size
from sim.pacman.inputs.signals import Encoder, is_directed
from sim.pacman.world import World
from sim.parts import implements


@implements(Encoder)
class Blind(NamedTuple):
    """The encoding with no inputs."""

    size: int = 0


class Driver:
    """Plays a game a tick at a time, or under a control from one decision to the next.

    After each call, `inputs` has the observation, `mask` the moves that compete, and `actions` the requests so far.
    """

    def __init__(
        self, world: World, encoder: Any = None, control: Control | None = None, ticks: Array | None = None
    ) -> None:
        encoder = encoder or Blind()
        self.world = world
        self.desk = new_desk(new_seed_queue(1, 1), ticks)
        self.arena = Arena(world, encoder, choices_under(control, is_directed(encoder)), self.desk, range(1))
        self.game = self.arena.game(0)
        self._observations = np.zeros((1, observation_size(encoder)), np.float32)
        self.inputs = self._observations[0]
        self.mask = self.desk.masks[0]
        self.actions = self.arena.rows.actions

    def reset(self, seed: int, board: int = 0) -> Report:
        """Start an episode on a board."""
        desk = self.desk
        desk.seeds.seeds[0, 0], desk.seeds.used[0], desk.boards[0], desk.is_due[0] = seed, 0, board, True
        return self.arena.play(RESET, self._observations)

    def step(self, request: int) -> Report:
        """Play a step, in which Pac-Man requests a direction."""
        return self.arena.play(request, self._observations)
