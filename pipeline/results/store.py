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
EPISODES_FILE, GENERATIONS_FILE, TRACEBACK = "episodes.parquet", "generations.parquet", "traceback.txt"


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
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any, indent: int = 2) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n")


def write_table(path: Path, table: pa.Table) -> None:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    write_whole(path, memoryview(sink.getvalue()))


def read_record(folder: Path) -> RunRecord:
    try:
        values = msgspec.json.decode((folder / RECORD).read_bytes(), type=dict)
        if isinstance(values.get("format"), int) and values["format"] > FORMAT:
            raise InputError(f"{folder} has format {values['format']}, from a newer paclab. Upgrade to open it.")
        return msgspec.convert(values, RunRecord)
    except OSError as error:
        raise InputError(f"cannot read {folder / RECORD}: {error.strerror}.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / RECORD} is damaged: {error}.") from None


def is_finished(folder: Path) -> bool:
    return (folder / RECORD).exists() and (folder / EPISODES_FILE).exists() and read_record(folder).status == "finished"
