"""A game with every state that it has been in, so that any moment can be drawn."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sim.actions import ACTION_LETTERS, MOVE_LETTERS
from sim.capture.driver import MatchDriver
from sim.capture.field import Field
from sim.capture.state import PLAYERS
from sim.directions import has
from sim.drawing.gif import encode_gif, new_gif_painter
from sim.drawing.scene import (
    LONGEST_PACE,
    Scene,
    Stage,
    capture_scene,
    capture_stage,
    in_motion,
    pacman_scene,
    pacman_stage,
)
from sim.errors import InputError
from sim.jit import Array
from sim.mazes.layout import Layout
from sim.pacman.driver import Driver
from sim.pacman.world import World

# How long a GIF may show a frame, in the hundredths of a second that the format counts in.
MIN_GIF_DELAY = 3
MAX_GIF_DELAY = 8
GIF_SPEED = 2  # as a multiple of the normal one


class Trajectory:
    """The actions of a game, and its state after each.

    Frame 0 is the start, and each action adds one. The driver's state is that of the frame last sought.
    """

    letters: str
    rate: float  # frames a second, at normal speed
    stages: list[Stage]
    driver: Any

    def __init__(self, memory: Array) -> None:
        self.memory = memory
        self.frames = [memory.copy()]
        self.actions: list[int] = []
        self.is_over = False
        self.score = 0
        self.scene = lru_cache(16)(self._sought_scene)

    @property
    def last(self) -> int:
        """The number of the last frame."""
        return len(self.actions)

    def seek(self, frame: int) -> None:
        """Put the driver in the state of a frame."""
        self.memory[:] = self.frames[frame]

    def record(self, action: int) -> None:
        """Play an action after the last frame, and keep the new one."""
        self.seek(self.last)
        self.score, self.is_over = self._step(action)
        self.frames.append(self.memory.copy())
        self.actions.append(action)

    def replay(self, actions: str) -> "Trajectory":
        """Record logged actions, given as letters, and return the trajectory."""
        for letter in actions:
            if self.is_over or letter not in self.letters:
                raise InputError("the logged actions do not fit this game.")
            self.record(self.letters.index(letter))
        return self

    def moment(self, frame: int, share: float) -> Scene:
        """The scene at a share of the way from the frame before to this one."""
        return in_motion([self.scene(each) for each in range(max(frame - LONGEST_PACE, 0), frame + 1)], share)

    def as_gif(self) -> bytes:
        """The game as an animated GIF, at about twice the normal speed, or faster if it is long."""
        painter, max_frames = new_gif_painter(self.stages)
        stride = max(math.ceil(self.last / max_frames), 1)
        frames = [*range(0, self.last, stride), self.last]
        scenes = [self.moment(frame, 1) if self.stages[0].middle else self.scene(frame) for frame in frames]
        delay = round(100 / GIF_SPEED * stride / self.rate)
        return encode_gif(painter, scenes, 10 * min(max(delay, MIN_GIF_DELAY), MAX_GIF_DELAY))

    def _sought_scene(self, frame: int) -> Scene:
        self.seek(frame)
        return self._scene()

    def _step(self, action: int) -> tuple[int, bool]:
        """Play an action, and return the score and whether the game is over."""
        raise NotImplementedError

    def _scene(self) -> Scene:
        raise NotImplementedError


class PacManTrajectory(Trajectory):
    """An episode of Pac-Man, with a frame for each tick."""

    letters = MOVE_LETTERS
    rate = 14.0

    def __init__(self, layouts: Sequence[Layout], world: World, seed: int, board: int = 0) -> None:
        self.world = world
        self.seed = seed
        self.board = board
        self.driver = Driver(world)
        self.stages = [pacman_stage(layout) for layout in layouts]
        self.driver.reset(seed, board)
        super().__init__(self.driver.game.memory)

    def _step(self, action: int) -> tuple[int, bool]:
        *_, score, end = self.driver.step(action)
        return score, bool(end)

    def _scene(self) -> Scene:
        return pacman_scene(self.stages, self.world, self.driver.game)


class CaptureTrajectory(Trajectory):
    """A capture match, with a frame for each player's move."""

    letters = ACTION_LETTERS
    rate = 24.0

    def __init__(self, field: Field, seed: int, through_eyes_of: int | None = None) -> None:
        """Through the eyes of a side, it shows no opponent that the rules hide from it."""
        self.field = field
        self.seed = seed
        self.driver = MatchDriver(field)
        self.stages = [capture_stage(field)]
        self.viewer = through_eyes_of if field.rules.hides else None
        self.mover, self.legal, *_, self.winner = self.driver.reset(seed)
        super().__init__(self.driver.match.memory)

    def _step(self, action: int) -> tuple[int, bool]:
        if not has(self.legal, action):
            raise InputError("the logged actions do not fit this map.")
        self.mover, self.legal, score, over, self.winner = self.driver.step(action)
        return score, over

    def _scene(self) -> Scene:
        hidden = []
        if self.viewer is not None:
            seen = self.driver.sees(self.viewer)
            hidden = [index for index in range(PLAYERS) if not has(seen, index)]
        return capture_scene(self.stages[0], self.field, self.driver.match, hidden)
