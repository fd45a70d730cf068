"""The settings that an environment's keyword asks for: a built-in part's, or those of a user's class."""

import sys
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from sim.conf import chosen_settings, options_of
from sim.errors import InputError, unknown
from sim.parts import Kind, checked_options, find_part
from sim.references import file_of, is_reference


def named_options(kind: Kind, choice: Any, default: str) -> Any:
    """A part's options. `choice` is a name, FILE.py:Class, a class or an instance, or a dict with one as its `name`."""
    settings = dict(choice) if isinstance(choice, Mapping) else {"name": choice}
    name = settings.get("name", default)
    is_object = not isinstance(name, str) and (isinstance(name, type) or type(name).__module__ != "builtins")
    if not (is_object or is_reference(name)):
        return checked_options(kind, chosen_settings(options_of(kind.name), choice, default, kind.name), kind.name)
    if is_object:
        settings["name"] = f"python.py:{getattr(name, '__name__', type(name).__name__)}"
    options = checked_options(kind, settings, kind.name)
    if is_object and not isinstance(name, type):
        if options.arguments:
            raise InputError(f"{kind.name} is an instance already, so it takes no {', '.join(options.arguments)}.")
        instance = name
    else:
        instance = (name if is_object else _load_class(name))(**options.arguments)
    return replace(options, program=find_part(kind, options.name).module.program_of(instance))


def _load_class(reference: str) -> Any:
    """Run a user's file as a script would find it, beside its helpers. Those are not kept, as another's may differ."""
    file = file_of(reference)
    name = reference.rpartition(":")[2]
    before = set(sys.modules)
    sys.path.insert(0, str(file.parent))
    try:
        names: dict[str, Any] = {"__name__": file.stem, "__file__": str(file)}
        exec(compile(file.read_bytes(), file, "exec"), names)
    finally:
        sys.path.remove(str(file.parent))
        for module in set(sys.modules) - before:
            beside = file.parent / module.partition(".")[0]
            if beside.is_dir() or beside.with_suffix(".py").is_file():
                del sys.modules[module]
    if not isinstance(names.get(name), type):
        raise InputError(f"{file}: {unknown('class', name, (key for key in names if isinstance(names[key], type)))}")
    return names[name]
