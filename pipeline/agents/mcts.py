"""paclab's own tree search. Its playouts follow an intent, and it holds pellets back to catch many ghosts at once."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from pipeline.agents.planning.food_order import (
    nearest_held,
    new_food_order,
    restart_food_order,
    revise_food_order,
    ticks_to_go,
)
from pipeline.agents.planning.playouts import PLAYOUT_STATE, Guide, Intent, guided_move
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
STRIKE_RANGE = 45  # ticks within which it considers striking at a held pellet
STRIKE_HUNTERS = 2  # the ghosts that must be hunting for that, if the game has so many
MAX_HELD = 60  # pellets; the default where eaten ghosts are soon back
DEFAULT_HELD = 2  # the default elsewhere
CHANCE_WITHOUT_SLACK = 0.5  # that a hunt fits in, when there is only just time to clear the board
UP_TO_GRAZE, UP_TO_FORAGE, UP_TO_STRIKE, UP_TO_LURK = 1, 2, 3, 4  # how many of the intents a search tries


class Options(SearchOptions, frozen=True):
    """The settings in conf/agent/mcts.yaml."""

    horizon: Ticks
    hunt_horizon: Ticks
    held_pellets: Annotated[int, Meta(ge=0, le=MAX_HELD)] | None
    haul_share: Share
    death_cost: Points
    death_decay: Share
    tick_cost: Points
    late_cost: Points
    spare_ticks: Ticks
    hunt_ticks: Ticks


class Weights(NamedTuple):
    """The options of the same names, in a form that compiled code can read."""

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
    """Tactics whose playouts follow an `Intent`, and are valued by ghost points, time and deaths."""

    weights: Weights
    guide: Guide

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        restart_food_order(self.guide.food_order, game)

    def prepare(self, world: World, game: Game) -> int:
        revise_food_order(self.guide.food_order, game)
        distances = self.guide.food_distances[game.pacman.position]
        pellet = nearest_held(self.guide.food_order, world, game, distances, 0)
        hunters = blues = 0
        for index in range(len(game.ghosts)):
            if game.ghosts[index].mode == Mode.HUNTING:
                hunters += 1
            elif game.ghosts[index].mode == Mode.BLUE:
                blues += 1
        state = self.guide.state
        is_in_range = pellet != NOTHING and distances[pellet] < STRIKE_RANGE
        if is_in_range and hunters >= min(STRIKE_HUNTERS, len(game.ghosts)) and not blues:
            state.pellet_in_range = pellet
            state.horizon = self.weights.hunt_horizon
            return UP_TO_LURK
        state.pellet_in_range = NOTHING
        if blues:
            state.horizon = max(self.weights.horizon, blue_left(game))
            return UP_TO_STRIKE
        state.horizon = self.weights.horizon
        if hunters:
            return UP_TO_FORAGE
        return UP_TO_GRAZE

    def start_playout(self, intent: int) -> None:
        state = self.guide.state
        state.intent = intent
        state.place = 0
        state.target_pellet = NOTHING if intent < Intent.STRIKE else state.pellet_in_range

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        now, then = game.status, future.status
        return then.tick - now.tick >= self.guide.state.horizon or then.deaths != now.deaths or then.level != now.level

    def playout(self, world: World, future: Game) -> int:
        return guided_move(self.guide, world, future)

    def evaluate(self, world: World, game: Game, future: Game) -> float:
        weights = self.weights
        status = future.status
        points = status.score - status.dot_score
        if cleared_level(world, game, future):
            return points - weights.tick_cost * status.tick
        is_same_level = status.level == game.status.level
        to_go = ticks_to_go(self.guide.food_order, world, future if is_same_level else game)
        # A simulation that is cut short is charged for all its ticks, or dying would be a way to save time.
        ticks = min(self.guide.state.horizon, ticks_left(world, game))
        slack = ticks_left(world, game) - ticks - to_go - weights.spare_ticks
        value = points - weights.tick_cost * (game.status.tick + ticks + to_go) + weights.late_cost * min(slack, 0)
        if is_same_level:
            value += _haul_to_come(self, world, future, slack)
        if status.deaths != game.status.deaths or End.PLAYING < status.end < End.CLEARED:
            # The later a death, the likelier that a later search would have avoided it.
            value -= weights.death_cost * weights.death_decay ** (status.tick - game.status.tick)
        return value

    def describe(self, intent: int) -> str:
        return f"; it means to {Intent(intent).name.lower()}"


@rule
def _haul_to_come(tactics: GuidedTactics, world: World, game: Game, slack: int) -> float:
    """The ghost points that the held pellets may still bring."""
    status = game.status
    rules = world.rules
    weights = tactics.weights
    board = world.maze.boards[status.board]
    pellets = 0
    for pellet in range(1, board.pellets + 1):
        if game.food[pellet] and tactics.guide.food_order.held[status.board, pellet]:
            pellets += 1
    pellets = min(pellets, board.foods - status.eaten - 1)  # the last food ends the level
    ghosts = len(game.ghosts)
    if not rules.on_schedule:
        # The timer lets out one ghost at a time, so there is time for one good haul at most.
        out = 0
        for index in range(len(game.ghosts)):
            if game.ghosts[index].mode >= Mode.HUNTING or game.ghosts[index].mode == Mode.LEAVING:
                out += 1
        wait = rules.release_ticks if status.next_release == NEVER else status.next_release - status.tick
        releases = (ticks_left(world, game) - weights.hunt_ticks - wait) // rules.release_ticks + 1
        ghosts = min(ghosts, out + max(releases, 0))
        pellets = min(pellets, 1)
    chance = min(max(slack / weights.hunt_ticks + CHANCE_WITHOUT_SLACK, 0.0), 1.0)
    return weights.haul_share * chance * pellets * FIRST_GHOST_POINTS * (2**ghosts - 1)


def fingerprint(options: Options) -> object:
    """What else identifies its play: the version of the route's solver."""
    return solver_version()


def idle(config: Config) -> tuple[str, ...]:
    """Its settings that have no effect in this run."""
    if config.ghosts.count:
        return ()
    return ("agent.held_pellets", "agent.haul_share", "agent.hunt_horizon", "agent.hunt_ticks")


def build(options: Options, world: World) -> Search:
    """A tree search with guided tactics."""
    held = options.held_pellets
    if held is None:
        held = MAX_HELD if world.rules.on_schedule else DEFAULT_HELD
    threat_map = new_threat_map(world)  # first, since it refuses a maze that is too large
    food_order = new_food_order(world, held if world.rules.ghosts else 0)
    guide = Guide(food_order, food_distances(world.maze), threat_map, new_record(PLAYOUT_STATE))
    weights = Weights(*(getattr(options, name) for name in Weights._fields))
    return new_search(GuidedTactics(weights, guide), options, world)
