"""Playing with the keyboard: python -m pipeline play."""

import dataclasses
from contextlib import ExitStack
from itertools import count

import pygame
from msgspec.structs import replace

from pipeline.config.schema import Config
from pipeline.games import capture, identify, pacman
from pipeline.games.execution import execute
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.tables import episode_rows
from pipeline.results.worker import Files
from pipeline.users.identity import with_code
from pipeline.users.snapshots import Snapshots
from pipeline.users.team import Forfeit
from pipeline.viewer.game_window import GameWindow
from pipeline.viewer.trajectories import CaptureTrajectory, PacManTrajectory, Trajectory
from sim.actions import DOWN, LEFT, ON_SCREEN, RIGHT, STILL, STOP, UP
from sim.capture.field import RED, build_field
from sim.capture.matches import Result, to_text
from sim.chance import Purpose, draw_seeds
from sim.directions import has
from sim.drawing.window import screen_room
from sim.errors import InputError
from sim.pacman.episodes import draw_episode_seeds, new_outcomes
from sim.pacman.world import build_world
from sim.parts import PartOptions

KEYS = {
    **dict.fromkeys((pygame.K_UP, pygame.K_w), UP),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), DOWN),
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), LEFT),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), RIGHT),
}
_ACTIONS = {direction: action for action, direction in ON_SCREEN.items()}
EARLY_SECONDS = 0.6  # of game time for which a turn is remembered, once its key is let go


class PlayWindow(GameWindow):
    """A game for the keyboard.

    Each finished game is logged as a run of its own, under the first seed that is still free.
    """

    keys = "arrows or WASD steer   space pause   R restart   +/- speed   V why"

    def __init__(self, run: Run, command: str) -> None:
        self.template = run
        self.command = command
        super().__init__(self._new_game(), "paclab")
        self.is_paused = True

    def _new_game(self) -> Trajectory:
        """Start a game under the first free seed."""
        config = self.template.config
        runs = (dataclasses.replace(self.template, config=replace(config, seed=seed)) for seed in count(config.seed))
        self.this_run = next(run for run in runs if not (run.folder / store.RECORD).exists())
        self.requested = STILL
        self.requested_at = 0
        self.message = "steer to start"
        return self.new_trajectory(self.this_run)

    def restart(self) -> None:
        """Start a new game, paused."""
        self.load(self._new_game())
        self.is_paused = True

    def on_other_key(self, key: int, shifted: bool) -> None:
        """Note the direction that a key asks for, and end any pause."""
        if key in KEYS and not self.trajectory.is_over:
            self.requested = KEYS[key]
            self.requested_at = self.frame
            self.is_paused = False
            self.message = ""

    def wanted_direction(self) -> int:
        """The direction that the player is asking for, or STILL."""
        pressed = pygame.key.get_pressed()
        is_held = any(pressed[key] for key, direction in KEYS.items() if direction == self.requested)
        is_recent = self.frame - self.requested_at <= EARLY_SECONDS * self.trajectory.rate
        return self.requested if is_held or is_recent else STILL

    def extend(self) -> bool:
        """Play the next action, and log the game if that ends it."""
        if self.trajectory.is_over:
            return False
        self.trajectory.seek(self.trajectory.last)
        self.trajectory.record(self.next_action())
        if self.trajectory.is_over:
            self.trajectory.seek(self.trajectory.last)
            execute(self.this_run, self.command, lambda checkpoint: self.files())
            self.message = "logged; R plays again"
            print(f"Score {self.trajectory.score}, logged in {self.this_run.folder}", flush=True)
        return True

    def new_trajectory(self, run: Run) -> Trajectory:
        """The run's game at its start."""
        raise NotImplementedError

    def next_action(self) -> int:
        """The action to play now."""
        raise NotImplementedError

    def files(self) -> Files:
        """The files that log the finished game."""
        raise NotImplementedError


class PacManWindow(PlayWindow):
    """Pac-Man for the keyboard."""

    def new_trajectory(self, run: Run) -> Trajectory:
        layouts = pacman.layouts_of(run, "test")
        config = run.config
        self.world = build_world(layouts, config.rules, config.ghosts)
        self.episode_seeds = draw_episode_seeds(self.world, config.seed, Purpose.TEST, 1)
        return PacManTrajectory(layouts, self.world, int(self.episode_seeds[0].seed))

    def next_action(self) -> int:
        game = self.trajectory.driver.game
        candidates = (self.wanted_direction(), int(game.pacman.heading), self.requested, UP)
        return next(way for way in candidates if way != STILL)

    def files(self) -> Files:
        outcomes = new_outcomes(self.world, 1, 1)
        outcomes.status[0, 0] = self.trajectory.driver.game.status
        outcomes.actions[0, 0, : self.trajectory.last] = self.trajectory.actions
        return pacman.episode_files(self.this_run, episode_rows(self.world, "test", None, self.episode_seeds, outcomes))


class CaptureWindow(PlayWindow):
    """Capture for the keyboard. The player is red's first member, and `team` plays the second."""

    trajectory: CaptureTrajectory
    keys = f"you are 1, with horns   {PlayWindow.keys}"

    def __init__(self, run: Run, command: str, processes: ExitStack) -> None:
        self.builders, _ = capture.prepare_teams(run, processes)
        super().__init__(run, command)

    def new_trajectory(self, run: Run) -> Trajectory:
        self.rows = capture.map_of(run, int(draw_seeds(run.config.seed, Purpose.MAZE, 1)[0]))
        seed = int(draw_seeds(run.config.seed, Purpose.TEST, 1)[0])
        trajectory = CaptureTrajectory(build_field(self.rows, run.config.rules), seed, through_eyes_of=RED)
        self.teams = capture.build_teams(self.builders, trajectory.driver)
        self.heading = STOP
        for side, team in enumerate(self.teams):
            team.reset(seed, side)
        return trajectory

    def next_action(self) -> int:
        if self.trajectory.mover != 0:
            return self.teams[self.trajectory.mover % 2].choose()
        wanted = _ACTIONS.get(self.wanted_direction())
        candidates = (wanted, self.heading, STOP)
        self.heading = next(way for way in candidates if way is not None and has(self.trajectory.legal, way))
        return self.heading

    def files(self) -> Files:
        result = Result(self.trajectory.winner, self.trajectory.score, to_text(self.trajectory.actions))
        return capture.match_files(self.this_run, [capture.match_row(0, result, {}, self.trajectory.seed, self.rows)])


def play(config: Config, command: str) -> None:
    """Open a window in which the user plays the config's game."""
    screen_room()
    run = identify(replace(config, agent=PartOptions(name="random"), episodes=1))
    if config.game == "pacman":
        config = replace(run.config, agent=PartOptions(name="human"))
        PacManWindow(dataclasses.replace(run, config=config, settings=run.settings | {"agent": "human"}), command).run()
        return
    run = dataclasses.replace(run, settings=run.settings | {"team": f"human+{run.settings['team']}"})
    try:
        with Snapshots() as snapshots, ExitStack() as processes:
            CaptureWindow(with_code(run, snapshots), command, processes).run()
    except Forfeit as fault:
        raise InputError(f"a team forfeits, and the match is not logged: {fault}") from None
