"""How Pac-Man moves in the playouts of `agent=mcts`: after the next food or his prey, and away from ghosts."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pipeline.agents.planning.food_order import FoodOrder, nearest_held, way_to
from sim.actions import STILL
from sim.directions import MEMBERS, OPPOSITE, has, onward
from sim.jit import Array, Record, fields, rule
from sim.mazes.distances import FAR, nearest_food
from sim.mazes.tables import NOTHING
from sim.pacman.state import Game, Mode
from sim.pacman.threats import ThreatMap, blue_left, margin, safe_ticks, scan
from sim.pacman.world import World

ALARM = 4  # ticks within which a ghost makes a playout think again in mid-corridor
FADING = 14  # ticks of blue left from which it is a threat again
SIGHT = 30  # ticks within which a playout heeds a ghost
NO_PREY = -1


class Intent(IntEnum):
    GRAZE = 0  # follow the food order
    FORAGE = 1  # eat whatever is nearest, and keep well clear of ghosts
    STRIKE = 2  # eat the nearest held pellet, and chase
    LURK = 3  # wait beside it until a ghost is upon him, then the same


MIND = fields(intent="i4", place="i4", pellet="i4", quarry="i4", horizon="i4")


class Guide(NamedTuple):
    food_order: FoodOrder
    foods: Array  # int16[position, food]: distances
    threat_map: ThreatMap
    mind: Record


@rule
def guided_move(guide: Guide, world: World, future: Game) -> int:
    here, heading = future.pacman.position, future.pacman.heading
    spot = world.maze.spots[here]
    ahead = MEMBERS[onward(spot.exits, heading), 0]
    threat, prey = _look(guide, world, future, spot.next[ahead])
    meets_pellet = future.food[world.maze.spots[spot.next[ahead]].pellet]
    has_choice = spot.junction or heading == STILL or meets_pellet or _waits(guide, future)
    if not (
        has_choice
        or threat <= guide.threat_map.catch_radius + ALARM
        or prey != NO_PREY
        or _next_food_is_behind(guide, world, future, spot.next[ahead])
    ):
        return ahead
    guide.threat_map.found.threats = 0
    if threat <= SIGHT:
        scan(guide.threat_map, world, future, SIGHT)
    best, highest = ahead, -np.inf
    for direction in range(4):
        if has(spot.exits, direction):
            appeal = _progress(guide, world, future, direction, prey) + _safety(guide, world, future, direction)
            best, highest = (direction, appeal) if appeal > highest else (best, highest)
    return best


@rule
def _look(guide: Guide, world: World, game: Game, position: int) -> tuple[int, int]:
    """The steps from a position to the nearest dangerous ghost, and the local position of a blue one to chase."""
    threat, prey, to_prey = FAR, NO_PREY, blue_left(game) if guide.mind.intent >= Intent.STRIKE else 0
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode >= Mode.HUNTING or ghost.mode == Mode.LEAVING:
            local = world.maze.spots[ghost.position].local
            distance = guide.threat_map.distances[position, local]
            if ghost.mode != Mode.BLUE or blue_left(game) < FADING:
                threat = min(threat, distance)
            if ghost.mode == Mode.BLUE and distance < to_prey:
                prey, to_prey = local, distance
    return threat, prey


@rule
def _waits(guide: Guide, game: Game) -> bool:
    pellet = guide.mind.pellet
    return game.food[pellet] != 0 and guide.foods[game.pacman.position, pellet] <= 2


@rule
def _next_food(guide: Guide, game: Game) -> int:
    order, mind = guide.food_order.order, guide.mind
    while order[mind.place] != NOTHING and not game.food[order[mind.place]]:
        mind.place += 1
    return order[mind.place]


@rule
def _next_food_is_behind(guide: Guide, world: World, game: Game, ahead: int) -> bool:
    """Only just after a meal: at other times he is on this way for a reason."""
    if game.status.last_points != game.status.tick or guide.mind.intent == Intent.FORAGE:
        return False
    food, food_order = _next_food(guide, game), guide.food_order
    return way_to(food_order, world, game, ahead, food) > way_to(food_order, world, game, game.pacman.position, food)


@rule
def _progress(guide: Guide, world: World, game: Game, direction: int, prey: int) -> float:
    """About 1 for a step towards what he is after, and -1 for one away from it."""
    mind, food_order, here = guide.mind, guide.food_order, game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    bias = -0.3 * (direction == OPPOSITE[game.pacman.heading])
    food, pellet = _next_food(guide, game), world.maze.spots[ahead].pellet
    if game.food[pellet] and food_order.held[game.status.board, pellet]:
        is_target = mind.intent == Intent.STRIKE and pellet == mind.pellet
        if (food or mind.intent == Intent.LURK) and not is_target:
            return 5.0 if margin(guide.threat_map, here, 2) <= 0 else -3.0
    if prey != NO_PREY:
        return bias + 2 * (guide.threat_map.distances[here, prey] - guide.threat_map.distances[ahead, prey])
    if game.food[mind.pellet] or not food:
        target = mind.pellet if game.food[mind.pellet] else nearest_held(food_order, world, game, guide.foods[here], 0)
        return bias + guide.foods[here, target] - guide.foods[ahead, target]
    if mind.intent == Intent.FORAGE:
        board = world.maze.boards[game.status.board]
        to_food = nearest_food(food_order.distances[ahead], game.food, board.pellets + 1, board.foods)
        return bias + 2 - 4 * min(to_food, 40) / 40 - 2 * (direction == OPPOSITE[game.pacman.heading])
    gain = way_to(food_order, world, game, here, food) - way_to(food_order, world, game, ahead, food)
    return bias + min(max(gain, -1), 1)


@rule
def _safety(guide: Guide, world: World, game: Game, direction: int) -> float:
    threat_map, here = guide.threat_map, game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    if not threat_map.found.threats or game.food[world.maze.spots[ahead].pellet]:
        return 0.0
    room = margin(threat_map, ahead, 1)
    if room <= 0:
        return -40.0 + 3 * room
    if _waits(guide, game):
        return 0.0
    dread, reach = (30.0, 40) if guide.mind.intent == Intent.FORAGE else (15.0, 24)
    return -dread * max(1 - max(safe_ticks(threat_map, world, here, direction), 0) / reach, 0.0) ** 2
