"""A user's own agent: a plain Python class with `choose(game)`, named as FILE.py:Class."""

from typing import Any

import numpy as np

from pipeline.references import UserOptions
from pipeline.users.game_view import GameView, MazeView
from pipeline.users.host import Code
from pipeline.users.loading import own_seed, seed_global_streams
from pipeline.users.process import UserProcess, naming_the_limit
from pipeline.users.signature import default_arguments
from sim.actions import MOVE_NAMES
from sim.jit import Array
from sim.mazes.distances import breadth_first
from sim.mazes.layout import Layout
from sim.pacman.driver import Driver
from sim.pacman.episodes import Outcomes, new_outcomes
from sim.pacman.state import STATUS
from sim.pacman.world import Ghosts, Rules, World, build_world

VERSION = 2
Options = UserOptions
defaults = default_arguments


class EpisodeService:
    """Plays episodes in the agent's own process, where a move costs no message."""

    def __init__(self, layouts: tuple[Layout, ...], rules: Rules, ghosts: Ghosts) -> None:
        world = build_world(layouts, rules, ghosts)
        self.driver = Driver(world)
        self.maze = MazeView(world)
        self.shown = world.new_game()  # a copy of the driver's game, without its random stream
        # Kernels must be loaded before a module of the user's can take the name of one of paclab's.
        breadth_first(np.zeros((1, 4), np.uint32), np.arange(1), np.arange(2))

    def play(self, code: Code, seed: int, board: int) -> tuple[bytes, bytes]:
        """Play an episode with a new instance of the agent, and return its last status and its actions."""
        driver = self.driver
        actions = bytearray()
        driver.reset(seed, board)
        view = GameView(self.maze, self.shown, seed_global_streams(own_seed(seed)))
        code.beat()
        player = code.create()
        try:
            while True:
                code.beat()
                self.shown.memory[:] = driver.game.memory
                self.shown.status["random"] = 0
                actions.append(_direction(player.choose(view)))
                *_, end = driver.step(actions[-1])
                if end:
                    return driver.game.status.tobytes(), bytes(actions)
        finally:
            code.remark = f" (on tick {view.tick + 1})"


def play(process: UserProcess, seconds: float | None, world: World, episode_seeds: Array) -> Outcomes:
    """Play episodes with a user's agent. Each is a round of its own, so that none depends on those before it."""
    outcomes = new_outcomes(world, 1, len(episode_seeds))
    for episode, episode_seed in enumerate(episode_seeds.tolist()):
        with naming_the_limit():
            status, actions = process.ask("play", *episode_seed, seconds=seconds, is_last=True)
        outcomes.status[0, episode] = np.frombuffer(status, STATUS)[0]
        outcomes.actions[0, episode, : len(actions)] = np.frombuffer(actions, np.uint8)
    return outcomes


def _direction(move: Any) -> int:
    """The number of the move that an agent returned, by name or by number."""
    if isinstance(move, str) and move in MOVE_NAMES:
        return MOVE_NAMES.index(move)
    if isinstance(move, int | np.integer) and not isinstance(move, bool) and 0 <= move < len(MOVE_NAMES):
        return int(move)
    raise ValueError(f"choose() returned {move!r}, which is not one of {', '.join(map(repr, MOVE_NAMES))}")
