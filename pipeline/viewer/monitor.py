"""The live monitor's window: the learning curve, the species, the champion's network and, on B, its game."""

import signal
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pygame

from pipeline.config.schema import Config
from pipeline.learning.diagram import diagram_of
from pipeline.viewer.trajectories import PacManTrajectory
from pipeline.viewer.update import Update
from sim.chance import Purpose
from sim.drawing.colours import GREEN, GREY, NIGHT, ORANGE, PINK, SKY, WHITE, YELLOW
from sim.drawing.painter import Painter, write
from sim.drawing.scene import pacman_stage
from sim.drawing.window import FRAMES_PER_SECOND, Window, is_closing, screen_room
from sim.mazes.layout import Layout
from sim.pacman.driver import Driver
from sim.pacman.episodes import draw_episode_seeds, play
from sim.pacman.world import build_world

PANEL = (470, 600)  # pixels
# Where each chart lies in the panel.
CURVE = pygame.Rect(52, 66, 400, 180)
SPECIES = pygame.Rect(12, 292, 440, 18)
NETWORK = pygame.Rect(22, 350, 380, 236)
BEST, MEAN, CHAMPION = range(3)  # the columns of `Update.curve`
BORDER_COLOUR = (40, 44, 66)
SLEEPING_RATE = 20  # looks at the keys a second
SPEED = 2  # of the champion's game, as a multiple of the normal one
EPISODES = 100  # that the champion plays in turn


