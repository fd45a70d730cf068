"""The order in which Pac-Man means to eat what is left, kept short as the game goes on.

A few pellets are held back for hunting. The order goes round them, and they come last.
"""

from typing import NamedTuple

import numpy as np

from pipeline.agents.planning.route import plan_route
from sim.jit import Array, Record, copy_into, fields, new_record, rule
from sim.mazes.distances import FAR, food_distances_round, food_positions
from sim.mazes.tables import NOTHING
from sim.pacman.state import Game
from sim.pacman.world import World

MAX_DETOUR = 150  # ticks that a way may grow by, to spare a pellet
MAX_REVERSED = 300  # foods; the longest stretch that is ever reversed
TO_DOT_MIDDLE = 2  # ticks from the first position that eats a dot to its middle
MASK_BITS = 63  # in a mask of pellets, which stays clear of the sign bit


class FoodOrder(NamedTuple):
    """The order of the food that is left, and the distances that keep it short."""

    distances: Array  # int16[position, food], going round the held pellets
    gaps: Array  # int16[board, food, food]: ticks from one to the other
    planned: Array  # uint16[board, place]: the order on a full board, padded with NOTHING
    held: Array  # bool[board, food]
    order: Array  # uint16[place], ended by NOTHING
    used: Record  # the `places` of `order` that hold a food


def new_food_order(world: World, pellets_held: int) -> FoodOrder:
    """The order in which each board's route meets its food, with the route's last pellets held back."""
    maze = world.maze
    planned = np.zeros(maze.foods.shape, np.uint16)
    held = np.zeros(maze.foods.shape, bool)
    for index, board in enumerate(maze.boards):
        position = board.start
        met = []
        for direction in plan_route(maze, index):
            position = maze.spots["next"][position, direction]
            met += [int(maze.spots["pellet"][position]), *maze.spots["block"][position].tolist()]
        foods = [food for food in dict.fromkeys([*met, *range(board.foods + 1)]) if food != NOTHING]
        pellets_last_first = [food for food in reversed(foods) if food <= board.pellets]
        held[index, pellets_last_first[:pellets_held]] = True
        foods = [food for food in foods if not held[index, food]]
        planned[index, : len(foods)] = foods
    distances = food_distances_round(maze, held, MAX_DETOUR)
    gaps = distances[food_positions(maze)]
    gaps = np.minimum(gaps, gaps.transpose(0, 2, 1)).clip(max=FAR - TO_DOT_MIDDLE) + TO_DOT_MIDDLE
    gaps[:, NOTHING] = gaps[:, :, NOTHING] = 0
    return FoodOrder(distances, gaps, planned, held, planned[0].copy(), new_record(fields(places="i4")))


@rule
def restart_food_order(food_order: FoodOrder, game: Game) -> None:
    """Go back to the planned order, for a full board."""
    copy_into(food_order.order, food_order.planned[game.status.board])


@rule
def revise_food_order(food_order: FoodOrder, game: Game) -> None:
    """Strike out what has been eaten, then reverse any stretch that shortens the way (2-opt)."""
    order = food_order.order
    count = 0
    for index in range(len(order)):
        food = order[index]
        order[index] = NOTHING
        if game.food[food]:
            order[count] = food
            count += 1
    food_order.used.places = count
    gaps = food_order.gaps[game.status.board]
    for first in range(min(count, MAX_REVERSED)):
        before = gaps[order[first - 1]] if first else food_order.distances[game.pacman.position]
        for last in range(first + 1, min(count, first + MAX_REVERSED)):
            as_it_is = before[order[first]] + gaps[order[last], order[last + 1]]
            if_reversed = before[order[last]] + gaps[order[first], order[last + 1]]
            if if_reversed < as_it_is:
                for step in range((last - first + 1) // 2):
                    order[first + step], order[last - step] = order[last - step], order[first + step]


@rule
def way_to(food_order: FoodOrder, world: World, game: Game, position: int, food: int) -> int:
    """The distance to a food: round the held pellets, or over the place of one that has been eaten after all."""
    board = game.status.board
    here = food_order.distances[position]
    least = here[food]
    for pellet in range(1, world.maze.boards[board].pellets + 1):
        if food_order.held[board, pellet] and not game.food[pellet]:
            least = min(least, here[pellet] + food_order.gaps[board, pellet, food])
    return least


@rule
def nearest_held(food_order: FoodOrder, world: World, game: Game, distances: Array, skipped: int) -> int:
    """The nearest held pellet by these distances that is not in the `skipped` mask, or NOTHING."""
    nearest = NOTHING
    for pellet in range(1, world.maze.boards[game.status.board].pellets + 1):
        if not game.food[pellet] or not food_order.held[game.status.board, pellet]:
            continue
        is_skipped = (skipped >> (pellet % MASK_BITS)) & 1
        if not is_skipped and (nearest == NOTHING or distances[pellet] < distances[nearest]):
            nearest = pellet
    return nearest


@rule
def ticks_to_go(food_order: FoodOrder, world: World, game: Game) -> int:
    """The ticks that clearing the board would take: along what is left of the order, then over the held pellets."""
    gaps = food_order.gaps[game.status.board]
    here = food_order.distances[game.pacman.position]
    total = 0
    last = NOTHING
    for index in range(food_order.used.places):
        food = food_order.order[index]
        if game.food[food]:
            total += gaps[last, food] if last else here[food]
            last = food
    visited = 0
    while True:
        pellet = nearest_held(food_order, world, game, gaps[last] if last else here, visited)
        if pellet == NOTHING:
            return total
        total += gaps[last, pellet] if last else here[pellet]
        last = pellet
        visited |= 1 << (pellet % MASK_BITS)
