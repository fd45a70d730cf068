"""Loading a user's file and its modules from a snapshot, and unloading them so that they keep no state."""

import hashlib
import os
import random
import re
import sys
import traceback
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from pipeline.users.dependencies import absolute
from pipeline.users.overlay import Overlay
from sim.errors import InputError, unknown

MODULE_NAME = "users_code"  # of the user's file, whose own name may be a library's


class Loader:
    """The importer of a user's modules. One beside their file comes before any but the standard library's."""

    def __init__(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.snapshot = overlay.snapshot
        self.packages = {parent for path in self.snapshot.copies if path.suffix == ".py" for parent in path.parents}
        self.compiled = cache(lambda path: compile(path.read_bytes(), path, "exec", dont_inherit=True))
        self.own: set[str] = set()  # the names of the user's modules that are loaded

    def install(self) -> None:
        """Take over the import of the user's modules.

        paclab's modules go on working where the user's take their names, since they are loaded already.
        """
        beside = {path.name.removesuffix(".py") for path in self.snapshot.folder.glob("*")}
        beside |= {path.stem for path in self.snapshot.copies}
        shadowed = {name for name in beside & sys.modules.keys() if self.find_spec(name, None)}
        for name in [name for name in sys.modules if name.partition(".")[0] in shadowed]:
            del sys.modules[name]
        sys.meta_path.insert(0, self)
        sys.path += [str(self.snapshot.folder), str(self.snapshot.working_folder)]
        self.paths = list(sys.path)
        from_bytecode = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = absolute(loader.path)
            if not self.overlay.owns(path):
                return from_bytecode(loader, name)
            self.own.add(name)
            return self.compiled(path)  # a .pyc can outlive a quick edit

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def find_spec(self, name: str, package_path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name in sys.stdlib_module_names:
            return None
        for folder in package_path or [str(self.snapshot.folder)]:
            stem = Path(folder, name.rpartition(".")[2])
            for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
                is_there = file in self.snapshot.copies or (self.overlay.owns(file) and file.is_file())
                if is_there and file != self.snapshot.file:
                    return spec_from_file_location(name, file)
            if stem in self.packages:
                spec = ModuleSpec(name, None, is_package=True)
                spec.submodule_search_locations = [str(stem)]
                self.own.add(name)
                return spec
        return None

    def load(self) -> Any:
        """Run the user's file, and return the class or function that it was named for."""
        file = self.snapshot.file
        name = self.snapshot.options.name.rpartition(":")[2]
        spec = spec_from_file_location(MODULE_NAME, file, loader=SourceFileLoader(MODULE_NAME, str(file)))
        assert spec and spec.loader
        module = sys.modules[MODULE_NAME] = module_from_spec(spec)
        seed_global_streams(0)
        spec.loader.exec_module(module)
        if not callable(getattr(module, name, None)):
            own = (key for key, value in vars(module).items() if getattr(value, "__module__", None) == MODULE_NAME)
            raise InputError(f"{file}: {unknown('name', name, own)}")
        return getattr(module, name)

    def unload(self) -> None:
        """Forget the user's modules, and undo what they did to `sys.path` and the working folder."""
        for name in self.own:
            sys.modules.pop(name, None)
        self.overlay.reset()
        sys.path[:] = self.paths
        os.chdir(self.snapshot.working_folder)

    def blame(self, error: BaseException) -> str:
        """One line that points at the last of the user's own lines that led to an error."""
        is_located = str(error).startswith(str(self.snapshot.file)) or re.match(r"[^:]+\.py, line \d+: ", str(error))
        if isinstance(error, InputError) and is_located:
            return str(error)
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        text = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append((error.filename, error.lineno))
            text = error.msg
        own = [f"{file}, line {line}" for file, line in places if Path(file) in self.overlay.copies]
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "  # paclab's own speak for themselves
        return f"{own[-1] if own else self.snapshot.file}: {kind}{text}"


def own_seed(game_seed: int) -> int:
    """The seed that a user's player gets. The game's seed cannot be worked out from it."""
    return int.from_bytes(hashlib.sha256(f"player {game_seed}".encode()).digest()[:8])


def seed_global_streams(seed: int) -> random.Random:
    """Seed `random` and `numpy.random`, so that users' code repeats. Returns a stream of its own for it."""
    stream = random.Random(seed)
    random.seed(stream.getrandbits(64))
    np.random.seed(stream.getrandbits(32))
    return stream
