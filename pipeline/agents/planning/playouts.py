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

NO_PREY = -1

# In ticks.
ALARM = 4  # a ghost this near to catching him makes a playout think again in mid-corridor
FADING = 14  # with less blue left, a ghost is a threat again
SIGHT = 30  # a playout heeds a ghost within this
WAIT_RANGE = 2  # this near to his target pellet, he is waiting beside it
ESCAPE_TICKS = 2  # he eats a held pellet early if a ghost could catch him within this
FORAGE_RANGE = 40  # to a forager, all food beyond this is equally far
SAFE_TICKS = 24  # a way on which he is sure to live this long costs nothing
FORAGE_SAFE_TICKS = 40

# The terms of a direction's value, in steps along the food order.
REVERSE_COST = 0.3
ESCAPE_VALUE = 5.0  # of eating a held pellet to save himself
WASTE_COST = 3.0  # of eating one without need
CHASE_VALUE = 2  # of a step towards his prey
FORAGE_VALUE = 2  # of a step onto food
FORAGE_DISTANCE_COST = 4  # of food that is FORAGE_RANGE away
FORAGE_REVERSE_COST = 2  # on top of REVERSE_COST
CAUGHT_COST = 40.0  # of a step on which he may be caught
CAUGHT_TICK_COST = 3  # on top of that, for each tick by which he is too late
RISK_COST = 15.0  # of a way with no safe ticks at all
FORAGE_RISK_COST = 30.0


class Intent(IntEnum):
    """What Pac-Man is after in a playout."""

    GRAZE = 0  # follow the food order
    FORAGE = 1  # eat whatever is nearest, and keep well clear of ghosts
    STRIKE = 2  # eat the nearest held pellet, and chase
    LURK = 3  # wait beside it until a ghost is upon him, then the same


PLAYOUT_STATE = fields(
    intent="i4",
    place="i4",  # how far this playout has got in the food order
    target_pellet="i4",  # the held pellet that this playout goes for, or NOTHING
    pellet_in_range="i4",  # the one that this search's playouts may go for, or NOTHING
    horizon="i4",  # ticks that this search's playouts last
)


class Guide(NamedTuple):
    """The tables and the state that steer a playout."""

    food_order: FoodOrder
    food_distances: Array  # int16[position, food]
    threat_map: ThreatMap
    state: Record  # PLAYOUT_STATE


@rule
def guided_move(guide: Guide, world: World, future: Game) -> int:
    """A playout's next direction: onward if nothing calls for a choice, or else the best for progress and safety."""
    heading = future.pacman.heading
    spot = world.maze.spots[future.pacman.position]
    forward = MEMBERS[onward(spot.exits, heading), 0]
    ahead = spot.next[forward]
    to_threat, prey = _threat_and_prey(guide, world, future, ahead)
    meets_pellet = future.food[world.maze.spots[ahead].pellet]
    has_choice = spot.junction or heading == STILL or meets_pellet or _is_beside_target(guide, future)
    if not (
        has_choice
        or to_threat <= guide.threat_map.catch_radius + ALARM
        or prey != NO_PREY
        or _next_food_is_behind(guide, world, future, ahead)
    ):
        return forward
    guide.threat_map.found.threats = 0
    if to_threat <= SIGHT:
        scan(guide.threat_map, world, future, SIGHT)
    best = forward
    highest = -np.inf
    for direction in range(4):
        if has(spot.exits, direction):
            value = _progress(guide, world, future, direction, prey) + _safety(guide, world, future, direction)
            if value > highest:
                best = direction
                highest = value
    return best


@rule
def _threat_and_prey(guide: Guide, world: World, game: Game, position: int) -> tuple[int, int]:
    """The steps from a position to the nearest dangerous ghost, and the local position of a blue one to chase."""
    to_threat = FAR
    prey = NO_PREY
    to_prey = blue_left(game) if guide.state.intent >= Intent.STRIKE else 0  # he chases none that is farther
    for index in range(len(game.ghosts)):
        ghost = game.ghosts[index]
        if ghost.mode >= Mode.HUNTING or ghost.mode == Mode.LEAVING:
            local = world.maze.spots[ghost.position].local
            distance = guide.threat_map.distances[position, local]
            if ghost.mode != Mode.BLUE or blue_left(game) < FADING:
                to_threat = min(to_threat, distance)
            if ghost.mode == Mode.BLUE and distance < to_prey:
                prey = local
                to_prey = distance
    return to_threat, prey


