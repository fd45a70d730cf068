"""The episode loop. An agent is a NamedTuple with the methods below."""

from typing import Any, NamedTuple

import numpy as np

from sim.chance import Purpose, draw_seeds
from sim.directions import LETTERS
from sim.jit import Array, copy_into, declare_method, fields, kernel, rule
from sim.mazes.layout import TILE
from sim.pacman.rules import advance, start
from sim.pacman.state import STATUS, End, Game, Mode
from sim.pacman.world import World

FIXTURE = fields(seed="i8", board="i8")  # all that tells one episode from another
_SPELLING = bytes.maketrans(bytes(range(4)), LETTERS.encode())


@declare_method
def enter(self: Any, entrant: int) -> None:
    """Become the given member of a population."""


@declare_method
def begin(self: Any, world: World, game: Game, seed: int) -> None:
    """Get ready for an episode or its next level."""


@declare_method
def choose(self: Any, world: World, game: Game) -> int:
    """The direction that Pac-Man requests. Every agent has this; it leaves `game` and its stream alone."""
    raise NotImplementedError


class Outcomes(NamedTuple):
    status: Array  # STATUS[entrant, episode], at the end
    food: Array  # uint8[entrant, episode, food]: what was left
    actions: Array  # uint8[entrant, episode, tick]

    def spelt_actions(self, entrant: int, episode: int, ticks: int) -> str:
        return self.actions[entrant, episode, :ticks].tobytes().translate(_SPELLING).decode()


def new_outcomes(world: World, entrants: int, episodes: int) -> Outcomes:
    return Outcomes(
        np.zeros((entrants, episodes), STATUS),
        np.empty((entrants, episodes, world.maze.foods.shape[1]), np.uint8),
        np.empty((entrants, episodes, world.rules.max_ticks * world.rules.levels), np.uint8),
    )


def draw_fixtures(world: World, run_seed: int, purpose: Purpose, count: int, batch: int = 0) -> Array:
    """Episodes that take turns on the maze's boards."""
    fixtures = np.zeros(count, FIXTURE)
    fixtures["seed"] = draw_seeds(run_seed, purpose, count, batch)
    fixtures["board"] = np.arange(count) % world.openings
    return fixtures


def play(agent: Any, world: World, fixtures: Array) -> Outcomes:
    """One agent's episodes."""
    outcomes = new_outcomes(world, 1, len(fixtures))
    play_entrants(agent, world, world.new_game(), fixtures, outcomes, np.zeros(1, np.int64))
    return outcomes


@kernel
def play_entrants(agent: Any, world: World, game: Game, fixtures: Array, outcomes: Outcomes, entrants: Array) -> None:
    """Each of the entrants plays every fixture, and fills its part of `outcomes`."""
    for entrant in entrants:
        agent.enter(entrant)
        for episode in range(len(fixtures)):
            start(world, game, fixtures[episode].board, fixtures[episode].seed)
            _play_episode(agent, world, game, fixtures[episode].seed, outcomes.actions[entrant, episode])
            outcomes.status[entrant, episode] = game.status
            copy_into(outcomes.food[entrant, episode], game.food)


@rule
def _play_episode(agent: Any, world: World, game: Game, seed: int, actions: Array) -> None:
    while game.status.end == End.PLAYING:
        if game.status.tick == game.status.level_start:
            agent.begin(world, game, seed + game.status.level)
        request = agent.choose(world, game)
        actions[game.status.tick] = request
        advance(world, game, request)
        tally_stacking(game)


@rule
def tally_stacking(game: Game) -> None:
    pack = stacked = False
    for index in range(1, len(game.ghosts)):
        ghost = game.ghosts[index]
        for earlier in range(index if ghost.mode == Mode.HUNTING else 0):
            other = game.ghosts[earlier]
            both = other.mode == Mode.HUNTING
            pack |= both
            stacked |= both & (abs(ghost.x - other.x) < 2 * TILE) & (abs(ghost.y - other.y) < 2 * TILE)
    game.status.pack_ticks += pack
    game.status.stacked_ticks += stacked
