"""A user's own agent: a plain Python class with `choose(game)`, named as FILE.py:Class."""

import inspect
from typing import Any, NamedTuple

import numpy as np

from pipeline.agents.view import MOVES, GameView, MazeView
from pipeline.user_code import UserOptions, blame, code_digest, file_of, load_named, seed_global_streams
from sim.errors import InputError
from sim.jit import Array
from sim.pacman.driver import Driver
from sim.pacman.episodes import Outcomes, new_outcomes
from sim.pacman.world import World

VERSION = 1
Options = UserOptions


class UserAgent(NamedTuple):
    options: Options
    driver: Driver
    maze: MazeView


def default_arguments(reference: str) -> dict[str, Any]:
    """The class's keyword arguments with plain defaults, which become its settings."""
    parameters = inspect.signature(load_named(reference)).parameters.values()
    return {each.name: each.default for each in parameters if isinstance(each.default, int | float | str | None)}


def fingerprint(options: Options) -> object:
    return code_digest(options.name)


def build(options: Options, world: World) -> UserAgent:
    return UserAgent(options, Driver(world), MazeView(world))


def play(agent: UserAgent, world: World, fixtures: Array) -> Outcomes:
    """Each episode gets a new instance, so that none depends on those before it."""
    outcomes, driver, reference = new_outcomes(world, 1, len(fixtures)), agent.driver, agent.options.name
    for episode, (seed, board) in enumerate(fixtures.tolist()):
        driver.reset(seed, board)
        view, actions = GameView(agent.maze, driver.game, seed_global_streams(seed)), []
        try:
            player = load_named(reference)(**agent.options.arguments)
            while True:
                actions.append(_direction(player.choose(view)))
                if driver.step(actions[-1])[-1]:
                    break
        except (Exception, SystemExit) as error:
            raise InputError(f"{blame(error, file_of(reference))} (on tick {view.tick + 1})") from error
        outcomes.status[0, episode], outcomes.actions[0, episode, : len(actions)] = driver.game.status, actions
    return outcomes


def _direction(move: Any) -> int:
    if isinstance(move, str) and move in MOVES:
        return MOVES.index(move)
    if isinstance(move, int | np.integer) and not isinstance(move, bool) and 0 <= move < len(MOVES):
        return int(move)
    raise ValueError(f"choose() returned {move!r}, which is not one of {', '.join(map(repr, MOVES))}")
