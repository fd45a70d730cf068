"""A run's folder. Every file appears whole or not at all, and run.json says last that it is finished."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from sim.errors import InputError

FORMAT = 1
RECORD, CONFIG, MAZES, CHAMPION = "run.json", "config.yaml", "mazes.json", "champion.json"
EPISODES_FILE, GENERATIONS_FILE, MATCHES_FILE = "episodes.parquet", "generations.parquet", "matches.parquet"
TRACEBACK, CHECKPOINT, SNAPSHOT = "traceback.txt", "checkpoint", "population.msgpack.zst"


class NewerFormat(InputError):
    pass


class RunRecord(msgspec.Struct, frozen=True):
    format: int
    status: Literal["running", "finished", "failed"]
    setup: str
    seed: int
    settings: dict[str, Any]
    sources: dict[str, Any]
    command: str
    versions: dict[str, str]


def package_versions() -> dict[str, str]:
    return {name: version(name) for name in ("paclab", "numba", "numpy", "neat-python")}


def write_whole(path: Path, content: bytes | memoryview) -> None:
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


def write_file(path: Path, content: Any) -> None:
    """A table as Parquet, bytes as they are, and anything else as JSON."""
    if isinstance(content, bytes):
        write_whole(path, content)
    elif isinstance(content, pa.Table):
        sink = pa.BufferOutputStream()
        pq.write_table(content, sink, compression="zstd")
        write_whole(path, memoryview(sink.getvalue()))
    else:
        indent = 0 if path.name == CHAMPION else 2  # it may have thousands of links
        write_whole(path, msgspec.json.format(msgspec.json.encode(content), indent=indent) + b"\n")


def read_log(path: Path, columns: list[str]) -> pa.Table:
    try:
        return pq.ParquetFile(path).read(columns, use_threads=False).select(columns)
    except (OSError, pa.ArrowException, KeyError) as error:
        raise InputError(f"{path} is unreadable: {error}") from None


def read_record(folder: Path) -> RunRecord:
    try:
        values = msgspec.json.decode((folder / RECORD).read_bytes(), type=dict)
        if isinstance(values.get("format"), int) and values["format"] > FORMAT:
            raise NewerFormat(f"{folder} has format {values['format']}, from a newer paclab. Upgrade to open it.")
        return msgspec.convert(values, RunRecord)
    except OSError as error:
        raise InputError(f"cannot read {folder / RECORD}: {error.strerror}.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / RECORD} is damaged: {error}.") from None


def is_finished(folder: Path) -> bool:
    """A run whose record or log has been damaged or deleted is not, so that it is played again."""
    try:
        record = read_record(folder)
        if record.status == "finished":
            for name in logs_of(record):
                pq.read_metadata(folder / name)
    except (InputError, OSError, pa.ArrowException) as error:
        if isinstance(error, NewerFormat):
            raise
        return False
    return record.status == "finished"


def logs_of(record: RunRecord) -> list[str]:
    if record.settings["game"] == "capture":
        return [MATCHES_FILE]
    return [EPISODES_FILE, GENERATIONS_FILE] if "ai" in record.settings else [EPISODES_FILE]
