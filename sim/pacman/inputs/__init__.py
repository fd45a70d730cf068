"""The input encodings.

Each is a part, as `sim.parts` has it, whose `build(options, world, inputs, frame)` gives an `Encoder`. `options` are
its own settings, and `inputs` those that the encodings share.
"""

from typing import Any

from sim.conf import chosen_settings, options_of
from sim.errors import InputError
from sim.pacman.inputs.options import Encoding, Frame, Inputs
from sim.pacman.inputs.signals import Encoder
from sim.pacman.world import World
from sim.parts import Kind, checked_options, find_part

ENCODING = Kind("ai", (__name__,), Encoding, Encoder)


def named_encoding(choice: str | dict[str, Any]) -> Encoding:
    """An encoding by name, or a dict of changes to one."""
    return checked_options(ENCODING, chosen_settings(options_of("ai"), choice, "vector", "ai"), "ai")


def build_encoder(encoding: Encoding, world: World, inputs: Inputs, frame: Frame) -> Any:
    """The encoder of these settings."""
    encoder = find_part(ENCODING, encoding.name).build(encoding, world, inputs, frame)
    if not hasattr(encoder, "size"):
        raise InputError(f"{type(encoder).__name__} needs a field `size`, the number of its inputs.")
    if encoder.size == 0:
        raise InputError(f"these settings leave ai={encoding.name} with no inputs at all.")
    return encoder
