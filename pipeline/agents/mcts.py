"""paclab's own search. Its playouts follow a short route, dodge, and hunt; it saves pellets for a full haul."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from pipeline.planning.errands import (
    Errands,
    nearest_held,
    new_errands,
    restart_errands,
    revise_errands,
    ticks_to_go,
    way_to,
)
from pipeline.planning.search import Search, SearchOptions, cleared_level, new_search
from sim.directions import MEMBERS, OPPOSITE, STILL, has, onward
from sim.jit import Array, Record, fields, new_record, rule
from sim.mazes.distances import FAR, food_distances, nearest_food
from sim.mazes.tables import NOTHING
from sim.pacman.rules import FIRST_GHOST_POINTS, ticks_left
from sim.pacman.state import NEVER, End, Game, Mode
from sim.pacman.threats import Radar, blue_left, margin, new_radar, safe_ticks, scan
from sim.pacman.world import World
from sim.settings import Share

VERSION = 1
Points = Annotated[float, Meta(ge=0, le=1e6)]
Ticks = Annotated[int, Meta(ge=1, le=10_000)]
ALARM = 4  # ticks within which a ghost makes a playout think again in mid-corridor
FADING = 14  # ticks of blue left from which it is a threat again
SIGHT = 30  # ticks within which a playout heeds a ghost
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


class Intent(IntEnum):
    GRAZE = 0  # follow the errands
    FORAGE = 1  # eat whatever is nearest, and keep well clear of ghosts
    STRIKE = 2  # eat the nearest held pellet, and chase
    LURK = 3  # wait beside it until a ghost is upon him, then the same


MIND = fields(intent="i4", errand="i4", pellet="i4", quarry="i4", horizon="i4")


class Tactics(NamedTuple):
    weights: Weights
    errands: Errands
    foods: Array  # int16[position, food]: distances
    radar: Radar
    mind: Record

    def begin(self, world: World, game: Game, seed: int) -> None:
        restart_errands(self.errands, game)

    def prepare(self, world: World, game: Game) -> int:
        revise_errands(self.errands, game)
        here = self.foods[game.pacman.position]
        pellet = nearest_held(self.errands, world, game, here, 0)
        hunters = blues = 0
        for index in range(len(game.ghosts)):
            hunters += game.ghosts[index].mode == Mode.HUNTING
            blues += game.ghosts[index].mode == Mode.BLUE
        can_strike = (
            pellet != NOTHING and here[pellet] < PELLET_RANGE and hunters >= min(2, len(game.ghosts)) and not blues
        )
        self.mind.quarry = pellet if can_strike else NOTHING
        self.mind.horizon = (
            self.weights.hunt_horizon if can_strike else max(self.weights.horizon, blue_left(game) * (blues > 0))
        )
        return 4 if can_strike else 3 if blues else 2 if hunters else 1

    def embark(self, intent: int) -> None:
        self.mind.intent, self.mind.errand = intent, 0
        self.mind.pellet = NOTHING if intent < Intent.STRIKE else self.mind.quarry

    def has_seen_enough(self, game: Game, future: Game) -> bool:
        now, then = game.status, future.status
        return then.tick - now.tick >= self.mind.horizon or then.deaths != now.deaths or then.level != now.level

    def playout(self, world: World, future: Game) -> int:
        here, heading = future.pacman.position, future.pacman.heading
        spot = world.maze.spots[here]
        ahead = MEMBERS[onward(spot.exits, heading), 0]
        threat, prey = _look(self, world, future, spot.next[ahead])
        meets_pellet = future.food[world.maze.spots[spot.next[ahead]].pellet]
        has_choice = spot.junction or heading == STILL or meets_pellet or _waits(self, future)
        if not (
            has_choice
            or threat <= self.radar.grasp + ALARM
            or prey != NO_PREY
            or _errand_is_behind(self, world, future, spot.next[ahead])
        ):
            return ahead
        self.radar.found.threats = 0
        if threat <= SIGHT:
            scan(self.radar, world, future, SIGHT)
        best, highest = ahead, -np.inf
        for direction in range(4):
            if has(spot.exits, direction):
                appeal = _progress(self, world, future, direction, prey) + _safety(self, world, future, direction)
                best, highest = (direction, appeal) if appeal > highest else (best, highest)
        return best

    def worth(self, world: World, game: Game, future: Game) -> float:
        weights, status = self.weights, future.status
        points = status.score - status.dot_score
        if cleared_level(world, game, future):
            return points - weights.tick_cost * status.tick
        to_go = ticks_to_go(self.errands, world, future if status.level == game.status.level else game)
        # A simulation that is cut short is charged for all its ticks, or dying would be a way to save time.
        ticks = min(self.mind.horizon, ticks_left(world, game))
        slack = ticks_left(world, game) - ticks - to_go - weights.spare_ticks
        value = points - weights.tick_cost * (game.status.tick + ticks + to_go) + weights.late_cost * min(slack, 0)
        value += _haul_to_come(self, world, future, slack) if status.level == game.status.level else 0
        if status.deaths != game.status.deaths or End.PLAYING < status.end < End.CLEARED:
            # The later a death, the likelier that a later search would have avoided it.
            value -= weights.death_cost * weights.death_decay ** (status.tick - game.status.tick)
        return value


NO_PREY = -1


@rule
def _look(tactics: Tactics, world: World, game: Game, position: int) -> tuple[int, int]:
    """The steps from a position to the nearest dangerous ghost, and the local position of a blue one to chase."""
    threat, prey, to_prey = FAR, NO_PREY, blue_left(game) if tactics.mind.intent >= Intent.STRIKE else 0
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode >= Mode.HUNTING or ghost.mode == Mode.LEAVING:
            local = world.maze.spots[ghost.position].local
            distance = tactics.radar.distances[position, local]
            if ghost.mode != Mode.BLUE or blue_left(game) < FADING:
                threat = min(threat, distance)
            if ghost.mode == Mode.BLUE and distance < to_prey:
                prey, to_prey = local, distance
    return threat, prey


@rule
def _waits(tactics: Tactics, game: Game) -> bool:
    pellet = tactics.mind.pellet
    return game.food[pellet] != 0 and tactics.foods[game.pacman.position, pellet] <= 2


@rule
def _next_errand(tactics: Tactics, game: Game) -> int:
    order, mind = tactics.errands.order, tactics.mind
    while order[mind.errand] != NOTHING and not game.food[order[mind.errand]]:
        mind.errand += 1
    return order[mind.errand]


@rule
def _errand_is_behind(tactics: Tactics, world: World, game: Game, ahead: int) -> bool:
    """Only just after a meal: at other times he is on this way for a reason."""
    if game.status.last_points != game.status.tick or tactics.mind.intent == Intent.FORAGE:
        return False
    errand, errands = _next_errand(tactics, game), tactics.errands
    return way_to(errands, world, game, ahead, errand) > way_to(errands, world, game, game.pacman.position, errand)


@rule
def _progress(tactics: Tactics, world: World, game: Game, direction: int, prey: int) -> float:
    """About 1 for a step towards what he is after, and -1 for one away from it."""
    mind, errands, here = tactics.mind, tactics.errands, game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    bias = -0.3 * (direction == OPPOSITE[game.pacman.heading])
    errand, pellet = _next_errand(tactics, game), world.maze.spots[ahead].pellet
    if game.food[pellet] and errands.held[game.status.board, pellet]:
        is_wanted = (
            mind.intent == Intent.STRIKE and pellet == mind.pellet if errand or mind.intent == Intent.LURK else True
        )
        if not is_wanted:
            return 5.0 if margin(tactics.radar, here, 2) <= 0 else -3.0
    if prey != NO_PREY:
        return bias + 2 * (tactics.radar.distances[here, prey] - tactics.radar.distances[ahead, prey])
    if game.food[mind.pellet] or not errand:
        target = mind.pellet if game.food[mind.pellet] else nearest_held(errands, world, game, tactics.foods[here], 0)
        return bias + tactics.foods[here, target] - tactics.foods[ahead, target]
    if mind.intent == Intent.FORAGE:
        board = world.maze.boards[game.status.board]
        return (
            bias
            + 2
            - 4 * min(nearest_food(errands.distances[ahead], game.food, board.pellets + 1, board.foods), 40) / 40
            - 2 * (direction == OPPOSITE[game.pacman.heading])
        )
    return bias + min(
        max(way_to(errands, world, game, here, errand) - way_to(errands, world, game, ahead, errand), -1), 1
    )


@rule
def _safety(tactics: Tactics, world: World, game: Game, direction: int) -> float:
    radar, here = tactics.radar, game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    if not radar.found.threats or game.food[world.maze.spots[ahead].pellet]:
        return 0.0
    room = margin(radar, ahead, 1)
    if room <= 0:
        return -40.0 + 3 * room
    if _waits(tactics, game):
        return 0.0
    dread, reach = (30.0, 40) if tactics.mind.intent == Intent.FORAGE else (15.0, 24)
    return -dread * max(1 - max(safe_ticks(radar, world, here, direction), 0) / reach, 0.0) ** 2


@rule
def _haul_to_come(tactics: Tactics, world: World, game: Game, slack: int) -> float:
    """The ghost points that the held pellets may still bring."""
    status, rules, weights = game.status, world.rules, tactics.weights
    board, pellets = world.maze.boards[status.board], 0
    for pellet in range(1, board.pellets + 1):
        pellets += game.food[pellet] & tactics.errands.held[status.board, pellet]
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


def build(options: Options, world: World) -> Search:
    held = options.held_pellets if options.held_pellets is not None else 60 if world.rules.on_schedule else 2
    tactics = Tactics(
        weights=Weights(*(getattr(options, name) for name in Weights._fields)),
        errands=new_errands(world, held if world.rules.ghosts else 0),
        foods=food_distances(world.maze),
        radar=new_radar(world),
        mind=new_record(MIND),
    )
    return new_search(tactics, options, world)
