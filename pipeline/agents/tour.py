"""Plans a short route over every dot and pellet, follows it, and ignores ghosts."""

from typing import NamedTuple

import numpy as np

from pipeline.agents import greedy
from pipeline.agents.planning.route import plan_route, solver_version
from sim.chance import PlayerSeeds, new_stream
from sim.drawing.colours import YELLOW
from sim.drawing.marks import Explanation, Mark, centres
from sim.jit import Array, Record, fields, new_record
from sim.pacman.episodes import Agent
from sim.pacman.state import Game
from sim.pacman.world import World
from sim.parts import PartOptions, implements

VERSION = 2
SHOWN_TICKS = 60  # of its route, in the viewer


@implements(Agent)
class Tour(NamedTuple):
    """The agent that follows a planned route until it first dies on a level, and is greedy from then on."""

    directions: Array  # uint8: the routes of all boards, end to end
    starts: Array  # int64[board + 1]
    at_reset: Record  # the deaths before this level
    seeker: greedy.Greedy  # takes over after a death

    def reset(self, world: World, game: Game, seeds: PlayerSeeds) -> None:
        self.seeker.reset(world, game, seeds)
        self.at_reset.deaths = game.status.deaths

    def choose(self, world: World, game: Game) -> int:
        status = game.status
        step = self.starts[status.board] + status.tick - status.level_start
        if step < self.starts[status.board + 1] and status.deaths == self.at_reset.deaths:
            return self.directions[step]
        return self.seeker.choose(world, game)

    def explain(self, world: World, game: Game) -> Explanation:
        status = game.status
        position = game.pacman.position
        ahead = []
        first = self.starts[status.board] + status.tick - status.level_start
        for direction in self.directions[first : self.starts[status.board + 1]][:SHOWN_TICKS]:
            position = world.maze.spots["next"][position, direction]
            ahead.append(position)
        route = Mark("squares", centres(world, np.array(ahead, int)), YELLOW, 0.3)
        return Explanation([route], f"the next {SHOWN_TICKS} ticks of its route")


def fingerprint(options: PartOptions) -> object:
    """What else identifies its play: the version of the route's solver."""
    return solver_version()


def build(options: PartOptions, world: World) -> Tour:
    """Plan a route over each board, and return the agent that follows them."""
    rules = world.rules
    if rules.ghosts and (rules.lives > 1 or rules.extra_life_score):
        seeker = greedy.build(options, world)
    else:  # it is never asked, and on the largest mazes its table would be refused
        seeker = greedy.Greedy(np.empty((0, 0), np.int16), new_stream())
    routes = [plan_route(world.maze, board) for board in range(len(world.maze.boards))]
    directions = np.array([direction for route in routes for direction in route], np.uint8)
    starts = np.cumsum([0, *map(len, routes)])
    return Tour(directions, starts, new_record(fields(deaths="i4")), seeker)
