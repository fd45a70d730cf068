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
LIFE, OUTCOME = 1500, 10_000


@implements(Tactics)
class Textbook(NamedTuple):
    stream: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def playout(self, world: World, future: Game) -> int:
        ways = onward(world.maze.spots[future.pacman.position].exits, future.pacman.heading)
        return MEMBERS[ways, 0] if COUNT[ways] == 1 else draw_direction(self.stream, ways)

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        return future.status.level != game.status.level

    def evaluate(self, world: World, game: Game, future: Game) -> float:
        """Clearing the level wins, and any other ending loses. A stall costs a life, or it would beat dying."""
        status = future.status
        won = cleared_level(world, game, future)
        lives_lost = status.deaths + (status.end == End.STALL or status.end == End.SCORE_STALL)
        return status.score - LIFE * lives_lost + (OUTCOME if won else -OUTCOME)


def build(options: Options, world: World) -> Search:
    return new_search(Textbook(new_stream()), options, world)
