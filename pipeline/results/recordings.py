"""What a run's folder holds for playing its games again."""

from pathlib import Path
from typing import Any

import msgspec
import pyarrow.compute as pc
from msgspec.structs import replace

from pipeline.config.schema import typed_rules
from pipeline.results import store
from pipeline.results.tables import EPISODES, MATCHES
from sim.capture.field import CaptureRules
from sim.compiler.program import Program
from sim.errors import InputError
from sim.mazes.layout import Layout
from sim.mazes.survey import Flaw, survey
from sim.pacman.world import GHOSTS, Ghosts, Rules, World, build_world
from sim.parts import checked_options
from sim.references import is_reference

Row = dict[str, Any]


class Recording:
    """A finished run, opened for replay. It needs none of the files that the run was made from."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / store.RECORD).exists():
            runs = sorted(path.parent for path in folder.glob(f"*/{store.RECORD}"))
            hint = f" Try {runs[0]}" if runs else ""
            raise InputError(f"{folder} is not the folder of a run.{hint}")
        self.record = store.read_record(folder)
        if self.record.status != "finished":
            raise InputError(f"{folder} is not finished.")
        store.check_files(folder, self.record)
        self.is_capture = self.record.settings["game"] == "capture"

    def group(self, name: str) -> dict[str, Any]:
        """A group's settings, as far as they affected the run."""
        settings = self.record.settings
        inside = {key.partition(".")[2]: value for key, value in settings.items() if key.startswith(f"{name}.")}
        return {"name": settings[name], **inside}

    def rows(self, **wanted: Any) -> list[Row]:
        """The logged episodes or matches whose columns have these values. None stands for any value."""
        name, schema = (store.MATCHES_FILE, MATCHES) if self.is_capture else (store.EPISODES_FILE, EPISODES)
        log = store.read_log(self.folder / name, schema.names)
        for column, value in wanted.items():
            if value is not None:
                log = log.filter(pc.equal(log[column], value))
        return log.to_pylist()

    def pick(self, number: int | None = None, phase: str | None = None, generation: int | None = None) -> Row:
        """The best of the episodes or matches that fit."""
        if self.is_capture and (phase or generation is not None):
            raise InputError("a capture run has matches, but no phases or generations.")
        phase = phase or ("test" if generation is None else "train")
        wanted = {"match": number} if self.is_capture else {"episode": number, "phase": phase, "generation": generation}
        if rows := self.rows(**wanted):
            return max(rows, key=lambda row: (row["score"], row.get("generation") or 0))
        asked = ", ".join(f"{column} {value}" for column, value in wanted.items() if value is not None)
        raise InputError(f"{self.folder} has nothing logged with {asked}. Numbers start from 0.")

    def layouts(self, phase: str) -> tuple[Layout, ...]:
        """The mazes that the episodes of a phase were played on."""
        path = self.folder / store.MAZES
        try:
            layouts = msgspec.json.decode(path.read_bytes(), type=dict[str, tuple[Layout, ...]])
            chosen = layouts["test" if phase == "test" else "train"]
            for layout in chosen:
                survey(layout)
        except (msgspec.DecodeError, KeyError, ValueError, IndexError, Flaw) as error:
            raise InputError(f"{path} is damaged: {error}.") from None
        return chosen

    def world(self, phase: str) -> World:
        """The world that the episodes of a phase were played in."""
        return build_world(self.layouts(phase), self.rules(), self.ghosts())

    def rules(self) -> Rules:
        """The rules that the episodes were played under."""
        return typed_rules("pacman", self.group("rules"))

    def ghosts(self) -> Ghosts:
        """The settings of the ghosts, with the stored program of a user's."""
        ghosts = checked_options(GHOSTS, self.group("ghosts"), "ghosts")
        if not is_reference(ghosts.name):
            return ghosts
        path = self.folder / store.GHOSTS_FILE
        try:
            return replace(ghosts, program=msgspec.json.decode(path.read_bytes(), type=Program))
        except msgspec.DecodeError as error:
            raise InputError(f"{path} is damaged: {error}.") from None

    def capture_rules(self) -> CaptureRules:
        """The rules that the matches were played under."""
        return typed_rules("capture", self.group("rules"))
