"""The contract of a part: an agent, a team, an encoding or a kind of ghost.

A part is one module and one YAML file. The module has the members of `Part`, with its constants in capitals and
its `Options` class. Its `build` returns a NamedTuple that `implements` the protocol of its kind, and whose methods
Numba compiles.
"""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from sim.errors import InputError, unknown
from sim.jit import allow_method
from sim.references import is_reference
from sim.settings import Settings, checked

C = TypeVar("C", bound=type)

_implemented: dict[type, tuple[type, ...]] = {}


class PartOptions(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The settings of an agent or a team that has none of its own, and the base of all others'."""

    name: str
    module: str | None = None  # for a YAML file that is another's code with other settings


class Kind(NamedTuple):
    """A kind of part."""

    name: str
    packages: tuple[str, ...]  # that hold its modules
    options: type[Settings]  # of a part that has no `Options` of its own
    protocol: type  # what its `build` must return
    for_users: str  # the module that stands for any FILE.py:Class


class Part(NamedTuple):
    """A part's module, as the rest of paclab sees it. A module needs only its `VERSION` and `build`."""

    kind: Kind
    module: ModuleType
    version: int  # raised whenever its play changes
    options: type[Settings]  # the schema of its YAML file
    reads: tuple[str, ...] = ()  # the shared settings that count in its identity, as groups or dotted keys
    idle: Callable[..., Any] | None = None  # the keys that it reads, but that other settings switch off
    fingerprint: Callable[[Any], object] | None = None  # given its options: what else identifies it, such as a file
    load: Callable[[Any], Any] | None = None  # given its options: a stored champion, which `build` then gets
    adapt: Callable[..., "Part"] | None = None  # given the part and its options: the part as those make it
    per_seed: tuple[str, ...] = ()  # its settings in which `${seed}` names a file for each run of one set-up
    method: Any = None  # an agent's `Method` class, which the training loop drives; `build` gets the champion
    train: Callable[..., Any] | None = None  # a team's training; `build` gets what it returns
    trains_itself: bool = False  # as a user's agent with `train` does

    @property
    def learns(self) -> bool:
        """Whether it is trained within the run."""
        return bool(self.method or self.train or self.trains_itself)

    @property
    def versions(self) -> list[int | str]:
        """Its own version, and each raised one among the modules that it imports whole."""
        return [self.version, *_raised_versions(self.module)]

    def build(self, options: Any, *surroundings: Any) -> Any:
        """The part, ready to play. The surroundings are the world, the maze or the field, as its kind has it."""
        built = self.module.build(options, *surroundings)
        if self.kind.protocol not in _implemented.get(type(built), ()):
            wanted = f"@implements({self.kind.protocol.__name__})"
            raise InputError(f"{self.module.__name__}.build must return a NamedTuple that is marked {wanted}.")
        return built


def find_part(kind: Kind, name: str) -> Part:
    """The built-in part of that name, or the one that plays a user's class."""
    if is_reference(name):
        return part_in(kind, import_module(kind.for_users))
    modules = _modules_of(kind)
    if name in modules and _is_part(modules[name]):
        return part_in(kind, import_module(modules[name]))
    if name in modules:
        raise InputError(f"{modules[name]} is no {kind.name}, since it has no function `build`.")
    raise unknown(kind.name, name, part_names(kind))


def part_names(kind: Kind) -> list[str]:
    """The names of all built-in parts of a kind."""
    return sorted(name for name, path in _modules_of(kind).items() if _is_part(path))


def part_in(kind: Kind, module: ModuleType) -> Part:
    """A module as a part, or an error that says what it lacks."""
    if type(getattr(module, "VERSION", None)) is not int:
        raise InputError(f"{module.__name__} needs a VERSION, which is a whole number.")
    options = getattr(module, "Options", kind.options)
    functions: dict[str, Any] = {
        name: getattr(module, name, None) for name in ("idle", "fingerprint", "load", "adapt", "train")
    }
    reads, method = getattr(module, "READS", ()), getattr(module, "METHOD", None)
    per_seed = getattr(module, "PER_SEED", ())
    return Part(kind, module, module.VERSION, options, reads, method=method, per_seed=per_seed, **functions)


def checked_options(kind: Kind, values: Mapping[str, Any], group: str) -> Any:
    """A group's settings, as the `Options` of the part that they name."""
    if not isinstance(values, Mapping) or not isinstance(values.get("name"), str):
        raise InputError(f"the YAML file of {group} needs a `name`.")
    if is_reference(values["name"]):  # all but the settings that its kind has are the arguments of the class
        shared = {key: values[key] for key in kind.options.__struct_fields__ if key in values and key != "module"}
        arguments = {key: value for key, value in values.items() if key not in shared}
        return checked(find_part(kind, values["name"]).options, {**shared, "arguments": arguments}, group)
    return checked(find_part(kind, values.get("module") or values["name"]).options, values, group)


def implements(*protocols: type) -> Callable[[C], C]:
    """A class decorator that checks a NamedTuple's methods against protocols, and lets kernels call them.

    A method that is abstract in a protocol is required. Any other is optional, and the protocol's own fills in.
    """
    declared = {name: method for protocol in protocols for name, method in _methods(protocol).items()}

    def complete(tuple_class: C) -> C:
        own = _methods(tuple_class)
        for name, method in own.items():
            if name not in declared:
                raise InputError(f"{tuple_class.__name__}: {unknown('method', name, declared)}")
            wanted = list(inspect.signature(declared[name]).parameters)
            if len(inspect.signature(method).parameters) != len(wanted):
                raise InputError(f"{tuple_class.__name__}.{name} must take ({', '.join(wanted)}).")
        for name, default in declared.items():
            if name not in own and getattr(default, "__isabstractmethod__", False):
                raise InputError(f"{tuple_class.__name__} needs a method `{name}`.")
            setattr(tuple_class, name, own.get(name, default))
            allow_method(default)
        _implemented[tuple_class] = protocols
        return tuple_class

    return complete


def overrides(built: object, default: Callable[..., Any]) -> bool:
    """Whether a part has its own version of one of its protocol's optional methods."""
    return getattr(type(built), default.__name__) is not default


def _methods(owner: type) -> dict[str, Callable[..., Any]]:
    return {name: each for name, each in vars(owner).items() if inspect.isfunction(each) and not name.startswith("_")}


@cache
def _modules_of(kind: Kind) -> dict[str, str]:
    """Their import paths by name. A module whose name is one of Python's keywords ends in an underscore."""
    return {
        module.name.removesuffix("_"): f"{package}.{module.name}"
        for package in kind.packages
        for module in pkgutil.iter_modules(import_module(package).__path__)
    }


def _is_part(path: str) -> bool:
    return hasattr(import_module(path), "build")


def _raised_versions(module: ModuleType) -> list[str]:
    """Version 1 is the neutral one, so that importing a module changes no identity."""
    found = set()
    for name, base in inspect.getmembers(module, inspect.ismodule):
        if base.__name__.startswith(("pipeline.", "sim.")) and hasattr(base, "VERSION"):
            found.update(_raised_versions(base))
            if base.VERSION != 1:
                found.add(f"{name} {base.VERSION}")
    return sorted(found)
