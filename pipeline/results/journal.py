"""The checkpoints of a run that is under way: its logs so far, in parts, and a state that says how many count."""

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
    """MessagePack in a Zstandard frame."""
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        stream.write(msgspec.msgpack.encode(value))
    return sink.getvalue().to_pybytes()


def unpack(path: Path, kind: Any) -> Any:
    """None if the file is missing or damaged: what it held is then worked out again."""
    try:
        with pa.input_stream(pa.py_buffer(path.read_bytes()), compression="zstd") as stream:
            return msgspec.msgpack.decode(stream.read(), type=kind)
    except (OSError, pa.ArrowException, msgspec.DecodeError):
        return None


class Journal:
    """Without a folder, it keeps nothing."""

    parts: int
    state: Any

    def __init__(self, folder: Path | None = None) -> None:
        self.folder, self.due = folder, time.monotonic() + SECONDS
        self.logs: dict[str, list[Any]] = {}
        self.parts, self.state = (folder and unpack(folder / "state", tuple[int, Any])) or (0, None)
        self.found = [unpack(folder / f"part{part}", dict[str, list[Any]]) for part in range(self.parts) if folder]
        if None in self.found:
            self.parts, self.state, self.found = 0, None, []
        self.saved: dict[str, int] = {}

    def log(self, name: str, row_type: Callable[..., Row]) -> list[Row]:
        """The rows from before. Those that are appended to this list are saved too."""
        rows = self.logs[name] = [row_type(*row) for part in self.found for row in part.pop(name, ())]
        self.saved[name] = len(rows)
        return rows

    def save(self, state: Callable[[], Any] = lambda: None) -> None:
        """Write a checkpoint, if one is due."""
        if self.folder and (started := time.monotonic()) >= self.due:
            self.folder.mkdir(exist_ok=True)
            write_whole(
                self.folder / f"part{self.parts}",
                pack({name: rows[self.saved[name] :] for name, rows in self.logs.items()}),
            )
            write_whole(self.folder / "state", pack((self.parts + 1, state())))
            self.parts, self.saved = self.parts + 1, {name: len(rows) for name, rows in self.logs.items()}
            self.due = time.monotonic() + max(SECONDS, 10 * (time.monotonic() - started))

    def discard(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
