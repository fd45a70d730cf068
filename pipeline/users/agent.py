"""A user's own agent: a plain Python class with `choose(game)`, named as FILE.py:Class."""

from typing import Any

import numpy as np

from pipeline.users import classes
from pipeline.users.game_view import GameView, Tables
from pipeline.users.host import Code
from pipeline.users.loading import own_seed, seed_global_streams
from pipeline.users.process import UserProcess, naming_the_limit
from sim.actions import MOVE_NAMES
from sim.jit import Array
from sim.pacman.driver import Driver
from sim.pacman.episodes import Outcomes, new_outcomes
from sim.pacman.setup import Setup
from sim.pacman.state import STATUS
from sim.pacman.world import World, build_world
from sim.parts import Part
from sim.references import UserOptions

VERSION = 2
Options = UserOptions
describe = classes.describe

OBSERVATION_SETTINGS = ("ai", "inputs", "control")
LEARNING_SETTINGS = (*OBSERVATION_SETTINGS, "evolution.replicates", "evolution.validation_episodes")

_DIRECTIONS = {name: direction for direction, name in enumerate(MOVE_NAMES)}


def adapt(part: Part, options: UserOptions) -> Part:
    """The part that this class is. One that learns or observes reads the settings of the environment."""
    if classes.LEARNS in options.traits:
        return part._replace(reads=LEARNING_SETTINGS, trains_itself=True)
    return part._replace(reads=OBSERVATION_SETTINGS) if classes.OBSERVES in options.traits else part


class Episodes:
    """The episodes that an agent plays in its own process, where a move costs no message."""

    def __init__(self, setup: Setup, observes: bool) -> None:
        if observes:
            self.driver = Driver(*setup.build(), setup.control)
        else:
            self.driver = Driver(build_world(setup.layouts, setup.rules, setup.ghosts))
        self.tables = Tables(self.driver, observes)

    def begin(self, seed: int, board: int) -> GameView:
        """Start an episode, and seed the streams that the agent may draw from."""
        self.driver.reset(seed, board)
        return GameView(self.tables, seed_global_streams(own_seed(seed)))

    def play(self, code: Code, player: Any, view: GameView) -> tuple[bytes, bytes]:
        """Play the episode to its end, and return its last status and its actions."""
        driver = self.driver
        beat, show, choose, step = code.beat, self.tables.show, player.choose, driver.step
        end = 0
        try:
            while not end:
                beat()
                show()
                move = choose(view)
                end = step(_direction(move))[3]
        except BaseException:
            code.remark = f" (on tick {view.tick + 1})"
            raise
        return driver.game.status.tobytes(), driver.actions[: driver.game.status.tick].tobytes()


class EpisodeService:
    """Plays a user's agent that does not learn."""

    def __init__(self, setup: Setup, observes: bool) -> None:
        self.episodes = Episodes(setup, observes)

    def play(self, code: Code, seed: int, board: int) -> tuple[bytes, bytes]:
        """Play an episode with a new instance of the agent."""
        view = self.episodes.begin(seed, board)
        code.beat()
        return self.episodes.play(code, code.create(), view)


def play(
    process: UserProcess, method: str, is_last: bool, seconds: float | None, world: World, episode_seeds: Array
) -> Outcomes:
    """Play episodes by a method of a service. With `is_last` each is a round, so that none depends on those before."""
    outcomes = new_outcomes(world, 1, len(episode_seeds))
    with naming_the_limit():
        played = process.ask_each(method, episode_seeds.tolist(), seconds, is_last)
    for episode, (status, actions) in enumerate(played):
        outcomes.status[0, episode] = np.frombuffer(status, STATUS)[0]
        outcomes.actions[0, episode, : len(actions)] = np.frombuffer(actions, np.uint8)
    return outcomes


def _direction(move: Any) -> int:
    """The number of the move that an agent returned, by name or by number. A library may give that as an array."""
    if isinstance(move, str) and move in _DIRECTIONS:
        return _DIRECTIONS[move]
    number = move.item() if getattr(move, "shape", None) in ((), (1,)) else move
    if isinstance(number, int) and not isinstance(number, bool) and 0 <= number < len(MOVE_NAMES):
        return int(number)
    raise ValueError(f"choose() returned {move!r}, which is not one of {', '.join(map(repr, MOVE_NAMES))}")
