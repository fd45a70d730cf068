"""Pac-Man agents. Each is a module with:

- `VERSION`, raised whenever its play changes;
- `Options`, the schema of its YAML file;
- `build(options, world)`, which returns a NamedTuple with the methods in `sim.pacman.episodes`;
- `fingerprint(options)`, if it reads a file: what of it identifies the run.
"""

from types import ModuleType

from sim.errors import Settings, plugin


class Named(Settings, frozen=True):
    """The options of an agent that has none, and the base of all others."""

    name: str


def agent_module(name: str) -> ModuleType:
    return plugin(__name__, name, "agent")
