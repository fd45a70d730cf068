"""Paints scenes: a line of score, the maze, and if need be some lines of notes below it."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from scipy.ndimage import gaussian_filter

from sim.actions import RIGHT
from sim.drawing.colours import GREY, NIGHT, PINK, SKY, VERMILION, WHITE, Colour
from sim.drawing.marks import Mark
from sim.drawing.scene import Scene, Stage
from sim.drawing.sprites import MOUTHS, disc, font, sprite
from sim.jit import Array

# In pixels.
HEADER = 30
NOTE_LINE = 18
NOTE_PADDING = 6
MIN_WIDTH, MIN_WIDTH_WITH_NOTES = 340, 520

PACMAN_DOT, CAPTURE_DOT = 0.36, 0.55  # diameters, in tiles
MAX_LIFE_ICONS = 4  # more lives are shown as a number
INDIGO = (104, 122, 240)
CREAM = (250, 226, 190)


class Painter:
    """Paints scenes on one surface, which holds any of the stages and is no larger than `room` pixels."""

    def __init__(
        self, stages: Sequence[Stage], room: tuple[int, int], largest_tile: int = 20, note_lines: int = 0
    ) -> None:
        rows, columns = np.max([stage.walls.shape for stage in stages], axis=0).tolist()
        margins = HEADER + NOTE_LINE * note_lines
        if note_lines:
            margins += NOTE_PADDING
        self.tile = max(min(room[0] // columns, (room[1] - margins) // rows, largest_tile), 2)
        width = max(columns * self.tile, MIN_WIDTH_WITH_NOTES if note_lines else MIN_WIDTH)
        self.surface = pygame.Surface((width, rows * self.tile + margins))
        self.area = pygame.Rect(0, HEADER, width, rows * self.tile)

    def paint(self, scene: Scene, marks: Sequence[Mark] = (), notes: Sequence[str] = ()) -> pygame.Surface:
        """Paint a scene, with marks over it and notes below it. The next call paints over the same surface."""
        self.surface.fill(NIGHT)
        backdrop = _backdrop(scene.stage, self.tile)
        tile = self.tile
        board = self.surface.subsurface(backdrop.get_rect(center=self.area.center))
        board.blit(backdrop)
        dot_size = PACMAN_DOT if scene.stage.middle is None else CAPTURE_DOT
        pellet_size = 1.1 if int(scene.frame) // 4 % 2 else 1.0  # they pulse
        for places, size in ((scene.dots, dot_size), (scene.pellets, pellet_size)):
            image = disc(CREAM, max(round(size * tile), 2))
            board.fblits([(image, corner) for corner in (places * tile - image.width // 2).tolist()])
        self._mark(board, [mark for mark in marks if mark.kind != "text"])
        for actor in scene.actors:
            if math.isnan(actor.x):  # it is hidden
                continue
            image = sprite(actor.shape, actor.costume, actor.heading, int(scene.frame) % len(MOUTHS), 2 * tile)
            for shift in (-board.width, 0, board.width):  # both ends of a tunnel
                board.blit(image, (round((actor.x - 1) * tile) + shift, round((actor.y - 1) * tile)))
        self._mark(board, [mark for mark in marks if mark.kind == "text"])
        self._header(scene)
        for line, note in enumerate(notes):
            write(self.surface, note, 18, GREY, topleft=(8, self.area.bottom + 5 + NOTE_LINE * line))
        return self.surface

    def pixels(self, scene: Scene) -> Array:
        """A scene as an RGB image, uint8[y, x, 3]."""
        return pygame.surfarray.array3d(self.paint(scene)).swapaxes(0, 1)

    def _header(self, scene: Scene) -> None:
        score = write(self.surface, scene.score, 26, WHITE, midleft=(8, HEADER // 2 + 1))
        write(self.surface, scene.status, 22, GREY, midright=(self.surface.width - 8, HEADER // 2 + 1))
        left = max(score.right + 10, 76)
        icon = sprite("pacman", "pacman", RIGHT, pose=1, size=20)
        if scene.lives <= MAX_LIFE_ICONS:
            for life in range(scene.lives):
                self.surface.blit(icon, (left + icon.width * life, 5))
        else:
            self.surface.blit(icon, (left, 5))
            write(self.surface, f"x {scene.lives}", 22, WHITE, midleft=(left + 24, HEADER // 2 + 1))

    def _mark(self, board: pygame.Surface, marks: Sequence[Mark]) -> None:
        for mark in marks:
            points = (np.array(mark.points, float).reshape(-1, 2) * self.tile).tolist()
            if mark.kind == "squares":
                side = max(round(mark.size * self.tile), 2)
                square = pygame.Surface((side, side))
                square.fill(mark.colour)
                square.set_alpha(150 if mark.size > 0.6 else 255)
                board.fblits([(square, (x - square.width // 2, y - square.width // 2)) for x, y in points])
            elif mark.kind == "line":
                pygame.draw.lines(board, mark.colour, False, points, 2)
            elif mark.kind == "box":
                (left, top), (right, bottom) = points
                pygame.draw.rect(board, mark.colour, (left, top, right - left, bottom - top), 2)
            else:
                label = font(18).render(f" {mark.text} ", True, mark.colour, NIGHT)
                board.blit(label, label.get_rect(center=points[0]).clamp(board.get_rect()))


def write(
    surface: pygame.Surface, text: str, height: int, colour: Colour, **anchor: tuple[float, float]
) -> pygame.Rect:
    """Draw a line of text and return its rectangle. The anchor is one of a `Rect`'s points, such as `topleft`."""
    image = font(height).render(text, True, colour)
    return surface.blit(image, image.get_rect(**anchor))


@lru_cache(maxsize=8)
def _backdrop(stage: Stage, tile: int) -> pygame.Surface:
    """The picture of a stage. Its walls are contours of the blurred wall mask, for round corners and a bright rim."""
    walls = stage.walls.T.repeat(tile, axis=0).repeat(tile, axis=1).astype(np.float32)
    depth = gaussian_filter(walls, 0.24 * tile, mode="nearest")[..., None]
    inside, core = (np.clip((depth - level) * tile / 1.5 + 0.5, 0, 1) for level in (0.7, 0.87))
    colours = np.tile(np.array(INDIGO if stage.middle is None else SKY, float), (len(walls), 1, 1))
    if stage.middle is not None:
        colours[: stage.middle * tile] = VERMILION
    backdrop = pygame.surfarray.make_surface(NIGHT + (colours - NIGHT) * (inside - 0.78 * core * inside))
    for row, column in np.argwhere(stage.gates).tolist():
        pygame.draw.rect(backdrop, PINK, (column * tile, (row + 0.42) * tile, tile, max(tile // 6, 1)))
    return backdrop
