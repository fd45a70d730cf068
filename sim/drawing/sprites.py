"""The art. Each sprite is drawn large and scaled down once."""

import math
from functools import cache
from typing import NamedTuple

import pygame

from sim.actions import RIGHT, STILL
from sim.directions import OFFSETS
from sim.drawing.colours import GHOST_COLOURS, NAVY, NIGHT, SKY, VERMILION, WHITE, YELLOW, Colour
from sim.drawing.scene import Shape

CANVAS = 128  # pixels; all coordinates here are on this square, whose middle is (64, 64)
MOUTHS = (0.05, 0.4, 0.75, 0.4)  # half of the opening, in radians


class Costume(NamedTuple):
    """What tells one actor from another: its colour, the number on it, and horns for the red side."""

    colour: Colour
    badge: str = ""
    horns: bool = False


COSTUMES = {
    "pacman": Costume(YELLOW),
    **{f"ghost{index}": Costume(colour, str(index + 1)) for index, colour in enumerate(GHOST_COLOURS)},
    **{
        f"player{index}": Costume(SKY if index % 2 else VERMILION, str(index + 1), index % 2 == 0) for index in range(4)
    },
}


@cache
def font(height: int) -> pygame.font.Font:
    """The default pygame font at a height in pixels."""
    pygame.font.init()
    return pygame.font.Font(None, height)


@cache
def sprite(shape: Shape, costume_name: str, heading: int, pose: int, size: int) -> pygame.Surface:
    """The picture of an actor, `size` pixels square. `pose` is the frame of its animation, an index into MOUTHS."""
    image = pygame.Surface((CANVAS, CANVAS), pygame.SRCALPHA)
    costume = COSTUMES[costume_name]
    image.fill((*NIGHT, 0))
    colour = {"blue": NAVY, "flashing": WHITE}.get(shape, costume.colour)
    if costume.horns:
        for side in (-1, 1):
            pygame.draw.polygon(image, WHITE, [(64 + side * 56, 0), (64 + side * 46, 48), (64 + side * 16, 22)])
    if shape == "pacman":
        if heading == STILL:
            _pacman(image, costume, RIGHT, MOUTHS[1])
        else:
            _pacman(image, costume, heading, MOUTHS[pose])
    else:
        if shape != "eyes":
            _sheet(image, colour, pose)
            _badge(image, costume.badge, (64, 92), WHITE if shape == "blue" else NIGHT)
        _eyes(image, shape, heading)
    return pygame.transform.smoothscale(image, (size, size))


def _pacman(image: pygame.Surface, costume: Costume, heading: int, mouth: float) -> None:
    dx, dy = OFFSETS[heading]
    angles = (math.atan2(dy, dx) + mouth + (math.tau - 2 * mouth) * step / 48 for step in range(49))
    rim = [(64 + 54 * math.cos(angle), 64 + 54 * math.sin(angle)) for angle in angles]
    pygame.draw.polygon(image, costume.colour, [(64 - 6 * dx, 64 - 6 * dy), *rim])
    if costume.badge:
        _badge(image, costume.badge, (64 - 30 * dx, 66 - 30 * dy), NIGHT)
    else:
        pygame.draw.circle(image, NIGHT, (64 - 4 * dx - 30 * abs(dy), 64 - 4 * dy - 30 * abs(dx)), 8)


def _sheet(image: pygame.Surface, colour: Colour, pose: int) -> None:
    pygame.draw.circle(image, colour, (64, 58), 50, draw_top_left=True, draw_top_right=True)
    hem = [(x, 114 + 6 * math.sin((x - 14) / 100 * 3 * math.tau + pose * math.pi / 2)) for x in range(113, 13, -3)]
    pygame.draw.polygon(image, colour, [(14, 56), (113, 56), *hem])


def _eyes(image: pygame.Surface, shape: Shape, heading: int) -> None:
    dx, dy = (0, 0) if heading == STILL else OFFSETS[heading]
    for x in (44, 84):
        if shape in ("blue", "flashing"):  # screwed shut
            inward = 1 if x < 64 else -1
            corners = [(x - 10 * inward, 36), (x + 9 * inward, 48), (x - 10 * inward, 60)]
            pygame.draw.lines(image, WHITE if shape == "blue" else NAVY, False, corners, 8)
        else:
            pygame.draw.circle(image, WHITE, (x, 48), 17)
            pygame.draw.circle(image, NIGHT, (x + 7 * dx, 48 + 7 * dy), 9)


def _badge(image: pygame.Surface, text: str, centre: tuple[int, int], colour: Colour) -> None:
    badge = font(64).render(text, True, colour)
    image.blit(badge, badge.get_rect(center=centre))


@cache
def disc(colour: Colour, diameter: int) -> pygame.Surface:
    """The picture of a dot or a pellet."""
    image = pygame.Surface((CANVAS, CANVAS), pygame.SRCALPHA)
    image.fill((*colour, 0))
    pygame.draw.circle(image, colour, (64, 64), 64)
    return pygame.transform.smoothscale(image, (diameter, diameter))
