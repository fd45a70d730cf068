"""The files that a user's code depends on: those that it names, and those that it has been seen to read."""

import ast
import contextlib
import os
import re
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import msgspec

_PACLAB = [Path(__file__).resolve().parents[2] / package for package in ("sim", "pipeline", "analysis")]
_INSTALLED = [
    Path(path) for path in (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
]
LIBRARIES = {*_PACLAB, *_INSTALLED, *(path.resolve() for path in _INSTALLED), *map(Path, ("/dev", "/proc", "/sys"))}
SYSTEM = {*map(Path, ("/bin", "/etc", "/lib", "/run", "/usr", "/Library", "/System", sys.prefix, sys.base_prefix))}
CACHES = ("__pycache__", ".cache")
# Libraries often open these from C, where Python cannot see it. So a part of a name, as in f"{level}.onnx", counts.
BINARY_SUFFIXES = (
    *(".onnx", ".safetensors", ".h5", ".hdf5", ".pt", ".pth", ".pb", ".bin"),
    *(".parquet", ".arrow", ".feather", ".db", ".sqlite", ".so"),
)
MAX_FOLDERS = 50  # that `files_below` looks into

Use = Literal["read", "write", "list", "probe"]  # a probe asks whether a file exists


class Usage(NamedTuple):
    """A log of what runs have seen the code do with files that its source does not account for."""

    log: Path  # a line of JSON for each use
    folder: Path  # the code's own; paths are logged relative to it

    def add(self, use: Use, path: Path) -> None:
        """Log one use of a path."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as file:
            file.write(msgspec.json.encode([use, os.path.relpath(path, self.folder)]) + b"\n")

    def read(self) -> dict[Use, set[Path]]:
        """The logged paths, by use."""
        paths: dict[Use, set[Path]] = {use: set() for use in get_args(Use)}
        if not self.log.exists():
            return paths
        for line in self.log.read_bytes().splitlines():
            with contextlib.suppress(ValueError):  # a damaged line is found out again by the next run
                use, path = msgspec.json.decode(line, type=tuple[Use, str])
                paths[use].add(Path(os.path.normpath(self.folder / path)))
        return paths


def is_library(path: Path, folder: Path) -> bool:
    """Whether a path belongs to the system, Python, an installed package or paclab, and not to the code in `folder`."""
    for each in (path, *path.parents):
        if each in LIBRARIES or each.name in CACHES:
            return not folder.is_relative_to(each)
    return False


def is_system(path: Path) -> bool:
    """Whether a path is where programs and their settings are kept, and not a user's data."""
    return any(each in SYSTEM or each.name.startswith(".") for each in (path, *path.parents))


def names_in(source: bytes) -> set[str]:
    """The names of files and folders that a module's imports and strings could stand for."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError):  # reported when it is loaded
        return set()
    texts = []
    for node in nodes:
        if isinstance(node, ast.alias):
            texts.append(node.name)
        elif isinstance(node, ast.ImportFrom) and node.module:
            texts.append(node.module)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.append(node.value)
    return names_in_texts(texts)


def names_in_texts(texts: Iterable[str]) -> set[str]:
    """The names of files and folders that texts could stand for, each taken as a path and as a module's name.

    A name that begins with * stands for any with that ending.
    """
    names = set()
    for text in texts:
        for part in re.split(r"[/\\]", text):
            names.add(part)
            ending = re.split(r"[*}]|%\w", part)[-1]
            if part.endswith(BINARY_SUFFIXES) and (ending != part or part[0] in "._-"):
                names.add(f"*{ending}")
        if all(module.isidentifier() for module in text.strip(".").split(".")):
            names.update(name for module in text.split(".") for name in (module, f"{module}.py"))
    return names


def named_files(folder: Path, names: Set[str], out: Path) -> Iterator[Path]:
    """The files with these names in a folder, and in its subfolders with these names.

    A subfolder in which nothing is named may be opened whole, as a dataset or a model, so its binary files count.
    """
    endings = tuple(name[1:] for name in names if name.startswith("*") and name.endswith(BINARY_SUFFIXES))
    waiting = [folder]
    seen = {folder}
    while waiting:
        parent = waiting.pop()
        has_named = False
        for name in names_inside(parent):
            is_extension = name.endswith(".so") and name.partition(".")[0] in names
            is_package = name == "__init__.py" and parent != folder
            if not (name in names or name.endswith(endings) or is_extension or is_package):
                continue
            path = parent / name
            has_named = True
            if is_library(path, folder):
                continue
            if not path.is_dir():
                yield path
            elif path.resolve() not in seen:
                seen.add(path.resolve())
                waiting.append(path)
        if not has_named and parent not in (folder, out):
            yield from (path for path in files_below(parent, out) if path.name.endswith(BINARY_SUFFIXES))


def files_below(folder: Path, out: Path) -> Iterator[Path]:
    """The files of a folder and then of its nearest subfolders, without hidden ones, libraries and results."""
    folders = [folder]
    for parent in folders:
        for path in (parent / name for name in names_inside(parent) if not name.startswith(".")):
            if is_readable(path):
                yield path
            elif len(folders) < MAX_FOLDERS and path != out and not is_library(path, folder):
                folders.append(path)


def absolute(path: str) -> Path:
    """A path made absolute. Links are not followed, so one in the code's folder counts wherever it leads."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def names_inside(folder: Path) -> list[str]:
    """The sorted names in a folder; none if it cannot be listed."""
    try:
        return sorted(path.name for path in folder.iterdir())
    except OSError:
        return []


def is_readable(path: Path) -> bool:
    """Whether a path is a file that may be read."""
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113  (it takes any text without an error)
