"""Scenes as an animated GIF."""

import io
from collections.abc import Sequence

import pygame
from PIL import Image

from sim.drawing.painter import Painter
from sim.drawing.scene import Scene, Stage

ROOM = (640, 560)
MAX_FRAMES = 520  # and fewer of a large picture: both keep a whole episode small and quick to make
MAX_PIXELS = 90_000_000
LAST_FRAME_MS = 2000
PALETTE_COLOURS = 127
PALETTE_SAMPLES = 16  # about so many scenes decide the palette


def new_gif_painter(stages: Sequence[Stage]) -> tuple[Painter, int]:
    """A painter for GIFs of these stages, and how many frames a GIF of its size may have."""
    painter = Painter(stages, ROOM, largest_tile=12)
    return painter, min(MAX_FRAMES, MAX_PIXELS // (painter.surface.width * painter.surface.height))


def encode_gif(painter: Painter, scenes: Sequence[Scene], milliseconds: int) -> bytes:
    """The bytes of a looping GIF that shows each scene for `milliseconds`, and lingers on the last."""

    def picture(scene: Scene) -> Image.Image:
        return Image.frombytes("RGB", painter.surface.size, pygame.image.tobytes(painter.paint(scene), "RGB"))

    # One palette for all frames, so that only what moves is stored again.
    samples = scenes[:: max(len(scenes) // PALETTE_SAMPLES, 1)]
    width, height = painter.surface.size
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, scene in enumerate(samples):
        strip.paste(picture(scene), (0, height * index))
    palette = strip.quantize(PALETTE_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (picture(scene).quantize(palette=palette, dither=Image.Dither.NONE) for scene in scenes)
    file = io.BytesIO()
    durations = [milliseconds] * len(rest) + [LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    return file.getvalue()
