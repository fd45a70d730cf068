"""Copies of users' code and data, taken when a sweep is planned, so that no later edit reaches its runs."""

import contextlib
import filecmp
import hashlib
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.users.dependencies import (
    Usage,
    Use,
    absolute,
    files_below,
    is_readable,
    named_files,
    names_in,
    names_in_texts,
    names_inside,
)
from sim.errors import InputError
from sim.references import SEED, UserOptions, file_of, paths_by_seed

MAX_FILES = 10_000  # of one snapshot
COPIED_BYTES = 500 * 10**6  # of one snapshot; its largest files past that are known by their size and time alone
RESERVE_FILES = 500  # of a folder's other files, which are copied just in case
RESERVE_BYTES = 20 * 10**6  # of those files in all
USAGE_FOLDER = ".usage"  # in the results folder

Seen = dict[Use, set[Path]]


class Copy(NamedTuple):
    """A file as it was when the sweep was planned."""

    path: Path  # the original's own, if that is too large to copy
    digest: str
    stamp: tuple[int, int]  # of the original, when it was copied


class Snapshot(NamedTuple):
    """A user's class or function with its arguments, and copies of the files that it depends on."""

    options: UserOptions
    file: Path
    copies: dict[Path, Copy]  # by the original's path
    listed: set[Path]  # the folders whose list of names counts
    present: set[Path]  # other files whose existence counts
    usage: Usage
    working_folder: Path
    digest: str  # of all that counts and is not among a run's settings. Where the code lies does not count

    @property
    def folder(self) -> Path:
        """The folder of the user's file."""
        return self.file.parent

    @property
    def store(self) -> Path:
        """The folder that holds the copies."""
        return self.copies[self.file].path.parent

    def rewritten(self) -> list[Path]:
        """The files that the code reads, and has itself changed since they were copied."""
        written = self.copies.keys() & self.usage.read()["write"]
        return sorted(path for path in written if path.is_file() and not filecmp.cmp(path, self.copies[path].path))


def stamp_of(path: Path) -> tuple[int, int]:
    """A file's size and time of change, by which an edit shows."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def digest_of(file: BufferedReader) -> str:
    """The SHA-256 of an open file's content."""
    return hashlib.file_digest(file, "sha256").hexdigest()


