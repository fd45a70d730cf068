"""Neutral values: a setting at its default in the schema is left out of a run's digest.

So a new setting, whose default is what paclab did without it, leaves the identities of old runs alone.
"""

import math
from functools import cache
from typing import Any

import msgspec

from pipeline.config.schema import Config

# The first release counted these at their defaults too, and its runs must keep their identities. Never add to them.
_ALWAYS_COUNTED = {
    "ghosts": "count speed",
    "inputs": "window_radius dot_wall_single_input dots_walls_only pellet_inputs single_ghost_input composite_scheme "
    "ghost_xy ghost_state pellet_xy pellet_state pacman_xy check_for_walls check_dots max_dot_direction normalize",
}


def neutral_values(config: Config) -> dict[str, Any]:
    """The neutral value of each setting that has one, by dotted key."""
    values = dict(_defaults(type(config), ""))
    for group, settings in msgspec.structs.asdict(config).items():
        if isinstance(settings, msgspec.Struct):
            values |= _defaults(type(settings), group)
    return values


@cache
def _defaults(schema: type[msgspec.Struct], group: str) -> dict[str, Any]:
    counted = {"name", *_ALWAYS_COUNTED.get(group, "").split()}
    defaults = {}
    for field in msgspec.structs.fields(schema):
        if not field.required and field.name not in counted:
            default = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
            defaults[f"{group}.{field.name}" if group else field.name] = as_stored(default)
    return defaults


def as_stored(value: Any) -> Any:
    """A setting's value as it comes back from run.json. JSON has no infinity, so that is kept as text."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, list | tuple):
        return [as_stored(each) for each in value]
    if isinstance(value, dict):
        return {str(key): as_stored(each) for key, each in value.items()}
    return value
