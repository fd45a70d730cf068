"""Heads for the nearest dot or pellet by maze distance, breaks ties at random, and ignores ghosts."""

from typing import NamedTuple

from sim.chance import PlayerSeeds, new_stream, seed_player
from sim.directions import draw_direction, has
from sim.jit import Array, Record, rule
from sim.mazes.distances import FAR, food_distances, nearest_food
from sim.pacman.episodes import Agent
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import PartOptions, implements

VERSION = 1


@implements(Agent)
class Greedy(NamedTuple):
    """The agent that always steps towards the nearest food."""

    distances: Array  # int16[position, food]
    stream: Record

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        seed_player(self.stream, seeds)

    def choose(self, world: World, game: Game) -> int:
        return draw_direction(self.stream, towards_food(self.distances, world, game))


@rule
def towards_food(distances: Array, world: World, game: Game) -> int:
    """The mask of the directions that lead soonest to something to eat."""
    spot = world.maze.spots[game.pacman.position]
    best = 0
    least = FAR + 1
    for direction in range(4):
        if has(spot.exits, direction):
            distance = nearest_food(distances[spot.next[direction]], game.food, 1, len(game.food) - 1)
            if distance < least:
                best = 0
                least = distance
            best |= (distance == least) << direction  # without a branch, which is hard to predict
    return best


def build(options: PartOptions, world: World) -> Greedy:
    """The greedy agent, ready to play."""
    return Greedy(food_distances(world.maze), new_stream())
