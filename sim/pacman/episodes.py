"""The episode loop, and what it asks of an agent."""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np

from sim.actions import MOVE_LETTERS
from sim.chance import PlayerSeeds, Purpose, draw_seeds, player_seeds
from sim.drawing.marks import Explanation
from sim.jit import Array, copy_into, fields, kernel, rule, signed
from sim.mazes.layout import TILE
from sim.pacman.rules import advance, start
from sim.pacman.state import STATUS, End, Game, Mode
from sim.pacman.users.routine import blamed
from sim.pacman.world import World

EPISODE_SEED = fields(seed="i8", board="i8")  # all that tells one episode from another
_LETTERS = bytes.maketrans(bytes(range(4)), MOVE_LETTERS.encode())


class Agent(Protocol):
    """What plays Pac-Man. It leaves `game` as it is, and finds the game's random stream blanked."""

    def load_genome(self, genome: int) -> None:
        """Become the given member of a population."""

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        """Get ready for an episode or its next level."""

    @abstractmethod
    def choose(self, world: World, game: Game) -> int:
        """The direction that Pac-Man requests."""

    def explain(self, world: World, game: Game) -> Explanation:
        """For the viewer: why it has just chosen as it did. It is never compiled."""
        return Explanation([], "this agent keeps no plan")


class Outcomes(NamedTuple):
    """How each genome's episodes went. An agent that is no population counts as one genome."""

    status: Array  # STATUS[genome, episode], at the end
    food: Array  # uint8[genome, episode, food]: what was left
    actions: Array  # uint8[genome, episode, tick]

    def actions_as_text(self, genome: int, episode: int, ticks: int) -> str:
        """The first `ticks` requests of an episode, with a letter for each."""
        return self.actions[genome, episode, :ticks].tobytes().translate(_LETTERS).decode()


def new_outcomes(world: World, genomes: int, episodes: int) -> Outcomes:
    """Room for the outcomes of so many genomes and episodes, which `play_genomes` fills."""
    return Outcomes(
        np.zeros((genomes, episodes), STATUS),
        np.empty((genomes, episodes, world.maze.foods.shape[1]), np.uint8),
        np.empty((genomes, episodes, world.rules.max_ticks * world.rules.levels), np.uint8),
    )


def draw_episode_seeds(world: World, run_seed: int, purpose: Purpose, count: int, batch: int = 0) -> Array:
    """The seed and the board of each of `count` episodes, which take turns on the maze's boards."""
    episode_seeds = np.zeros(count, EPISODE_SEED)
    episode_seeds["seed"] = draw_seeds(run_seed, purpose, count, batch)
    episode_seeds["board"] = np.arange(count) % world.openings
    return episode_seeds


def play(agent: Any, world: World, episode_seeds: Array) -> Outcomes:
    """Play one agent's episodes."""
    outcomes = new_outcomes(world, 1, len(episode_seeds))
    play_genomes(agent, world, world.new_game(), episode_seeds, outcomes, np.zeros(1, np.int64))
    return outcomes


def play_genomes(
    agent: Any, world: World, game: Game, episode_seeds: Array, outcomes: Outcomes, genomes: Array
) -> None:
    """Play every episode with each of the genomes, and fill their part of `outcomes`."""
    try:
        _play_genomes(agent, world, game, episode_seeds, outcomes, genomes)
    except Exception as error:
        raise blamed(error, agent, world) from None


@kernel
def _play_genomes(
    agent: Any, world: World, game: Game, episode_seeds: Array, outcomes: Outcomes, genomes: Array
) -> None:
    for genome in genomes:
        agent.load_genome(genome)
        for episode in range(len(episode_seeds)):
            start(world, game, episode_seeds[episode].board, episode_seeds[episode].seed)
            _play_episode(agent, world, game, episode_seeds[episode].seed, outcomes.actions[genome, episode])
            outcomes.status[genome, episode] = game.status
            copy_into(outcomes.food[genome, episode], game.food)


@rule
def _play_episode(agent: Any, world: World, game: Game, seed: int, actions: Array) -> None:
    while game.status.end == End.PLAYING:
        request = consult(agent, world, game, seed)
        actions[game.status.tick] = request
        advance(world, game, request)
        tally_stacking(game)


@rule
def consult(agent: Any, world: World, game: Game, seed: int) -> int:
    """The agent's next move. It is shown neither the game's random stream nor the episode's seed."""
    stream = game.status.random
    game.status.random = 0
    if game.status.tick == game.status.level_start:
        agent.reset(world, game, player_seeds(seed + signed(game.status.level)))
    request = agent.choose(world, game)
    game.status.random = stream
    return request


@rule
def tally_stacking(game: Game) -> None:
    """Count this tick in `pack_ticks` if two ghosts hunt, and in `stacked_ticks` if two hunting ones overlap."""
    hunters = 0
    for index in range(len(game.ghosts)):
        hunters += game.ghosts[index].mode == Mode.HUNTING
    if hunters < 2:
        return
    stacked = False
    for index in range(1, len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode == Mode.HUNTING:
            for earlier in range(index):  # without branches, since it runs for each pair on most ticks
                other = game.ghosts[earlier]
                overlaps = (abs(ghost.x - other.x) < 2 * TILE) & (abs(ghost.y - other.y) < 2 * TILE)
                stacked |= overlaps & (other.mode == Mode.HUNTING)
    game.status.pack_ticks += 1
    game.status.stacked_ticks += stacked
