"""The disk cache of compiled kernels, made safe against edits, damage and folders that cannot be written.

Numba notices an edit only in the file of the function that it caches, and not in a callee or a constant
elsewhere. So the cache's folder is named after all of paclab's sources that a kernel could reach.
"""

import contextlib
import hashlib
import os
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from platformdirs import user_cache_path

from sim.jit import internals

ROOT = Path(__file__).resolve().parents[2]
OTHER_FOLDERS = 4  # those of other installations that are kept, the most recently used
_FOLDER_NAME = re.compile(r"([0-9a-f]{8}-)?[0-9a-f]{16}")  # the installation, and the sources
# Numba does not tell code with bounds checks from code without, so the two count as two installations.
_INSTALLATION = hashlib.sha256(os.fsencode(f"{ROOT} {bool(numba.config.BOUNDSCHECK)}")).hexdigest()[:8]
_SOURCES = [path for package in ("sim", "pipeline") for path in sorted(ROOT.glob(f"{package}/**/[!.]*.py"))]


def _stamps() -> list[object]:
    """The size and time of each source, by which an edit shows."""
    statuses = (path.stat() if path.exists() else None for path in _SOURCES)
    return [(status.st_size, status.st_mtime_ns) if status else None for status in statuses]


def _folder_name() -> str:
    sources = hashlib.sha256()
    for path in _SOURCES:
        sources.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return f"{_INSTALLATION}-{sources.hexdigest()[:16]}"


_STAMPS = _stamps()
FOLDER = Path(numba.config.CACHE_DIR or user_cache_path("paclab")).absolute() / _folder_name()


def keep_on_disk(dispatcher: Any) -> None:
    """Have a kernel load what was compiled before, and save what it compiles."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = os.fspath(FOLDER)
    with contextlib.suppress(RuntimeError):  # Numba has found nowhere to write
        dispatcher.enable_caching()
    numba.config.CACHE_DIR = users_folder
    # Where it cannot write, Numba falls back on a folder that knows nothing of edits to other files.
    is_cached = Path(dispatcher.stats.cache_path or "").is_relative_to(FOLDER)

    def compile_safely(load_or_compile: internals.Compile, signature: Any) -> Any:
        if not is_cached:
            _warn_once(f"cannot write to {FOLDER}")
        elif _stamps() == _STAMPS:  # or this process may hold modules from both sides of an edit
            try:
                with _checked_files(Path(dispatcher.stats.cache_path), dispatcher.py_func):
                    return load_or_compile(signature)
            except OSError as error:
                _warn_once(f"cannot write to {FOLDER} ({error.strerror})")
        with internals.without_disk_cache(dispatcher):
            return load_or_compile(signature)

    internals.around_compiling(dispatcher, compile_safely)


@contextlib.contextmanager
def _checked_files(folder: Path, function: Callable[..., Any]) -> Iterator[None]:
    """Hold a kernel's files, deleting them first unless they are as they were left. Numba would run damaged code."""
    _remove_old_folders()
    name = f"{Path(function.__code__.co_filename).stem}.{function.__name__}"
    checksum_file = folder / f"{name}.checksum"

    def checksum() -> bytes:
        files = sorted(folder.glob(f"{name}-*.nb[ic]"))
        return " ".join(f"{path.name}:{zlib.crc32(path.read_bytes())}" for path in files).encode()

    # Processes that write one index at once could also pair a signature with another's code.
    with FileLock(folder / f"{name}.lock"):
        recorded = checksum_file.read_bytes() if checksum_file.exists() else None
        if recorded != checksum():
            for path in folder.glob(f"{name}-*"):
                path.unlink()
        yield
        if (after := checksum()) != recorded:
            checksum_file.write_bytes(after)


@cache
def _remove_old_folders() -> None:
    """Delete the caches of this installation's earlier sources, and all but a few of other installations'."""
    with contextlib.suppress(OSError):  # another process is doing the same
        os.utime(FOLDER)
        folders = [path for path in FOLDER.parent.iterdir() if _FOLDER_NAME.fullmatch(path.name) and path != FOLDER]
        others = [path for path in folders if not path.name.startswith(f"{_INSTALLATION}-")]
        kept = sorted(others, key=lambda path: path.stat().st_mtime)[-OTHER_FOLDERS:]
        for path in set(folders) - set(kept):
            shutil.rmtree(path, ignore_errors=True)


@cache
def _warn_once(problem: str) -> None:
    remedy = "Set NUMBA_CACHE_DIR to a folder that you can write to."
    print(f"paclab {problem}, so it compiles afresh each time. {remedy}", file=sys.stderr)
