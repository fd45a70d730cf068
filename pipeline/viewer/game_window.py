"""The window of play and replay: the clock, the keys that they share, and the views."""

from collections.abc import Sequence

import pygame

from pipeline.viewer.plans import View, views_of
from pipeline.viewer.trajectories import Trajectory
from sim.drawing.painter import Painter
from sim.drawing.window import Window, is_closing, screen_room

SPEEDS = (0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 8, 16)
SHIFT_STEP = 50  # frames
KEY_REPEAT_DELAY_MS = 250
KEY_REPEAT_INTERVAL_MS = 30


class GameWindow:
    """Plays a trajectory. What it does at the trajectory's end, and with other keys, is up to a subclass."""

    keys = f"space pause   left/right step (shift: {SHIFT_STEP})   R restart   +/- speed   V why"

    def __init__(self, trajectory: Trajectory, title: str, agent_views: Sequence[View] = ()) -> None:
        self.painter = Painter(trajectory.stages, screen_room(), note_lines=3)
        self.window = Window(self.painter.surface.size, title)
        self.speed = SPEEDS.index(1)  # an index into SPEEDS
        self.view = 0  # counted from 1; 0 is none
        self.message = ""
        self.load(trajectory, agent_views)

    def load(self, trajectory: Trajectory, agent_views: Sequence[View] = ()) -> None:
        """Show a trajectory from its start."""
        self.trajectory = trajectory
        self.views = [*agent_views, *views_of(trajectory)]
        self.frame = 0
        self.share = 1.0  # of the way from the frame before to this one
        self.held_for = 0.0  # the seconds for which this frame has been shown
        self.is_paused = False

    def run(self) -> None:
        """Handle keys and draw, until the window is closed."""
        pygame.key.set_repeat(KEY_REPEAT_DELAY_MS, KEY_REPEAT_INTERVAL_MS)
        try:
            while True:
                for event in pygame.event.get():
                    if is_closing(event):
                        return
                    if event.type == pygame.KEYDOWN:
                        self.on_key(event.key, bool(event.mod & pygame.KMOD_SHIFT))
                self.pass_time(self.window.show(self.picture()))
        finally:
            self.window.close()

    def picture(self) -> pygame.Surface:
        """The current frame, with the chosen view's marks and the lines of status."""
        marks, caption = self.views[self.view - 1](self.frame, self.held_for) if self.view else ([], "")
        paused = "paused   " if self.is_paused else ""
        state = f"speed {SPEEDS[self.speed]:g}x   {paused}{self.message}"
        return self.painter.paint(self.trajectory.moment(self.frame, self.share), marks, [state, caption, self.keys])

    def pass_time(self, seconds: float) -> None:
        """Move on by as many frames as fit in that time at the current speed, unless paused."""
        self.held_for += seconds
        if not self.is_paused:
            self.share += seconds * self.trajectory.rate * SPEEDS[self.speed]
        while self.share > 1 and (self.frame < self.trajectory.last or self.extend()):
            self.frame += 1
            self.share -= 1
            self.held_for = 0.0
        self.share = min(self.share, 1)

    def extend(self) -> bool:
        """Add a frame to the trajectory, if there is one to come."""
        return False

    def on_key(self, key: int, shifted: bool) -> None:
        """Handle a key that play and replay share, and pass any other on."""
        if key in (pygame.K_SPACE, pygame.K_p):
            self.is_paused = not self.is_paused
        elif key in (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS):
            self.speed = min(self.speed + 1, len(SPEEDS) - 1)
        elif key in (pygame.K_MINUS, pygame.K_KP_MINUS):
            self.speed = max(self.speed - 1, 0)
        elif key == pygame.K_v:
            self.window.show(self.painter.paint(self.trajectory.moment(self.frame, self.share), [], ["one moment..."]))
            self.view = (self.view + 1) % (len(self.views) + 1)
            self.held_for = 0.0
        elif key in (pygame.K_r, pygame.K_HOME):
            self.restart()
        else:
            self.on_other_key(key, shifted)

    def restart(self) -> None:
        """Go back to the first frame."""
        self.frame = 0
        self.share = 1.0

    def on_other_key(self, key: int, shifted: bool) -> None:
        """Handle a key of this kind of window. In a replay, left, right and End pause and seek."""
        leap = SHIFT_STEP if shifted else 1
        steps = {pygame.K_LEFT: -leap, pygame.K_RIGHT: leap, pygame.K_END: self.trajectory.last}
        if step := steps.get(key):
            self.frame = min(max(self.frame + step, 0), self.trajectory.last)
            self.share = 1.0
            self.held_for = 0.0
            self.is_paused = True
