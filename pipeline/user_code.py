"""Loading a class or function from a user's own file."""

import contextlib
import hashlib
import importlib.util
import random
import sys
import traceback
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from sim.errors import InputError, unknown
from sim.settings import Settings


class UserOptions(Settings, frozen=True):
    name: str  # FILE.py:Class
    arguments: dict[str, Any]  # for the class

    @property
    def plugin(self) -> str:
        return self.name


def is_reference(name: object) -> bool:
    return isinstance(name, str) and ".py" in name


def short_name(reference: str) -> str:
    """The reference without the folders, as it stands in logs and tables."""
    return f"{Path(reference.rpartition(':')[0]).name}:{reference.rpartition(':')[2]}"


def code_digest(reference: str) -> list[str]:
    """Of the file, and of those that it imports from its own folder. None of them is run."""
    path = file_of(reference)
    finder = ModuleFinder([str(path.parent)], excludes=["sim", "pipeline", "analysis"])
    with contextlib.suppress(SyntaxError, ValueError, ImportError):  # reported when it is loaded
        finder.run_script(str(path))
    files = {path, *(Path(file) for module in finder.modules.values() if (file := module.__file__))}  # type: ignore[attr-defined]
    digests = sorted(hashlib.sha256(file.read_bytes()).hexdigest()[:16] for file in files)
    return [reference.rpartition(":")[2], *digests]


def seed_global_streams(seed: int) -> random.Random:
    """Seed `random` and `numpy.random`, so that users' code repeats. Returns a stream of its own for it."""
    stream = random.Random(f"player {seed}")
    random.seed(stream.getrandbits(64))
    np.random.seed(stream.getrandbits(32))
    return stream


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
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{path}{f', line {lines[-1]}' if lines else ''}: {type(error).__name__}: {error}"
