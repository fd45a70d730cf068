"""All the settings of a game as a learner meets it."""

from typing import Any, NamedTuple

from sim.jit import Array
from sim.mazes.generator import random_maze
from sim.mazes.layout import Layout
from sim.pacman.control import Control
from sim.pacman.inputs import build_encoder
from sim.pacman.inputs.options import Encoding, Frame, Inputs, frame_of
from sim.pacman.world import Ghosts, Rules, World, build_world


class Setup(NamedTuple):
    """A game, with the inputs that a player gets and the moves that it chooses among."""

    layouts: tuple[Layout, ...]
    rules: Rules
    ghosts: Ghosts
    encoding: Encoding
    inputs: Inputs
    control: Control | None
    frame: Frame | None = None  # a trained network's; by default, it fits the mazes
    draws_mazes: bool = False  # each episode has a random maze, of which `layouts` has only an example
    ticks: Array | None = None  # int64[1]: a count of ticks that all its environments add to

    def build(self) -> tuple[World, Any]:
        """A world and an encoder of these settings."""
        world = build_world(self.layouts, self.rules, self.ghosts)
        return world, build_encoder(self.encoding, world, self.inputs, self.frame or frame_of(world))

    def on_maze_of(self, seed: int) -> "Setup":
        """The set-up of one episode, where each has its own maze."""
        return self._replace(layouts=(random_maze(seed),))
