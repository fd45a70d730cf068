"""Plans a short route over every dot and pellet, follows it, and ignores ghosts."""

from typing import NamedTuple

import numpy as np

from pipeline.agents import Named, greedy
from pipeline.planning.route import plan_route, solver_version
from sim.chance import new_stream
from sim.jit import Array, Record, fields, new_record
from sim.pacman.state import Game
from sim.pacman.world import World

VERSION = 2
Options = Named


class Tour(NamedTuple):
    directions: Array  # uint8: the routes of all boards, end to end
    starts: Array  # int64[board + 1]
    cursor: Record
    seeker: greedy.Greedy  # takes over after a death

    def begin(self, world: World, game: Game, seed: int) -> None:
        self.seeker.begin(world, game, seed)
        self.cursor.deaths = game.status.deaths

    def choose(self, world: World, game: Game) -> int:
        status = game.status
        step = self.starts[status.board] + status.tick - status.level_start
        if step < self.starts[status.board + 1] and status.deaths == self.cursor.deaths:
            return self.directions[step]
        return self.seeker.choose(world, game)


def fingerprint(options: Options) -> object:
    return solver_version()


def build(options: Options, world: World) -> Tour:
    rules = world.rules
    if rules.ghosts and (rules.lives > 1 or rules.extra_life_score):
        seeker = greedy.build(options, world)
    else:  # it is never asked, and on the largest mazes its table would be refused
        seeker = greedy.Greedy(np.empty((0, 0), np.int16), new_stream())
    routes = [plan_route(world.maze, board) for board in range(len(world.maze.boards))]
    directions = np.array([direction for route in routes for direction in route], np.uint8)
    starts = np.cumsum([0, *map(len, routes)])
    return Tour(directions, starts, new_record(fields(deaths="i4")), seeker)
