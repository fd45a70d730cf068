"""The settings of a user's class, which are its keyword arguments."""

import inspect
import tempfile
from pathlib import Path
from typing import Any

from pipeline.references import UserOptions
from pipeline.users.host import Code
from pipeline.users.process import UserProcess, naming_the_limit
from pipeline.users.snapshots import Snapshots


class SignatureService:
    """Reads the signature of a user's class, in its own process."""

    def defaults(self, code: Code) -> dict[str, Any]:
        """The class's keyword arguments that have a plain default, each with that default."""
        parameters = inspect.signature(code.loaded).parameters.values()
        return {each.name: each.default for each in parameters if _is_plain(each.default)}


def default_arguments(reference: str, seconds: float | None) -> dict[str, Any]:
    """The keyword arguments whose default is a number, a string or None. The class is loaded in another process."""
    with Snapshots() as snapshots, tempfile.TemporaryDirectory() as out:
        snapshot = snapshots.take(UserOptions(reference, {}), Path(out), is_shared=False)
        with UserProcess(snapshot, SignatureService) as process, naming_the_limit():
            return process.ask("defaults", seconds=seconds)


def _is_plain(value: object) -> bool:
    """Whether a default reaches the run unchanged.

    A subclass, such as an enum, would come back as a bare number. MessagePack holds integers of 64 bits.
    """
    return type(value) in (bool, float, str, type(None)) or (type(value) is int and abs(value) < 2**63)
