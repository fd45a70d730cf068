"""The textbook search: random playouts to the end of the game, valued by the published formula."""

from typing import NamedTuple

from pipeline.agents.planning.search import Search, SearchOptions, Tactics, cleared_level, new_search
from sim.chance import PlayerSeeds, new_stream, seed_player
from sim.directions import COUNT, MEMBERS, draw_direction, onward
from sim.jit import Record
from sim.pacman.state import End, Game
from sim.pacman.world import World
from sim.parts import implements

VERSION = 1
Options = SearchOptions
LIFE_COST = 1500  # points
OUTCOME_VALUE = 10_000  # points, added for a win and taken off for a loss


@implements(Tactics)
class Textbook(NamedTuple):
    """The tactics of plain UCT: playouts take a random way at each junction, and never turn back by choice."""

    stream: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def playout(self, world: World, future: Game) -> int:
        ways = onward(world.maze.spots[future.pacman.position].exits, future.pacman.heading)
        return MEMBERS[ways, 0] if COUNT[ways] == 1 else draw_direction(self.stream, ways)

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        return future.status.level != game.status.level

    def evaluate(self, world: World, game: Game, future: Game) -> float:
        """The score, less the lives lost, plus the outcome: clearing the level wins, and any other ending loses."""
        status = future.status
        value = status.score - LIFE_COST * status.deaths
        if status.end == End.STALL or status.end == End.SCORE_STALL:
            value -= LIFE_COST  # or stalling would beat dying
        if cleared_level(world, game, future):
            return value + OUTCOME_VALUE
        return value - OUTCOME_VALUE


def build(options: Options, world: World) -> Search:
    """A tree search with the textbook's tactics."""
    return new_search(Textbook(new_stream()), options, world)
