"""Input encodings. Each is a module with `OPTIONS`, the settings that it reads, and `build(world, inputs, frame)`.

`build` returns a NamedTuple with a `size` and some of the methods in `signals`.
"""

from typing import Any

from sim.errors import InputError
from sim.pacman.inputs.options import Frame, Inputs
from sim.pacman.world import World
from sim.settings import plugin


def options_of(name: str) -> tuple[str, ...]:
    return plugin(__name__, name, "ai").OPTIONS


def build_encoder(name: str, world: World, inputs: Inputs, frame: Frame) -> Any:
    encoder = plugin(__name__, name, "ai").build(world, inputs, frame)
    if encoder.size == 0:
        raise InputError(f"these settings leave ai={name} with no inputs at all.")
    return encoder
