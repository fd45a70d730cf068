"""The input encodings.

Each is a part, as `sim.parts` has it, whose `build(options, world, inputs, frame)` gives an `Encoder`. `options` are
its own settings, and `inputs` those that the encodings share.
"""

from typing import Any

from sim.compiler.loading import named_options
from sim.errors import InputError
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import Encoder
from sim.pacman.world import World
from sim.parts import Kind, find_part

ENCODING = Kind("ai", (__name__,), Encoding, Encoder, "sim.pacman.users.encoding")


def named_encoding(choice: Any) -> Encoding:
    """An encoding by name, a user's class, or a dict of changes to either."""
    return named_options(ENCODING, choice, "vector")


def build_encoder(encoding: Encoding, world: World, inputs: Inputs, frame: Frame) -> Any:
    """The encoder of these settings."""
    encoder = find_part(ENCODING, encoding.name).build(encoding, world, inputs, frame)
    if not hasattr(encoder, "size"):
        raise InputError(f"{type(encoder).__name__} needs a field `size`, the number of its inputs.")
    if encoder.size == 0:
        raise InputError(f"these settings leave ai={encoding.name} with no inputs at all.")
    return encoder