class Monitor:
    """The window: a panel of charts, and beside it the champion's game."""

    def __init__(self, config: Config, layouts: Sequence[Layout]) -> None:
        self.layouts = layouts
        self.world = build_world(layouts, config.rules, config.ghosts)
        episode_seeds = draw_episode_seeds(self.world, config.seed, Purpose.VALIDATION, EPISODES)
        self.episode_seeds = cycle(episode_seeds.reshape(-1, 1))
        Driver(self.world)  # compiled now, so that B answers at once
        room = screen_room()
        stages = [pacman_stage(layout) for layout in layouts]
        self.painter = Painter(stages, (room[0] - PANEL[0], PANEL[1]), largest_tile=17)
        width, height = self.painter.surface.size
        self.picture = pygame.Surface((PANEL[0] + width, max(PANEL[1], height)))
        self.picture.fill(NIGHT)
        self.window = Window(self.picture.size, "paclab monitor")
        self.curve: list[tuple[float, float, float]] = []
        self.update: Update | None = None
        self.trajectory: PacManTrajectory | None = None
        self.clock = 0.0  # in frames of the trajectory
        self.is_active = True
        self.switch()  # it starts asleep

    def switch(self) -> None:
        """Switch the champion's game on or off."""
        self.is_active = not self.is_active
        self.trajectory = None
        pygame.display.set_caption(f"paclab monitor: {'Active' if self.is_active else 'Sleeping'}")
        side = self.picture.subsurface((PANEL[0], 0), self.painter.surface.size)
        side.fill(NIGHT)
        write(side, "Sleeping. B shows the champion's game.", 22, GREY, center=side.get_rect().center)

    def animate(self, seconds: float) -> None:
        """Move the champion's game on by that time, and start another soon after it ends."""
        if not self.update:
            return
        if self.trajectory is None or self.clock > self.trajectory.last + self.trajectory.rate * SPEED:
            episode_seed = next(self.episode_seeds)
            outcomes = play(self.update.champion.policy(self.world), self.world, episode_seed)
            self.trajectory = PacManTrajectory(self.layouts, self.world, *episode_seed[0].tolist())
            self.clock = 0.0
            self.trajectory.replay(outcomes.actions_as_text(0, 0, outcomes.status[0, 0].tick))
        self.clock += seconds * self.trajectory.rate * SPEED
        frame = min(int(self.clock) + 1, self.trajectory.last)
        scene = self.trajectory.moment(frame, min(self.clock + 1 - frame, 1))
        self.picture.blit(self.painter.paint(scene), (PANEL[0], 0))

    def show_update(self, update: Update) -> None:
        """Take in an update, and draw the panel again."""
        self.update = update
        self.curve += update.curve
        panel = self.picture.subsurface((0, 0), PANEL)
        panel.fill(NIGHT)
        text = f"generation {len(self.curve) - 1}   champion {self.curve[-1][CHAMPION]:.0f}"
        if update.is_finished:
            text += "   finished"
        write(panel, text, 28, WHITE, topleft=(12, 10))
        self._draw_curve(panel)
        self._draw_species(panel, update.species)
        self._draw_network(panel, update)

    def _draw_curve(self, panel: pygame.Surface) -> None:
        shown = np.array([self.curve[int(at)] for at in np.linspace(0, len(self.curve) - 1, CURVE.width)])
        ceiling = self.world.ceiling(0)
        top = max(ceiling, shown.max())
        pygame.draw.rect(panel, BORDER_COLOUR, CURVE, 1)
        for level in (0, ceiling):
            y = CURVE.bottom - level / top * CURVE.height
            write(panel, str(level), 18, GREY, midright=(CURVE.left - 4, y))
            pygame.draw.line(panel, GREY, (CURVE.left, y), (CURVE.right, y))
        lines = ((MEAN, "mean", GREY, 1), (BEST, "best", SKY, 1), (CHAMPION, "champion", YELLOW, 3))
        for place, (column, name, colour, width) in enumerate(lines):
            heights = CURVE.bottom - shown[:, column] / top * CURVE.height
            pygame.draw.lines(panel, colour, False, list(enumerate(heights.tolist(), CURVE.left)), width)
            label = write(panel, name, 18, colour, topleft=(CURVE.left + 24 + 90 * place, 44))
            pygame.draw.line(panel, colour, (label.left - 24, label.centery), (label.left - 4, label.centery), width)
        write(panel, "0", 18, GREY, topleft=(CURVE.left, CURVE.bottom + 4))
        write(panel, f"generation {len(self.curve) - 1}", 18, GREY, topright=(CURVE.right, CURVE.bottom + 4))

    def _draw_species(self, panel: pygame.Surface, sizes: list[int]) -> None:
        write(panel, f"{len(sizes)} species", 22, WHITE, bottomleft=(12, SPECIES.top - 4))
        edges = SPECIES.left + np.cumsum([0, *sizes]) / sum(sizes) * SPECIES.width
        for left, right, colour in zip(edges, edges[1:], cycle((SKY, ORANGE, GREEN, PINK, YELLOW))):
            pygame.draw.rect(panel, colour, (left, SPECIES.top, max(right - left - 2, 1), SPECIES.height))

    def _draw_network(self, panel: pygame.Surface, update: Update) -> None:
        def point(place: tuple[float, float]) -> tuple[float, float]:
            return NETWORK.left + place[0] * NETWORK.width, NETWORK.top + place[1] * NETWORK.height

        champion = update.champion
        diagram = diagram_of(champion)
        text = f"{len(champion.links)} links, {len(champion.neurons)} neurons (blue positive, orange negative)"
        write(panel, text, 22, WHITE, bottomleft=(12, NETWORK.top - 6))
        for source, target, weight in diagram.links:
            colour = pygame.Color(NIGHT).lerp(SKY if weight > 0 else ORANGE, 0.2 + 0.8 * abs(weight))
            pygame.draw.aaline(panel, colour, point(source), point(target))
        for number, place in diagram.places.items():
            pygame.draw.circle(panel, WHITE, point(place), 5 if place[0] else 2)
            if place[0] == 1:
                write(panel, diagram.names[number], 18, WHITE, midleft=(NETWORK.right + 10, point(place)[1]))


def monitor(config: Config, layouts: Sequence[Layout], pipe: Any) -> None:
    """Open the window, and show the updates from the pipe until it is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run answers Ctrl-C, and closes this
    view = Monitor(config, layouts)
    seconds = 0.0
    pipe.send(None)
    while True:
        events = pygame.event.get()
        if any(map(is_closing, events)):
            return
        for event in events:
            if event.type == pygame.KEYDOWN and event.key == pygame.K_b:
                view.switch()
        if pipe.poll():
            view.show_update(pipe.recv())
        elif not view.is_active and not events:
            view.window.clock.tick(SLEEPING_RATE)
            continue
        if view.is_active:
            view.animate(seconds)
        seconds = view.window.show(view.picture, FRAMES_PER_SECOND)
