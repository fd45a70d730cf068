"""The environments' `render`."""

from collections.abc import Sequence

import pygame

from sim.drawing.painter import Painter
from sim.drawing.scene import Scene, Stage
from sim.drawing.window import Window
from sim.jit import Array

ROOM = (1200, 700)


class Renderer:
    """Turns an environment's scenes into pixels, or in the mode "human" shows them in a window."""

    def __init__(self, stages: Sequence[Stage], mode: str, rate: int) -> None:
        self.painter = Painter(stages, ROOM, largest_tile=16)
        self.rate = rate
        self.window = Window(self.painter.surface.size, "paclab") if mode == "human" else None

    def render(self, scene: Scene) -> Array | None:
        """Return a scene's pixels, or show it if there is a window."""
        if not self.window:
            return self.painter.pixels(scene)
        if pygame.display.get_surface() is None:  # pygame has one window, and another environment has closed it
            self.window = Window(self.painter.surface.size, "paclab")
        pygame.event.pump()
        self.window.show(self.painter.paint(scene), self.rate)
        return None

    def close(self) -> None:
        """Close the window, if there is one."""
        if self.window:
            self.window.close()
