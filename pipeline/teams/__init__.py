"""Capture teams. Each is a module with:

- `VERSION`, raised whenever its play changes;
- `Options`, the schema of its YAML file;
- `build(options, field)`, which returns a NamedTuple with the methods in `sim.capture.matches`;
- `train(options, rules, seed)`, if it learns: what it returns is saved, and takes the options' place.
"""

from importlib import import_module
from types import ModuleType

from pipeline.users.references import is_reference
from sim.settings import plugin


def team_module(name: str) -> ModuleType:
    return import_module(f"{__name__}.users") if is_reference(name) else plugin(__name__, name, "team")