class Snapshots(contextlib.ExitStack):
    """The snapshots of one sweep. A file is copied once, and the copies are deleted on exit."""

    def __init__(self) -> None:
        super().__init__()
        self._stores: dict[Path | None, Path] = {}
        self._copies: dict[tuple[Path, Path], Copy] = {}
        # Answers are remembered, so that a snapshot which is taken again sees the folder as it was.
        self._file_of = cache(file_of)
        self._names_in = cache(lambda copy: names_in(copy.read_bytes()))
        self._find = cache(lambda *where: list(filter(is_readable, named_files(*where))))
        self._names_inside = cache(names_inside)
        self._reserve = cache(self._copy_small_files)
        self._taken: dict[object, tuple[Snapshot, Seen]] = {}

    def take(self, options: UserOptions, out: Path, is_shared: bool) -> Snapshot:
        """The code's snapshot, with all that runs in `out` have seen it read by now.

        Shared copies lie in `out`, where other machines can read them.
        """
        key = repr(options), out, is_shared
        if key in self._taken:
            snapshot, seen = self._taken[key]
            if seen == self._seen(snapshot.usage, snapshot.store):
                return snapshot
        self._taken[key] = self._take(options, out.absolute(), self._store(out if is_shared else None))
        return self._taken[key][0]

    def _take(self, options: UserOptions, out: Path, store: Path) -> tuple[Snapshot, Seen]:
        file = self._file_of(options.name)
        name = options.name.rpartition(":")[2]
        arguments = sorted(options.arguments.items())
        texts = list(_texts(options.arguments))
        self._reserve(file.parent, out, store)
        named = self._named(file, set(), texts, out, store)
        modules = {path: self._copy(path, store) for path in named if path == file or path.suffix == ".py"}
        usage = Usage(out / USAGE_FOLDER / _digest([name, arguments, _contents(modules, file)]), file.parent)
        seen = self._seen(usage, store)

        named = self._named(file, seen["read"], texts, out, store)
        named.update(filter(is_readable, (absolute(os.path.expanduser(text)) for text in texts)))  # noqa: PTH111
        paths = (named - seen["write"]) | seen["read"] | {file}
        if len(paths) > MAX_FILES:
            raise InputError(f"{options.name} depends on more than the limit of {MAX_FILES:,} files.")
        copies = self._copy_all(paths, store)
        present = seen["probe"] - seen["write"] - paths

        inexact = [(key, value) for key, value in arguments if not _is_exact_as_json(value)]
        listings = [self._listing(folder, seen["write"], out) for folder in sorted(seen["list"])]
        probed = sorted(os.path.relpath(path, file.parent) for path in present)
        digest = _digest([name, inexact, _contents(copies, file), listings, probed])
        return Snapshot(options, file, copies, seen["list"], present, usage, Path.cwd(), digest), seen

    def _seen(self, usage: Usage, store: Path) -> Seen:
        """What the log says, without the files that the code has looked for in vain."""
        seen = usage.read()
        seen["read"] = {path for path in seen["read"] if (path, store) in self._copies or is_readable(path)}
        seen["probe"] = set(filter(os.path.exists, seen["probe"]))
        return seen

    def _named(self, file: Path, known: set[Path], texts: list[str], out: Path, store: Path) -> set[Path]:
        """The known files and those that the arguments or any module among them name, and so on."""
        names = names_in_texts(texts)
        paths = {file, *known}
        scanned: set[Path] = set()
        while modules := {path for path in paths if path == file or path.suffix == ".py"} - scanned:
            for module in modules:
                names |= self._names_in(self._copy(module, store).path)
            scanned |= modules
            paths.update(self._find(file.parent, frozenset(names), out))
        return paths

    def _copy_all(self, paths: set[Path], store: Path) -> dict[Path, Copy]:
        """Copy files, the smallest first. Those past COPIED_BYTES stay in place, known by their stamps."""
        room = COPIED_BYTES
        for path in sorted(paths, key=lambda path: (_size(path), path)):
            room -= _size(path)
            if room < 0 and (path, store) not in self._copies:
                self._copies[path, store] = Copy(path, str(stamp_of(path)), stamp_of(path))
        return {path: self._copy(path, store) for path in paths}

    def _copy_small_files(self, folder: Path, out: Path, store: Path) -> None:
        """Copy what is cheap to, so that a file which a run turns out to read is still as it was at the start."""
        room = RESERVE_BYTES
        for path in sorted(islice(files_below(folder, out), RESERVE_FILES), key=_size):
            room -= _size(path)
            if room >= 0:
                with contextlib.suppress(OSError):
                    self._copy(path, store)

    def _listing(self, folder: Path, written: set[Path], out: Path) -> list[str]:
        """The names in a folder, without what the code, Python and paclab put there."""
        paths = (folder / name for name in self._names_inside(folder) if not name.startswith((".", "__pycache__")))
        return [path.name for path in paths if path not in written and not out.is_relative_to(path)]

    def _copy(self, path: Path, store: Path) -> Copy:
        if (path, store) not in self._copies:
            copy = store / f"{len(self._copies)}{path.suffix}"
            stamp = stamp_of(path)
            shutil.copyfile(path, copy)
            with copy.open("rb") as file:
                self._copies[path, store] = Copy(copy, digest_of(file), stamp)
        return self._copies[path, store]

    def _store(self, parent: Path | None) -> Path:
        if parent not in self._stores:
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.TemporaryDirectory(prefix=".paclab-code-", dir=parent, ignore_cleanup_errors=True)
            self._stores[parent] = Path(self.enter_context(folder)).absolute()
        return self._stores[parent]


def _texts(value: Any) -> Iterator[str]:
    """The strings in a value, however deep in its lists and dicts. One with ${seed} stands for all that it names."""
    if isinstance(value, str):
        yield value
        if SEED in value and value != SEED:
            yield from paths_by_seed(value).values()
    elif isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def _is_exact_as_json(value: Any) -> bool:
    """Whether the digest of a run's settings covers a value.

    They are digested as sorted JSON, which has no infinity and loses the order of a dict.
    """
    if isinstance(value, list):
        return all(map(_is_exact_as_json, value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int | str | None)


def _contents(copies: dict[Path, Copy], file: Path) -> list[tuple[str, str]]:
    return sorted((os.path.relpath(path, file.parent), copy.digest) for path, copy in copies.items())


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
