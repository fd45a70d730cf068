"""The published tables. Each is a module whose `sections(evidence)` judges the runs of its preset."""

import dataclasses
import shlex
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from analysis.loading import load_runs
from analysis.page import Section, write_page
from analysis.paper.evidence import Evidence
from analysis.setups import group_runs
from analysis.tables import Table
from pipeline.config.catalogue import Catalogue
from pipeline.config.compose import compose_sweep
from pipeline.sweep.plan import plan_sweep
from pipeline.sweep.session import run_sweep
from sim.errors import InputError

OWN = "paclab's own, not the original"
QUICK_WARNING = "This is a --quick run. Its budgets are tiny, so its figures and verdicts say nothing of the write-ups."


class Mazes(NamedTuple):
    """The paths of the originals, where the user has them."""

    pacman: str | None
    capture: str | None


def write_paper(folder: Path, tables: Sequence[str], mazes: Mazes, quick: bool) -> Path:
    """Play what these tables still need, print them, and return the path of their page."""
    commands = {name: _overrides(name, folder, mazes, quick) for name in tables}
    configs = {name: compose_sweep(overrides) if overrides else [] for name, overrides in commands.items()}
    runs = {name: plan_sweep(each).runs for name, each in configs.items()}  # a bad path is found before any is played

    def sections() -> Iterator[Section]:
        for name, overrides in commands.items():
            command = (
                f"python -m pipeline {shlex.join(overrides)}"
                if overrides
                else f"python -m analysis paper --table {name}"
            )
            print(f"\n{name}: {command}", flush=True)
            if configs[name] and run_sweep(configs[name], command).failures:
                raise InputError(f"some runs of the table '{name}' failed. The same command tries them again.")
            results = load_runs(run.folder for run in runs[name])
            for path, reason in results.left_out.items():
                raise InputError(f"{path} cannot be used ({reason}). Delete it, and it is played again.")
            # A run that two presets share keeps the label of whichever played it, so the plan's labels count.
            asked = {run.folder: run.settings for run in runs[name]}
            for run in results.stored:
                run.settings.clear()
                run.settings.update(asked[run.folder])
            for section in import_module(f"{__name__}.{name}").sections(Evidence(group_runs(results.stored))):
                if isinstance(section, Table):
                    print(f"\n{section.title}\n{section.as_text()}", flush=True)
                    section = dataclasses.replace(section, command=command)
                yield section

    summary = [
        f"Pac-Man maze: {mazes.pacman or OWN}.",
        f"Capture map: {mazes.capture or OWN}. Random maps are paclab's.",
        "Intervals are 95%. Each verdict is computed from the figures beside it.",
    ]
    title = "The published tables (quick)" if quick else "The published tables"
    return write_page(folder / "paper", title, sections(), summary=summary, warning=QUICK_WARNING if quick else "")


def _overrides(table: str, folder: Path, mazes: Mazes, quick: bool) -> list[str]:
    catalogue, preset = Catalogue(), f"paper_{table}"
    if preset not in catalogue.options("experiment"):
        return []
    maze = mazes.capture if table == "capture" else mazes.pacman
    overrides = [f"experiment={preset}"]
    if maze:
        overrides.append(f"maze.path={maze}")
    if folder != Path("outputs"):
        overrides.append(f"out={folder}")
    if quick:
        overrides += catalogue.composed({"experiment": preset})["quick"].split()
    return overrides
