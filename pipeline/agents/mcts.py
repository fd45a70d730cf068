"""paclab's own search. It plays futures out with intent, and saves pellets for a full haul."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from pipeline.agents.planning.food_order import (
    nearest_held,
    new_food_order,
    restart_food_order,
    revise_food_order,
    ticks_to_go,
)
from pipeline.agents.planning.playouts import MIND, Guide, Intent, guided_move
from pipeline.agents.planning.route import solver_version
from pipeline.agents.planning.search import Search, SearchOptions, Tactics, cleared_level, new_search
from pipeline.config.schema import Config
from sim.chance import PlayerSeeds
from sim.jit import new_record, rule
from sim.mazes.distances import food_distances
from sim.mazes.tables import NOTHING
from sim.pacman.rules import FIRST_GHOST_POINTS, ticks_left
from sim.pacman.state import NEVER, End, Game, Mode
from sim.pacman.threats import blue_left, new_threat_map
from sim.pacman.world import World
from sim.parts import implements
from sim.settings import Share

VERSION = 2
Points = Annotated[float, Meta(ge=0, le=1e6)]
Ticks = Annotated[int, Meta(ge=1, le=10_000)]
PELLET_RANGE = 45  # ticks within which a held pellet is worth a thought


class Options(SearchOptions, frozen=True):
    horizon: Ticks
    hunt_horizon: Ticks
    held_pellets: Annotated[int, Meta(ge=0, le=60)] | None
    haul_share: Share
    death_cost: Points
    death_decay: Share
    tick_cost: Points
    late_cost: Points
    spare_ticks: Ticks
    hunt_ticks: Ticks


class Weights(NamedTuple):
    horizon: int
    hunt_horizon: int
    haul_share: float
    death_cost: float
    death_decay: float
    tick_cost: float
    late_cost: float
    spare_ticks: int
    hunt_ticks: int


@implements(Tactics)
class GuidedTactics(NamedTuple):
    weights: Weights
    guide: Guide

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        restart_food_order(self.guide.food_order, game)

    def prepare(self, world: World, game: Game) -> int:
        revise_food_order(self.guide.food_order, game)
        here = self.guide.foods[game.pacman.position]
        pellet = nearest_held(self.guide.food_order, world, game, here, 0)
        hunters = blues = 0
        for index in range(len(game.ghosts)):
            hunters += game.ghosts[index].mode == Mode.HUNTING
            blues += game.ghosts[index].mode == Mode.BLUE
        can_strike = (
            pellet != NOTHING and here[pellet] < PELLET_RANGE and hunters >= min(2, len(game.ghosts)) and not blues
        )
        self.guide.mind.quarry = pellet if can_strike else NOTHING
        self.guide.mind.horizon = (
            self.weights.hunt_horizon if can_strike else max(self.weights.horizon, blue_left(game) * (blues > 0))
        )
        return 4 if can_strike else 3 if blues else 2 if hunters else 1

    def start_rollout(self, intent: int) -> None:
        self.guide.mind.intent, self.guide.mind.place = intent, 0
        self.guide.mind.pellet = NOTHING if intent < Intent.STRIKE else self.guide.mind.quarry

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        now, then = game.status, future.status
        return then.tick - now.tick >= self.guide.mind.horizon or then.deaths != now.deaths or then.level != now.level

    def playout(self, world: World, future: Game) -> int:
        return guided_move(self.guide, world, future)

    def evaluate(self, world: World, game: Game, future: Game) -> float:
        weights, status = self.weights, future.status
        points = status.score - status.dot_score
        if cleared_level(world, game, future):
            return points - weights.tick_cost * status.tick
        to_go = ticks_to_go(self.guide.food_order, world, future if status.level == game.status.level else game)
        # A simulation that is cut short is charged for all its ticks, or dying would be a way to save time.
        ticks = min(self.guide.mind.horizon, ticks_left(world, game))
        slack = ticks_left(world, game) - ticks - to_go - weights.spare_ticks
        value = points - weights.tick_cost * (game.status.tick + ticks + to_go) + weights.late_cost * min(slack, 0)
        value += _haul_to_come(self, world, future, slack) if status.level == game.status.level else 0
        if status.deaths != game.status.deaths or End.PLAYING < status.end < End.CLEARED:
            # The later a death, the likelier that a later search would have avoided it.
            value -= weights.death_cost * weights.death_decay ** (status.tick - game.status.tick)
        return value

    def describe(self, intent: int) -> str:
        return f"; it means to {Intent(intent).name.lower()}"


@rule
def _haul_to_come(tactics: GuidedTactics, world: World, game: Game, slack: int) -> float:
    """The ghost points that the held pellets may still bring."""
    status, rules, weights = game.status, world.rules, tactics.weights
    board, pellets = world.maze.boards[status.board], 0
    for pellet in range(1, board.pellets + 1):
        pellets += game.food[pellet] & tactics.guide.food_order.held[status.board, pellet]
    pellets = min(pellets, board.foods - status.eaten - 1)  # the last food ends the level
    ghosts = len(game.ghosts)
    if not rules.on_schedule:
        # The timer lets out one ghost at a time, so there is time for one good haul at most.
        out = 0
        for index in range(len(game.ghosts)):
            out += game.ghosts[index].mode >= Mode.HUNTING or game.ghosts[index].mode == Mode.LEAVING
        wait = rules.release_ticks if status.next_release == NEVER else status.next_release - status.tick
        releases = (ticks_left(world, game) - weights.hunt_ticks - wait) // rules.release_ticks + 1
        ghosts, pellets = min(ghosts, out + max(releases, 0)), min(pellets, 1)
    chance = min(max(slack / weights.hunt_ticks + 0.5, 0.0), 1.0)
    return weights.haul_share * chance * pellets * FIRST_GHOST_POINTS * (2**ghosts - 1)


def fingerprint(options: Options) -> object:
    return solver_version()


def idle(config: Config) -> tuple[str, ...]:
    """Its settings that have no effect in this run."""
    return (
        ()
        if config.ghosts.count
        else ("agent.held_pellets", "agent.haul_share", "agent.hunt_horizon", "agent.hunt_ticks")
    )


def build(options: Options, world: World) -> Search:
    held = options.held_pellets if options.held_pellets is not None else 60 if world.rules.on_schedule else 2
    threat_map = new_threat_map(world)  # first, since it refuses a maze that is too large
    food_order = new_food_order(world, held if world.rules.ghosts else 0)
    guide = Guide(food_order, food_distances(world.maze), threat_map, new_record(MIND))
    weights = Weights(*(getattr(options, name) for name in Weights._fields))
    return new_search(GuidedTactics(weights, guide), options, world)
