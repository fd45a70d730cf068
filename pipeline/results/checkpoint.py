"""The checkpoints of a run that is under way: its logs so far, in parts, and a state that says how many count."""

import contextlib
import hashlib
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pyarrow as pa

from pipeline.results.store import write_whole

SECONDS = 2.0  # between checkpoints, unless writing them would take more than a tenth of the time

Row = TypeVar("Row")


def pack(value: Any) -> bytes:
    """A value as MessagePack in a Zstandard frame."""
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        stream.write(msgspec.msgpack.encode(value))
    return sink.getvalue().to_pybytes()


def unpack(path: Path, kind: Any) -> Any:
    """What `pack` put in a file, or None if it is missing or unreadable: it is then worked out again."""
    try:
        return _unpacked(path.read_bytes(), kind)
    except (OSError, ValueError, pa.ArrowException):
        return None


def _unpacked(packed: bytes, kind: Any) -> Any:
    with pa.input_stream(pa.py_buffer(packed), compression="zstd") as stream:
        return msgspec.msgpack.decode(stream.read(), type=kind)


def _checksum(parts_hash: Any, packed_state: bytes) -> bytes:
    return hashlib.sha256(parts_hash.digest() + packed_state).digest()


class Checkpoint:
    """A run's checkpoint: what it saved before, and the means to save more. Without a folder, it keeps nothing.

    The file `state` begins with a checksum of all the parts and of the rest of itself. If that does not
    match, the run starts again.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.due = time.monotonic() + SECONDS
        self.logs: dict[str, list[Any]] = {}
        self.saved: dict[str, int] = {}  # how many rows of each log are in the parts
        self.parts = 0
        self.parts_hash = hashlib.sha256()
        self.state: Any = None
        self.found: list[dict[str, list[Any]]] = []
        if folder:
            with contextlib.suppress(OSError, ValueError, pa.ArrowException):
                self._read(folder)

    def _read(self, folder: Path) -> None:
        content = (folder / "state").read_bytes()
        parts_hash = hashlib.sha256()
        checksum = content[: parts_hash.digest_size]
        packed = content[parts_hash.digest_size :]
        count, state = _unpacked(packed, tuple[int, Any])
        parts = [(folder / f"part{number}").read_bytes() for number in range(count)]
        for part in parts:
            parts_hash.update(part)
        if checksum == _checksum(parts_hash, packed):
            self.found = [_unpacked(part, dict[str, list[Any]]) for part in parts]
            self.parts = count
            self.parts_hash = parts_hash
            self.state = state

    def log(self, name: str, row_type: Callable[..., Row]) -> list[Row]:
        """Open a log, as a list of the rows from before. Rows that are appended to it are saved too."""
        rows = self.logs[name] = [row_type(*row) for part in self.found for row in part.pop(name, ())]
        self.saved[name] = len(rows)
        return rows

    def save(self, state: Callable[[], Any] = lambda: None) -> None:
        """Write a checkpoint, if one is due."""
        if self.folder and (started := time.monotonic()) >= self.due:
            self.folder.mkdir(exist_ok=True)
            part = pack({name: rows[self.saved[name] :] for name, rows in self.logs.items()})
            write_whole(self.folder / f"part{self.parts}", part)
            self.parts_hash.update(part)
            packed = pack((self.parts + 1, state()))
            write_whole(self.folder / "state", _checksum(self.parts_hash, packed) + packed)
            self.parts += 1
            self.saved = {name: len(rows) for name, rows in self.logs.items()}
            self.due = time.monotonic() + max(SECONDS, 10 * (time.monotonic() - started))

    def discard(self) -> None:
        """Delete the checkpoint's folder."""
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
