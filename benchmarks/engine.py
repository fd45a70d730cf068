"""The bare engine, with all four ghosts out of the cage from the first tick."""

from typing import NamedTuple

import numba

from benchmarks.measure import world_of
from benchmarks.peers import per_cpu_second
from sim.chance import below, new_stream
from sim.jit.internals import WITHOUT_RUNTIME
from sim.pacman.rules import advance, start
from sim.pacman.state import End, Mode

EPISODES = 10_000


class EngineRate(NamedTuple):
    """The engine's speed, and how many ghosts it was moving."""

    ticks: float  # per CPU second
    ghosts_out: float  # on average; one that is eaten goes back to the cage


@numba.njit(error_model="numpy", **WITHOUT_RUNTIME)
def _play_at_random(world, game, stream):
    ticks = ghosts_out = 0
    for seed in range(EPISODES):
        start(world, game, 0, seed)
        for index in range(len(game.ghosts)):
            ghost = game.ghosts[index]
            home = world.maze.homes[0, index]
            ghost.mode = Mode.HUNTING
            ghost.x, ghost.y = home.door_x, home.door_y
        while game.status.end == End.PLAYING:
            advance(world, game, below(stream, 4))
            for index in range(len(game.ghosts)):
                ghosts_out += game.ghosts[index].mode >= Mode.DEAD
        ticks += game.status.tick
    return ticks, ghosts_out


def engine_rate() -> EngineRate:
    """Measure the engine on episodes of random moves."""
    world = world_of("ghosts=aipac")
    stream = new_stream()
    game = world.new_game()
    ticks, ghosts_out = _play_at_random(world, game, stream)
    return EngineRate(per_cpu_second(lambda: _play_at_random(world, game, stream)[0]), ghosts_out / ticks)
