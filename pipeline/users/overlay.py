"""A snapshot laid over the file system, in the process that runs a user's code.

The code runs where it lies, so its paths, its tracebacks and what it writes are as ever. But what it opens
to read is the snapshot's copy, and any other file of the user's that it reads is logged for the next plan.
"""

import builtins
import contextlib
import io
import os
import sys
import time
import traceback
import weakref
from pathlib import Path
from stat import S_ISDIR
from types import FrameType
from typing import Any

from pipeline.users.dependencies import Use, absolute, is_library, is_readable, is_system
from pipeline.users.snapshots import Copy, Snapshot, digest_of, stamp_of

CLOCK_TICK = 10_000_000  # nanoseconds by which a file's time may lag the clock
NO_DESCRIPTOR = -1  # of a folder that a path is relative to

_CHANGED_ARGUMENT = {"os.rename": 1, "os.remove": 0, "os.mkdir": 0}  # by audit event
_OWN_FOLDER = str(Path(__file__).parent)
_open = io.open
_stat = os.stat


class Overlay:
    """What stands between the code and the files, and what it has seen the code do."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.copies = {path.resolve(): copy for path, copy in snapshot.copies.items()} | snapshot.copies
        self.originals = {copy.path: path for path, copy in snapshot.copies.items()}
        self.logged = snapshot.usage.read()
        self.free = [snapshot.store, snapshot.usage.log.parent]  # the folders in which no file counts
        self.unplanned: list[Path] = []  # what makes the snapshot wrong
        self.created: set[Path] = set()  # by the code, since it was loaded; it reads these as they are
        self.served: set[Path] = set()  # the copies that it has opened
        self.bypassed: set[Path] = set()  # those whose original it has opened in some other way
        self.writers: weakref.WeakSet[Any] = weakref.WeakSet()
        self.first_program: int | None = None  # when it first started another program, in nanoseconds

    def install(self) -> None:
        """Route this process's `open` and `os.stat` through the overlay, and watch its other uses of files."""
        builtins.open = io.open = self.open
        io.open_code = lambda path: self.open(path, "rb")
        os.stat = self.stat  # type: ignore[assignment]
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if _stat in abilities:
                abilities.add(self.stat)
        sys.addaudithook(self._audit)

    def owns(self, path: Path) -> bool:
        """Whether a path is the user's, and not the system's, a library's or paclab's."""
        if path in self.copies:
            return True
        if any(map(path.is_relative_to, self.free)) or is_library(path, self.snapshot.folder):
            return False
        return self._is_near(path) or path.suffix == ".py" or not is_system(path)

    def _is_near(self, path: Path) -> bool:
        return path.is_relative_to(self.snapshot.folder) or path.is_relative_to(self.snapshot.working_folder)

    def open(self, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        """Open a file as the built-in `open` does, but give a reader the snapshot's copy."""
        if not set(mode) <= set("rbt"):
            writer = _open(file, mode, *arguments, **keywords)
            self.writers.add(writer)
            return writer
        path = _absolute(file)
        if path and path in self.copies and not self._is_created(path):
            file = self.copies[path].path
            self.served.add(file)
            if path.suffix != ".py":
                self._log("read", self.originals[file])
        return _open(file, mode, *arguments, **keywords)

    def stat(self, file: Any, **keywords: Any) -> os.stat_result:
        """Do as `os.stat` does, and note that the code has asked whether the file exists."""
        path = None if keywords.get("dir_fd") else _absolute(file)
        if not (path and self._is_near(path) and self.owns(path)) or _caller().startswith(_OWN_FOLDER):
            return _stat(file, **keywords)
        try:
            status = _stat(file, **keywords)
        except OSError:
            self._on_probe(path, exists=False)
            raise
        if not S_ISDIR(status.st_mode):
            self._on_probe(path, exists=True)
        return status

    def settle(self) -> None:
        """Take stock of what programs have made so far, so that a later edit is not mistaken for their work."""
        for path in self.snapshot.copies:
            self._is_created(path)
        self.first_program = None

    def reset(self) -> None:
        """Forget what the code has made, as it is unloaded."""
        self.created.clear()
        self.first_program = None

    def flush(self) -> None:
        """Write out what the code has printed, and has written to files that it left open."""
        for file in (sys.stdout, sys.stderr, *self.writers):
            with contextlib.suppress(ValueError, AttributeError):  # it is closed, or is a stand-in of the user's
                file.flush()

    def changed(self) -> list[Path]:
        """The files that have changed since they were copied, and may have been read past the overlay.

        A C library or another program reads unseen. So that is any file which no run has opened from Python.
        """
        copies = self.snapshot.copies
        touched = [path for path in copies.keys() - self.logged["write"] if _is_touched(path, copies[path])]
        opened = self.snapshot.usage.read()["read"] if touched else set()
        return [
            path
            for path in touched
            if (copies[path].path in self.bypassed or not (path in opened or self._is_imported(path)))
            and _differs(path, copies[path])
        ]

    def _is_imported(self, path: Path) -> bool:
        """Whether a file is a module. Only another program would run one that Python has not opened."""
        return path.suffix == ".py" and (not self.first_program or self.copies[path].path in self.served)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            creates = bool(flags & (os.O_TRUNC | os.O_EXCL))
            if creates or flags & os.O_WRONLY:
                self._on_write(_absolute(path), creates)
            else:
                self._on_read(_absolute(path))
        elif event in _CHANGED_ARGUMENT and arguments[-1] == NO_DESCRIPTOR:
            self._on_write(_absolute(arguments[_CHANGED_ARGUMENT[event]]), creates=True)
        elif event in ("os.listdir", "os.scandir") and not _is_importing(sys._getframe(1)):
            self._on_list(_absolute(arguments[0] or "."))
        elif event in ("subprocess.Popen", "os.system") and Path(_caller()) in self.copies:  # and not a library's
            self.first_program = self.first_program or time.time_ns()

    def _is_created(self, path: Path) -> bool:
        """Whether the code has made a file, itself or through a program that it has started."""
        if self.first_program and path.is_file() and stamp_of(path)[1] >= self.first_program - CLOCK_TICK:
            self._on_write(path, creates=True)
        return path in self.created

    def _on_read(self, path: Path | None) -> None:
        """Note a read that did not go to a copy."""
        if not path or not self.owns(path) or path.is_dir() or self._is_created(path):
            return
        if path in self.copies:
            if path.suffix != ".py":  # tracebacks read modules in this way
                self.bypassed.add(self.copies[path].path)
            return
        self._log("read", path)
        if is_readable(path):
            self.unplanned.append(path)

    def _on_write(self, path: Path | None, creates: bool) -> None:
        """Note a write. A file that the code names only to write to it, such as a log, is no part of its snapshot."""
        if not path or not self.owns(path):
            return
        self._log("write", path)
        if path in self.copies and path not in self.logged["read"]:
            self.unplanned.append(path)
        if creates:
            self.created.add(path)

    def _on_probe(self, path: Path, exists: bool) -> None:
        if path in self.created or path in self.logged["write"]:
            return
        if path in self.copies:
            if not exists:
                self.bypassed.add(self.copies[path].path)
            return
        self._log("probe", path)
        if exists != (path in self.snapshot.present):
            self.unplanned.append(path)

    def _on_list(self, path: Path | None) -> None:
        if path and self.owns(path) and path not in self.snapshot.listed:
            self._log("list", path)
            self.unplanned.append(path)

    def _log(self, use: Use, path: Path) -> None:
        if path not in self.logged[use]:
            self.logged[use].add(path)
            self.snapshot.usage.add(use, path)


def _caller() -> str:
    """The file of the code that has led to the overlay's method, past any of the standard library's."""
    for frame, _ in traceback.walk_stack(sys._getframe(2)):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in sys.stdlib_module_names:
            return frame.f_code.co_filename
    return ""


def _is_importing(frame: FrameType) -> bool:
    return "importlib" in frame.f_globals.get("__name__", "")


def _is_touched(path: Path, copy: Copy) -> bool:
    return not path.is_file() or stamp_of(path) != copy.stamp


def _differs(path: Path, copy: Copy) -> bool:
    if not path.is_file():
        return True
    with _open(path, "rb") as file:
        return digest_of(file) != copy.digest


def _absolute(file: Any) -> Path | None:
    """The absolute path of a file, or None for a file descriptor."""
    return absolute(os.fsdecode(file)) if isinstance(file, str | bytes | os.PathLike) else None
