"""python -m pipeline play"""

import dataclasses
from contextlib import ExitStack
from itertools import count

import pygame
from msgspec.structs import replace

from pipeline.agents import Named
from pipeline.config.schema import Config
from pipeline.games import Files, capture, identify, pacman
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.tables import episode_rows
from pipeline.sweep.job import perform
from pipeline.teams.users import Forfeit
from pipeline.users.snapshots import Snapshots
from pipeline.viewer.reels import CaptureReel, PacManReel, Reel
from pipeline.viewer.theatre import Theatre
from sim.capture.field import EAST, NORTH, RED, SOUTH, STOP, WEST, build_field
from sim.capture.matches import Result, spelt
from sim.chance import Purpose, draw_seeds
from sim.directions import DOWN, LEFT, RIGHT, STILL, UP, has
from sim.drawing.window import screen_room
from sim.errors import InputError
from sim.pacman.episodes import draw_fixtures, new_outcomes
from sim.pacman.world import build_world

KEYS = {
    **dict.fromkeys((pygame.K_UP, pygame.K_w), UP),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), DOWN),
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), LEFT),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), RIGHT),
}
EARLY_SECONDS = 0.6  # of game time for which a turn is remembered, once its key is let go


class Arcade(Theatre):
    """Each finished game is logged as a run of its own, under the first seed that is still free."""

    keys = "arrows or WASD steer   space pause   R restart   +/- speed   V why"

    def __init__(self, run: Run, command: str) -> None:
        self.template, self.command = run, command
        super().__init__(self._deal(), "paclab")
        self.is_paused = True

    def _deal(self) -> Reel:
        config = self.template.config
        runs = (dataclasses.replace(self.template, config=replace(config, seed=seed)) for seed in count(config.seed))
        self.this_run = next(run for run in runs if not (run.folder / store.RECORD).exists())
        self.wish, self.wished_at, self.message = STILL, 0, "steer to start"
        return self.new_reel(self.this_run)

    def restart(self) -> None:
        self.load(self._deal())
        self.is_paused = True

    def steer(self, key: int, shifted: bool) -> None:
        if key in KEYS and not self.reel.is_over:
            self.wish, self.wished_at, self.is_paused, self.message = KEYS[key], self.frame, False, ""

    def wanted(self) -> int:
        """The direction that the player is asking for, or STILL."""
        pressed = pygame.key.get_pressed()
        is_held = any(pressed[key] for key, direction in KEYS.items() if direction == self.wish)
        return self.wish if is_held or self.frame - self.wished_at <= EARLY_SECONDS * self.reel.rate else STILL

    def extend(self) -> bool:
        if self.reel.is_over:
            return False
        self.reel.seek(self.reel.last)
        self.reel.record(self.next_action())
        if self.reel.is_over:
            self.reel.seek(self.reel.last)
            perform(self.this_run, self.command, lambda journal: self.files())
            self.message = "logged; R plays again"
            print(f"Score {self.reel.score}, logged in {self.this_run.folder}", flush=True)
        return True

    def new_reel(self, run: Run) -> Reel:
        raise NotImplementedError

    def next_action(self) -> int:
        raise NotImplementedError

    def files(self) -> Files:
        raise NotImplementedError


class PacManArcade(Arcade):
    def new_reel(self, run: Run) -> Reel:
        layouts, config = pacman.layouts_of(run, "test"), run.config
        self.world = build_world(layouts, config.rules, config.ghosts)
        self.fixtures = draw_fixtures(self.world, config.seed, Purpose.TEST, 1)
        return PacManReel(layouts, self.world, int(self.fixtures[0].seed))

    def next_action(self) -> int:
        game = self.reel.driver.game
        return next(way for way in (self.wanted(), int(game.pacman.heading), self.wish, UP) if way != STILL)

    def files(self) -> Files:
        outcomes = new_outcomes(self.world, 1, 1)
        outcomes.status[0, 0], outcomes.actions[0, 0, : self.reel.last] = (
            self.reel.driver.game.status,
            self.reel.actions,
        )
        return pacman.episode_files(self.this_run, episode_rows(self.world, "test", None, self.fixtures, outcomes))


class CaptureArcade(Arcade):
    """The player is red's first member, and `team` plays the second."""

    reel: CaptureReel
    keys = f"you are 1, with horns   {Arcade.keys}"

    def __init__(self, run: Run, command: str, guests: ExitStack) -> None:
        self.entrants, _ = capture.enter_teams(run, guests)
        super().__init__(run, command)

    def new_reel(self, run: Run) -> Reel:
        self.rows = capture.map_of(run, int(draw_seeds(run.config.seed, Purpose.MAZE, 1)[0]))
        seed = int(draw_seeds(run.config.seed, Purpose.TEST, 1)[0])
        reel = CaptureReel(build_field(self.rows, run.config.rules), seed, through_eyes_of=RED)
        self.teams, self.course = capture.seat_teams(self.entrants, reel.driver), STOP
        for side, team in enumerate(self.teams):
            team.kick_off(2 * seed + side)
        return reel

    def next_action(self) -> int:
        if self.reel.mover != 0:
            return self.teams[self.reel.mover % 2].act()
        wanted = (NORTH, SOUTH, WEST, EAST, None)[self.wanted()]
        self.course = next(way for way in (wanted, self.course, STOP) if way is not None and has(self.reel.legal, way))
        return self.course

    def files(self) -> Files:
        result = Result(self.reel.winner, self.reel.score, spelt(self.reel.actions))
        return capture.match_files(self.this_run, [capture.match_row(0, result, {}, self.reel.seed, self.rows)])


def play(config: Config, command: str) -> None:
    screen_room()
    run = identify(replace(config, agent=Named(name="random"), episodes=1))
    if config.game == "pacman":
        config = replace(run.config, agent=Named(name="human"))
        PacManArcade(dataclasses.replace(run, config=config, settings=run.settings | {"agent": "human"}), command).run()
        return
    run = dataclasses.replace(run, settings=run.settings | {"team": f"human+{run.settings['team']}"})
    try:
        with Snapshots() as snapshots, ExitStack() as guests:
            CaptureArcade(run.with_code(snapshots), command, guests).run()
    except Forfeit as fault:
        raise InputError(f"a team forfeits, and the match is not logged: {fault}") from None
