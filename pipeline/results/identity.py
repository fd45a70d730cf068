"""What makes one run differ from another: its effective settings, its mazes, its seed and the versions."""

import dataclasses
import hashlib
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from pipeline.config.schema import Config, MazeChoice, as_plain_data
from pipeline.results.neutral import as_stored, neutral_values
from pipeline.results.store import Unit
from sim.errors import InputError
from sim.parts import Part
from sim.references import is_reference, short_name

# These name a file, whose content counts instead, or a preset, whose settings do.
LABEL_KEYS = ("maze.path", "test_maze.path", "agent.run", "evolution.fitness", "experiment")


@dataclasses.dataclass(frozen=True)
class Run:
    """A planned run. It holds what it has read of the user's files, so no later edit reaches it."""

    config: Config
    settings: dict[str, Any]  # those that can affect it, by dotted key, without the seed
    sources: dict[str, Any]  # versions, and digests of the files that it reads
    mazes: dict[str, tuple[Any, ...]]  # by group; empty where they are drawn from the seed
    logs: tuple[str, ...] = ()  # the Parquet files that it writes
    unit: Unit = "episode"  # what one independent observation of its set-up is
    idle: Collection[str] = ()  # keys and groups among the settings that another setting switches off
    champion: Any = None  # a stored one, if the agent loads one; before `with_seed`, perhaps a dict of them by seed
    code: dict[str, Any] = dataclasses.field(default_factory=dict)  # the snapshots of users' code, by role

    def with_seed(self, seed: int) -> "Run":
        """The run of this set-up that has a seed."""
        champion = self.champion
        if isinstance(champion, dict):
            if seed not in champion:
                raise InputError(f"{self.config.agent.run} names nothing for seed {seed}, only for {sorted(champion)}.")
            champion = champion[seed]
        return dataclasses.replace(self, config=replace(self.config, seed=seed), champion=champion)

    @cached_property
    def setup(self) -> str:
        """The digest that runs have in common if they differ only in their seed."""
        return self.digest_without(())

    def digest_without(self, keys: Collection[str]) -> str:
        """The digest of the run's set-up, with these settings left out."""
        neutral = neutral_values(self.config)
        settings = {
            key: value
            for key, value in without_labels(self.settings).items()
            if key not in keys and not (key in neutral and value == neutral[key])
        }
        return digest([settings, self.sources])

    @property
    def title(self) -> str:
        """The readable start of the folder's name: who plays, and on what."""
        settings = self.settings
        if self.config.game == "capture":
            parts = [settings["team"], "vs", settings["opponent"], settings["maze"], settings["rules"]]
        else:
            parts = [settings["agent"], settings.get("ai"), settings["maze"], f"ghosts-{settings['ghosts']}"]
        return "_".join(re.sub(r"[^A-Za-z0-9]+", "-", part).strip("-")[:32] for part in parts if part)

    @property
    def folder(self) -> Path:
        """Where the run's files go."""
        return Path(self.config.out).expanduser() / f"{self.title}_{self.setup}_seed{self.config.seed}"


def without_labels(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings without those that only name a file or a preset. A user's own argument is never such a label."""
    return {
        key: value
        for key, value in settings.items()
        if key not in LABEL_KEYS or is_reference(settings.get(key.partition(".")[0]))
    }


def digest(value: Any) -> str:
    """A short hash of a value, which does not depend on the order of its keys."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:10]


def effective_settings(config: Config, ignored: Collection[str]) -> dict[str, Any]:
    """The settings that can affect a run, by dotted key, without the `ignored` keys and groups.

    A group's name stands under the group's own key.
    """
    settings: dict[str, Any] = {}
    for group, values in as_plain_data(config).items():
        if isinstance(values, dict):
            values = values.pop("arguments", {}) | values
            settings |= {group if key == "name" else f"{group}.{key}": value for key, value in values.items()}
            if is_reference(values.get("name")):
                settings[group] = short_name(values["name"])
        elif values is not None:
            settings[group] = values
    for group, choice in (("maze", config.maze), ("test_maze", config.test_maze)):
        if choice and choice.path:
            settings[group] = "+".join(map(_maze_name, maze_paths(choice)))
    ignored = {"out", "seed", "launcher", "watch", "answer_seconds", *ignored}
    return {key: as_stored(value) for key, value in settings.items() if not {key, key.partition(".")[0]} & ignored}


def part_source(part: Part, options: Any) -> list[Any]:
    """What identifies a part beside its settings: its versions, and a digest of what it reads."""
    if part.fingerprint:
        return [*part.versions, digest(part.fingerprint(options))]
    return part.versions


def check_maze_choice(group: str, choice: MazeChoice) -> None:
    """Refuse settings of a maze that would have no effect on it."""
    if choice.name == "random" and choice.path:
        raise InputError(f"{group}=random and {group}.path name two mazes. Leave one out.")
    if choice.name != "random" and (choice.count > 1 or choice.width is not None or choice.height is not None):
        raise InputError(f"{group}.count, {group}.width and {group}.height are only for {group}=random.")


def maze_paths(choice: MazeChoice) -> list[Path]:
    """The files or folders that a choice of maze names, if any."""
    paths = [choice.path] if isinstance(choice.path, str) else choice.path
    return [Path(path).expanduser() for path in paths or []]


def _maze_name(path: Path) -> str:
    """What a maze's file or folder is called in logs. AIPac's `Resources` goes by the folder above it."""
    path = path.absolute() if path.name not in ("", "..") else path.resolve()
    return path.parent.name if path.name == "Resources" else path.name
