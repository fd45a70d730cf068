"""A game played from Python, a tick at a time."""

from typing import Any

from sim.box import boxed, direct
from sim.jit import allocating_kernel
from sim.pacman.inputs.observer import Observer, observe
from sim.pacman.rules import advance, start
from sim.pacman.world import World

Report = tuple[int, int, int, int]  # Pac-Man's x and y, the score, and the `End`
_RESET = -1


class Driver:
    def __init__(self, world: World, observer: Observer) -> None:
        self.world, self.game, self.observer = world, world.new_game(), observer
        self._box = boxed((world, self.game, observer))
        self._play = direct(_play, self._box, 0, 0)

    def reset(self, seed: int) -> Report:
        return self._play(self._box, _RESET, seed)

    def step(self, request: int) -> Report:
        return self._play(self._box, request, 0)


@allocating_kernel
def _play(box: Any, request: int, seed: int) -> Report:
    world, game, observer = box.contents
    if request == _RESET:
        start(world, game, 0, seed)
    else:
        advance(world, game, request)
    observe(observer, world, game)
    spot = world.maze.spots[game.pacman.position]
    return spot.x, spot.y, game.status.score, game.status.end
