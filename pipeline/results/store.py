"""A run's folder. Every file appears whole or not at all, and run.json says last that it is finished."""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from sim.errors import InputError

FORMAT = 1
RECORD = "run.json"
CONFIG = "config.yaml"
MAZES = "mazes.json"
CHAMPION = "champion.json"
GHOSTS_FILE = "ghosts.json"
AGENT_FOLDER = "agent"
EPISODES_FILE = "episodes.parquet"
GENERATIONS_FILE = "generations.parquet"
MATCHES_FILE = "matches.parquet"
TRACEBACK = "traceback.txt"
CHECKPOINT = "checkpoint"
POPULATION = "population.msgpack.zst"
_REMEDY = "The command that made the run plays it again."

Unit = Literal["run", "episode", "pair"]  # what one independent observation is


class NewerFormat(InputError):
    """A run that a later release wrote."""


class RunRecord(msgspec.Struct, frozen=True):
    """The content of run.json."""

    format: int
    status: Literal["running", "finished", "failed"]
    setup: str
    seed: int
    settings: dict[str, Any]
    sources: dict[str, Any]
    command: str
    versions: dict[str, str]
    logs: tuple[str, ...]  # its Parquet files
    unit: Unit
    checksums: dict[str, str] = {}  # of a finished run's files, by name; the first release wrote none


def package_versions() -> dict[str, str]:
    """The installed versions of the packages that a run's record names."""
    return {name: version(name) for name in ("paclab", "numba", "numpy", "neat-python")}


def write_whole(path: Path, content: bytes | memoryview) -> None:
    """Write a file so that it appears whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: Any) -> str:
    """Write a table as Parquet, bytes as they are, and anything else as JSON. Returns the file's checksum."""
    if isinstance(content, pa.Table):
        sink = pa.BufferOutputStream()
        pq.write_table(content, sink, compression="zstd")
        content = sink.getvalue().to_pybytes()
    elif not isinstance(content, bytes):
        indent = 0 if path.name == CHAMPION else 2  # it may have thousands of links
        content = msgspec.json.format(msgspec.json.encode(content), indent=indent) + b"\n"
    write_whole(path, content)
    return _checksum(path, content)


def write_record(folder: Path, record: RunRecord) -> None:
    """Write run.json, with a checksum of itself."""
    values = msgspec.to_builtins(record)
    write_file(folder / RECORD, values | {"checksum": _record_checksum(values)})


def _checksum(path: Path, content: bytes) -> str:
    if path.suffix == ".json":  # Git on Windows changes the line ends of text files
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()


def _record_checksum(values: dict[str, Any]) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()


def read_log(path: Path, columns: list[str]) -> pa.Table:
    """Read these columns of a Parquet file."""
    try:
        return pq.ParquetFile(path).read(columns, use_threads=False).select(columns)
    except (OSError, pa.ArrowException, KeyError) as error:
        raise InputError(f"{path} is unreadable: {error}") from None


def read_record(folder: Path) -> RunRecord:
    """Read run.json, and refuse one that is damaged or of a newer format."""
    try:
        values = msgspec.json.decode((folder / RECORD).read_bytes(), type=dict)
        if isinstance(values.get("format"), int) and values["format"] > FORMAT:
            raise NewerFormat(f"{folder} has format {values['format']}, from a newer paclab. Upgrade to open it.")
        checksum = values.pop("checksum", None)
        if (checksum or "checksums" in values) and checksum != _record_checksum(values):
            raise InputError(f"{folder / RECORD} is damaged: it does not match its checksum.")
        return msgspec.convert(_migrated(values), RunRecord)
    except OSError as error:
        raise InputError(f"cannot read {folder / RECORD}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{folder / RECORD} is damaged: {error}.") from None


def _migrated(values: dict[str, Any]) -> dict[str, Any]:
    """A record in today's form. One of release 0.1.0 has no `logs` or `unit`, which follow from its parts."""
    settings = values.get("settings")
    if "logs" in values or not isinstance(settings, dict):
        return values
    if settings.get("game") == "capture":
        learns = "qlearning" in (settings.get("team.module"), settings.get("opponent.module"))
        return values | {"logs": [MATCHES_FILE], "unit": "run" if learns else "pair"}
    if settings.get("agent") == "neat":
        return values | {"logs": [EPISODES_FILE, GENERATIONS_FILE], "unit": "run"}
    tested_on = "test_maze" if "test_maze" in settings else "maze"
    draws_mazes = settings.get(tested_on) == "random" and not settings.get(f"{tested_on}.path")
    return values | {"logs": [EPISODES_FILE], "unit": "run" if draws_mazes else "episode"}


def check_file(path: Path, record: RunRecord) -> None:
    """Refuse a file of a run that is missing, or is not as it was written."""
    try:
        if path.name in record.checksums and _checksum(path, path.read_bytes()) != record.checksums[path.name]:
            raise InputError(f"{path} is damaged: it does not match its checksum. {_REMEDY}")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. {_REMEDY}") from None


def check_files(folder: Path, record: RunRecord) -> None:
    """Refuse a run with a missing or damaged file. Only the population may be deleted, to save room."""
    for name in record.checksums:
        if name != POPULATION or (folder / name).exists():
            check_file(folder / name, record)


def is_finished(folder: Path) -> bool:
    """Whether a run is finished and whole. One that is not is played again."""
    try:
        record = read_record(folder)
        if record.status != "finished":
            return False
        if record.checksums:
            check_files(folder, record)
        else:
            _read_through(folder, record)
    except NewerFormat:
        raise
    except (ValueError, OSError, pa.ArrowException):
        return False
    return True


def _read_through(folder: Path, record: RunRecord) -> None:
    """Raise unless every file can be read, which is all that a run without checksums can show."""
    logs = record.logs
    for name in logs:
        pq.ParquetFile(folder / name).read(use_threads=False)
    if EPISODES_FILE in logs:
        msgspec.json.decode((folder / MAZES).read_bytes())
    if GENERATIONS_FILE in logs:
        msgspec.json.decode((folder / CHAMPION).read_bytes())
