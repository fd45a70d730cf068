"""Loading a class or function from a user's own file."""

import importlib.util
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.errors import InputError, unknown


def file_of(reference: str) -> Path:
    """The file of a FILE.py:name reference."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise InputError(f"'{reference}' is not of the form FILE.py:name.")
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"cannot read {path}: there is no such file.")
    return path.resolve()


def load_named(reference: str) -> Any:
    path, name = file_of(reference), reference.rpartition(":")[2]
    module = _run_file(path, path.read_bytes())
    if not callable(getattr(module, name, None)):
        own = (key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__)
        raise InputError(f"{path}: {unknown('name', name, own)}")
    return getattr(module, name)


@cache
def _run_file(path: Path, source: bytes) -> ModuleType:
    # Compiled from the source, since a cached .pyc can outlive a quick edit.
    spec = importlib.util.spec_from_file_location(f"users_{len(sys.modules)}_{path.stem}", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(blame(error, path)) from None
    return module


def blame(error: BaseException, path: Path) -> str:
    """One line that points at the user's own line."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{path}{f', line {lines[-1]}' if lines else ''}: {type(error).__name__}: {error}"
