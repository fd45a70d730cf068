"""Pac-Man agents. Each is a module with:

- `VERSION`, raised whenever its play changes;
- `Options`, the schema of its YAML file;
- `build(options, world)`, which returns a NamedTuple with the methods in `sim.pacman.episodes`;
- `fingerprint(options)`, if it reads a file or depends on a solver: what of that identifies the run;
- `NEEDS_GHOSTS`, if some of its options have no effect without ghosts: their names.

One that is built on another imports that one's module whole, and so takes its version into its own identity.
"""

from importlib import import_module
from types import ModuleType

from pipeline.users.references import is_reference
from sim.settings import Settings, plugin


class Named(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The options of an agent or a team that has none, and the base of all others."""

    name: str
    module: str | None = None  # for a YAML file that is another's code with other settings

    @property
    def plugin(self) -> str:
        return self.module or self.name


def agent_module(name: str) -> ModuleType:
    if is_reference(name):
        return import_module(f"{__name__}.users")
    return plugin(__name__, name, "agent")
