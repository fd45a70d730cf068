"""What makes one run differ from another: its effective settings, its mazes, its seed and the versions."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from pipeline.config.schema import Config, MazeChoice
from pipeline.user_code import is_reference, short_name

# These name a file, whose content counts instead, or a preset, whose settings do.
LABEL_KEYS = ("maze.path", "test_maze.path", "agent.run", "evolution.fitness", "experiment")


@dataclass(frozen=True)
class Run:
    config: Config
    settings: dict[str, Any]  # those that can affect it, by dotted key, without the seed
    sources: dict[str, Any]  # versions, and digests of the files that it reads
    mazes: dict[str, tuple[Any, ...]]  # by group; empty where they are drawn from the seed

    @cached_property
    def setup(self) -> str:
        """What runs have in common if they differ only in their seed."""
        return self.digest_without(())

    def digest_without(self, keys: Collection[str]) -> str:
        settings = {key: value for key, value in self.settings.items() if key not in LABEL_KEYS and key not in keys}
        return digest([settings, self.sources])

    @property
    def title(self) -> str:
        settings = self.settings
        if self.config.game == "capture":
            parts = [settings["team"], "vs", settings["opponent"], settings["maze"], settings["rules"]]
        else:
            parts = [settings["agent"], settings.get("ai"), settings["maze"], f"ghosts-{settings['ghosts']}"]
        return "_".join(re.sub(r"[^A-Za-z0-9]+", "-", part).strip("-")[:32] for part in parts if part)

    @property
    def folder(self) -> Path:
        return Path(self.config.out).expanduser() / f"{self.title}_{self.setup}_seed{self.config.seed}"


def digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:10]


def effective_settings(config: Config, ignored: Collection[str]) -> dict[str, Any]:
    """By dotted key, with a group's name under the group's own key, and without these keys or groups."""
    settings: dict[str, Any] = {}
    for group, values in msgspec.to_builtins(config).items():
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
    ignored = {"out", "seed", "launcher", "watch", *ignored}
    return {key: value for key, value in settings.items() if not {key, key.partition(".")[0]} & ignored}


def player_source(module: ModuleType, options: Any) -> list[Any]:
    """An agent's or a team's version, and a digest of what it reads."""
    return [module.VERSION, *([digest(module.fingerprint(options))] if hasattr(module, "fingerprint") else [])]


def maze_paths(choice: MazeChoice) -> list[Path]:
    return [Path(path).expanduser() for path in ([choice.path] if isinstance(choice.path, str) else choice.path or [])]


def _maze_name(path: Path) -> str:
    path = path.absolute() if path.name not in ("", "..") else path.resolve()
    return path.parent.name if path.name == "Resources" else path.name
