"""The pipeline for a script or a notebook."""

import contextlib
import io
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.compose import read_sweep
from pipeline.learning.champion import champion_file, read_whole_champion
from pipeline.results import store
from pipeline.results.recordings import Recording
from pipeline.sweep.session import run_sweep
from sim.errors import InputError
from sim.mazes.files import load_mazes
from sim.pacman.setup import Setup
from sim.pacman.world import named_ghosts, named_rules

if TYPE_CHECKING:
    from pipeline.learning.observing import Policy


class RunsFailed(RuntimeError):
    """Some of a sweep's runs failed. `finished` has the folders of the others."""

    def __init__(self, message: str, finished: list[Path] | None = None) -> None:
        super().__init__(message)
        self.finished = finished or []


def run(*overrides: str, config_dir: str | os.PathLike[str] | None = None, quiet: bool = False) -> list[Path]:
    """Play a sweep as the command line does, and return the folders of its runs. Each override is one "key=value".

    It needs no -m. Bad input raises `InputError`, a `ValueError`, before any run starts.
    """
    for override in overrides:
        if not isinstance(override, str):
            raise InputError(
                f"an override is a text such as 'seed=0-9', not {override!r}. To pass a list, write *list."
            )
        if re.fullmatch(r"[\w.+]+=\S+(\s+(-m|[\w.+]+=\S+))+", override):
            raise InputError(f"give each override as an argument of its own: run{tuple(override.split())}.")
    words = [word for word in overrides if word not in ("-m", "--multirun")]
    configs, written = read_sweep(words, True, Path(config_dir).expanduser() if config_dir else None)
    command = f"pipeline.run({', '.join(map(repr, overrides))})"
    with contextlib.redirect_stdout(io.StringIO()) if quiet else contextlib.nullcontext():
        tally = run_sweep(configs, command, written, shows_bar=not quiet)
    folders = [each.folder.absolute() for each in tally.runs]
    if tally.failures:
        raise RunsFailed("\n".join(["these runs failed:", *tally.failures]), list(filter(store.is_finished, folders)))
    return folders


def load_policy(folder: str | os.PathLike[str]) -> "Policy":
    """The champion of a finished run, or the one in a champion.json."""
    from pipeline.learning.observing import Policy

    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"load_policy takes the folder of one run, not {folder!r}.")
    file = champion_file(Path(folder))
    champion = read_whole_champion(file)
    if (file.parent / store.RECORD).exists():
        recording = Recording(file.parent)
        game = recording.layouts("test"), recording.rules(), recording.ghosts()
    else:
        game = load_mazes("default"), named_rules(), named_ghosts("aipac" if champion.frame.ghosts else "none")
    return Policy(champion, Setup(*game, champion.encoding, champion.inputs, champion.control))