@rule
def _is_beside_target(guide: Guide, game: Game) -> bool:
    pellet = guide.state.target_pellet
    return game.food[pellet] != 0 and guide.food_distances[game.pacman.position, pellet] <= WAIT_RANGE


@rule
def _next_food(guide: Guide, game: Game) -> int:
    """Move the playout's place in the food order past what is eaten, and return the food there, or NOTHING."""
    order = guide.food_order.order
    state = guide.state
    while order[state.place] != NOTHING and not game.food[order[state.place]]:
        state.place += 1
    return order[state.place]


@rule
def _next_food_is_behind(guide: Guide, world: World, game: Game, ahead: int) -> bool:
    """Whether he has just eaten, and going on leads away from the next food.

    At other times he is on this way for a reason.
    """
    if game.status.last_points != game.status.tick or guide.state.intent == Intent.FORAGE:
        return False
    food = _next_food(guide, game)
    food_order = guide.food_order
    return way_to(food_order, world, game, ahead, food) > way_to(food_order, world, game, game.pacman.position, food)


@rule
def _progress(guide: Guide, world: World, game: Game, direction: int, prey: int) -> float:
    """A direction's value for what he is after: about 1 for a step towards it, and -1 for a step away."""
    state = guide.state
    food_order = guide.food_order
    here = game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    reverses = direction == OPPOSITE[game.pacman.heading]
    bias = -REVERSE_COST if reverses else 0.0
    food = _next_food(guide, game)
    pellet = world.maze.spots[ahead].pellet
    if game.food[pellet] and food_order.held[game.status.board, pellet]:
        is_target = state.intent == Intent.STRIKE and pellet == state.target_pellet
        if (food != NOTHING or state.intent == Intent.LURK) and not is_target:
            return ESCAPE_VALUE if margin(guide.threat_map, here, ESCAPE_TICKS) <= 0 else -WASTE_COST
    if prey != NO_PREY:
        return bias + CHASE_VALUE * (guide.threat_map.distances[here, prey] - guide.threat_map.distances[ahead, prey])
    if game.food[state.target_pellet] or food == NOTHING:
        if game.food[state.target_pellet]:
            target = state.target_pellet
        else:
            target = nearest_held(food_order, world, game, guide.food_distances[here], 0)
        return bias + guide.food_distances[here, target] - guide.food_distances[ahead, target]
    if state.intent == Intent.FORAGE:
        board = world.maze.boards[game.status.board]
        to_food = nearest_food(food_order.distances[ahead], game.food, board.pellets + 1, board.foods)
        value = bias + FORAGE_VALUE - FORAGE_DISTANCE_COST * min(to_food, FORAGE_RANGE) / FORAGE_RANGE
        if reverses:
            value -= FORAGE_REVERSE_COST
        return value
    gain = way_to(food_order, world, game, here, food) - way_to(food_order, world, game, ahead, food)
    return bias + min(max(gain, -1), 1)


@rule
def _safety(guide: Guide, world: World, game: Game, direction: int) -> float:
    """A direction's value for staying alive: 0 if it is safe, and the lower the sooner he could be caught."""
    threat_map = guide.threat_map
    here = game.pacman.position
    ahead = world.maze.spots[here].next[direction]
    if not threat_map.found.threats or game.food[world.maze.spots[ahead].pellet]:
        return 0.0
    spare_ticks = margin(threat_map, ahead, 1)
    if spare_ticks <= 0:
        return -CAUGHT_COST + CAUGHT_TICK_COST * spare_ticks
    if _is_beside_target(guide, game):
        return 0.0
    if guide.state.intent == Intent.FORAGE:
        cost = FORAGE_RISK_COST
        enough = FORAGE_SAFE_TICKS
    else:
        cost = RISK_COST
        enough = SAFE_TICKS
    risk = max(1 - max(safe_ticks(threat_map, world, here, direction), 0) / enough, 0.0)
    return -cost * risk**2
