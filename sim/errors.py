"""The error and the warning that users are meant to read, and reading their text files."""

import difflib
import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path

MAX_FILE_BYTES = 1_000_000
MAX_LISTED_CHOICES = 30


class InputError(ValueError):
    """Bad settings or a bad file. The message names the cause and needs no traceback."""


class InputWarning(UserWarning):
    """Input that is accepted, but does not do all that it seems to say."""


def warn(message: str) -> None:
    """Warn at the line of the user's program that led here."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__name__", "").startswith("sim."):
        level += 1
        frame = frame.f_back
    warnings.warn(message, InputWarning, stacklevel=level)


def unknown(what: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest known one or else all of them."""
    by_lower_case = {name.lower(): name for name in known}
    near = difflib.get_close_matches(str(given).lower(), by_lower_case, n=1, cutoff=0.7)
    choices = ", ".join(by_lower_case.values())
    if near:
        hint = f" Did you mean '{by_lower_case[near[0]]}'?"
    elif 0 < len(by_lower_case) <= MAX_LISTED_CHOICES:
        hint = f" Choose from: {choices}."
    else:
        hint = ""
    return InputError(f"unknown {what} '{given}'.{hint}")


def read_text(path: Path) -> str:
    """The text of a user's small file, whatever its line ends and with or without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} characters.")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text
