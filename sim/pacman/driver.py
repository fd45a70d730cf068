"""A game played from Python, a tick at a time."""

from typing import Any, NamedTuple

from sim.jit import allocating_kernel
from sim.jit.box import boxed, direct
from sim.pacman.episodes import tally_stacking
from sim.pacman.inputs.observer import Observer, new_observer, observe
from sim.pacman.inputs.signals import Encoder
from sim.pacman.rules import advance, start
from sim.pacman.world import World
from sim.parts import implements

Report = tuple[int, int, int, int]  # Pac-Man's x and y, the score, and the `End`
_RESET = -1


@implements(Encoder)
class Blind(NamedTuple):
    """The encoding with no inputs."""

    size: int = 0


class Driver:
    """Plays a game a tick at a time. `inputs` holds the encoder's inputs after each call."""

    def __init__(self, world: World, encoder: Any = None) -> None:
        self._set_up(world, new_observer(world, encoder or Blind()))

    def _set_up(self, world: World, observer: Observer) -> None:
        self.world = world
        self.game = world.new_game()
        self.observer = observer
        self.inputs = self.observer.inputs.reshape(-1)
        self._box = boxed((world, self.game, self.observer))
        self._play = direct(_play, self._box, 0, 0, 0)

    def __getstate__(self) -> tuple[Any, ...]:
        """The state to copy, with the game as bytes: a box cannot be copied, nor would a copied game be one buffer."""
        return self.world, self.observer, self.game.memory, self.game.meals

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        world, observer, memory, meals = state
        self._set_up(world, observer)
        self.game.memory[:] = memory
        self.game.meals[:] = meals

    def reset(self, seed: int, board: int = 0) -> Report:
        """Start an episode on a board."""
        return self._play(self._box, _RESET, board, seed)

    def step(self, request: int) -> Report:
        """Play one tick, in which Pac-Man requests a direction."""
        return self._play(self._box, request, 0, 0)


@allocating_kernel
def _play(box: Any, request: int, board: int, seed: int) -> Report:
    """Play a tick, or with `_RESET` start an episode; then fill the observer's inputs."""
    world, game, observer = box.contents
    if request == _RESET:
        start(world, game, board, seed)
    else:
        advance(world, game, request)
        tally_stacking(game)
    observe(observer, world, game)
    spot = world.maze.spots[game.pacman.position]
    return spot.x, spot.y, game.status.score, game.status.end
