"""Many games of Pac-Man as one of Gymnasium's vector environments."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from sim.drawing.scene import Scene, Stage, pacman_scene, pacman_stage
from sim.envs.keywords import observation_space, read_setup
from sim.envs.pacman import NO_SUCH_ACTION, board_in
from sim.envs.vector import CompiledVectorEnv, Infos, masked
from sim.errors import InputError
from sim.jit import Array, copy_arrays
from sim.pacman.arena import BOARD, END, LOOK, RESET, SCORE, STEP, Arena, X, Y, new_desk
from sim.pacman.control import choices_under
from sim.pacman.inputs.signals import is_directed
from sim.pacman.setup import Setup
from sim.pacman.state import END_NAMES

_NAMES = np.array(END_NAMES, object)


class PacManVectorEnv(CompiledVectorEnv):
    """`num_envs` games of `PacManEnv`, whose keywords it takes. `gymnasium.make_vec("paclab/PacMan-v0")` gives one."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012
    _game_is_called = "episode"
    _seed_limit = 2**63

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        setup: Setup | None = None,
        **keywords: Any,
    ) -> None:
        super().__init__(num_envs, autoreset_mode, render_mode)
        self._setup = setup or read_setup(**keywords)
        world, encoder = self._setup.build()
        space = observation_space(self._setup, world, encoder)
        self._set_spaces(space, 4, space.low.nbytes)
        self._choices = choices_under(self._setup.control, is_directed(encoder))
        self._desk = new_desk(self._seeds, self._setup.ticks)
        self._requests, self._is_due = self._desk.requests, self._desk.is_due
        # One arena holds all the games, unless each has its own maze.
        self._played = [self._setup]
        self._arenas = [Arena(world, encoder, self._choices, self._desk, self._games_of(0))]
        if self._setup.draws_mazes:
            self._played *= self.num_envs
            self._arenas *= self.num_envs  # until the first reset

    def _games_of(self, arena: int) -> range:
        return range(arena, arena + 1) if self._setup.draws_mazes else range(self.num_envs)

    def _new_arena(self, number: int) -> Arena:
        return Arena(*self._played[number].build(), self._choices, self._desk, self._games_of(number))

    def __getstate__(self) -> dict[str, Any]:
        """The state to copy. An arena holds addresses, so a copy builds its own and takes only the arrays."""
        return super().__getstate__() | {"_arenas": [arena.rows for arena in self._arenas]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._arenas = [self._new_arena(number) for number in range(len(self._played))]
        copy_arrays([arena.rows for arena in self._arenas], state["_arenas"])

    @property
    def ticks(self) -> int:
        """The ticks that all games have played so far. Under `control`, a step may be many."""
        return int(self._desk.ticks[0])

    def action_masks(self) -> Array:
        """1 for each move that competes now, as int8[game, move]."""
        self._require_reset()
        return self._desk.masks.copy()

    def _prepare_reset(self, chosen: Array, seeds: list[Any], options: dict[str, Any]) -> None:
        world = self._arenas[0].world
        boards: Any = options.get("board")
        if np.ndim(boards) and len(boards) != self.num_envs:
            raise InputError(f"a list of boards needs {self.num_envs}, one for each environment.")
        asked = [board_in(options | {"board": each}, world) for each in boards] if np.ndim(boards) else None
        asked = asked or [board_in(options, world)] * self.num_envs
        for game in np.flatnonzero(chosen).tolist():
            if asked[game] is not None:
                self._desk.boards[game] = asked[game]
            elif seeds[game] is not None:
                self._desk.boards[game] = seeds[game] % world.openings

    def _check_requests(self) -> None:
        game = int(self._requests.view(np.uint64).argmax())  # unsigned, a negative one is the largest
        if not 0 <= self._requests[game] < 4:
            raise InputError(f"environment {game}: {NO_SUCH_ACTION.format(self._requests[game])}")

    def _call_kernel(self, steps: bool, observations: Array | None) -> Array:
        if self._setup.draws_mazes:
            for game in np.flatnonzero(self._is_due).tolist():
                self._played[game] = self._setup.on_maze_of(int(self._seeds.seeds[game, self._seeds.used[game]]))
                self._arenas[game] = self._new_arena(game)
        return self._command(STEP if steps else RESET, observations)

    def _last_observations(self) -> Array:
        return self._command(LOOK, None)

    def _command(self, command: int, observations: Array | None) -> Array:
        if observations is None:
            observations = np.empty(self.observation_space.shape or (), np.float32)
        for arena in self._arenas:
            arena.play(command, observations)
        return observations

    def _observations_of(self, observations: Array, chosen: Array) -> Array:
        return observations[chosen]

    def _outcomes(self) -> tuple[Array, Array, Array]:
        return self._desk.points.copy(), self._desk.terminations.copy(), self._desk.truncations.copy()

    def _infos(self, present: Array, started: Array) -> Infos:
        reports = self._desk.reports.copy()
        ends = np.empty(self.num_envs, object)  # all None
        [over] = self._desk.is_due.nonzero()
        ends[over] = _NAMES[reports[END][over]]
        infos = {"x": reports[X], "y": reports[Y], "score": reports[SCORE], "end": ends}
        infos = masked(infos | {"action_mask": self._desk.masks.copy()}, present)
        if np.count_nonzero(started):
            infos |= masked({"board": reports[BOARD]}, started)
        return infos

    def _scene(self, game: int = 0) -> tuple[list[Stage], Scene]:
        number, row = (game, 0) if self._setup.draws_mazes else (0, game)
        stages = [pacman_stage(layout) for layout in self._played[number].layouts]
        return stages, pacman_scene(stages, self._arenas[number].world, self._arenas[number].game(row))
