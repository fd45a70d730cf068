"""A window on the screen."""

import contextlib
import os
import sys

import pygame

from sim.errors import InputError

FRAMES_PER_SECOND = 60
MAX_FRAME_SECONDS = 0.1  # a longer wait counts as this, so that the game does not leap after it


def screen_room() -> tuple[int, int]:
    """The pixels that a window may take up. Refuses if there is no display."""
    # Left to search on its own, SDL would print complaints of its own and settle for a screen that nobody sees.
    is_named = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")))
    if is_named:
        with contextlib.suppress(pygame.error):
            pygame.display.init()
    is_open = pygame.display.get_init()
    if not is_open or (pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ):
        raise InputError("there is no display for a window. `replay RUN_FOLDER --gif FILE` needs none.")
    width, height = pygame.display.get_desktop_sizes()[0]
    return int(0.95 * width), int(0.88 * height)


class Window:
    """The window that pictures are shown in. pygame has only one at a time."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        pygame.display.init()
        pygame.display.set_caption(title)
        self.screen = pygame.display.set_mode(size)
        self.clock = pygame.time.Clock()

    def show(self, picture: pygame.Surface, rate: float = FRAMES_PER_SECOND) -> float:
        """Show a picture, keep to the frame rate, and return the seconds since the last one."""
        self.screen.blit(picture)
        pygame.display.flip()
        return min(self.clock.tick(rate) / 1000, MAX_FRAME_SECONDS)

    def close(self) -> None:
        """Take the window off the screen."""
        pygame.display.quit()


def is_closing(event: pygame.Event) -> bool:
    """Whether an event asks to close the window: its close button, Escape or Q."""
    return event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_q))
