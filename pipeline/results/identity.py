"""What makes one run differ from another: its effective settings, its mazes, its seed and the versions."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from pipeline.agents import agent_module
from pipeline.config.schema import Config, MazeChoice
from pipeline.user_code import file_of
from sim.chance import Purpose, draw_seeds
from sim.mazes.files import load_mazes, read_maze
from sim.mazes.generator import random_maze
from sim.mazes.layout import Layout
from sim.pacman import world
from sim.pacman.inputs import options_of

NEAT_GROUPS = ("ai", "inputs", "control", "evolution")
# Keys that name a file. Its content counts, and not where it lies.
FILE_KEYS = ("maze.path", "test_maze.path", "agent.run", "evolution.fitness")
NEEDS_GHOSTS = (
    *("rules.lives", "rules.extra_life_score", "rules.contact", "rules.release", "rules.release_ticks"),
    *("rules.blue_ticks", "rules.blue_decay", "rules.blue_speed", "ghosts.speed"),
    *("rules.ghosts_may_reverse", "rules.pellet_reverses", "rules.reverse_chance"),
    *("inputs.single_ghost_input", "inputs.ghost_xy", "inputs.ghost_state"),
    *("evolution.replicates", "evolution.scoring_method", "evolution.validation_episodes"),
)
NEEDS_NO_GHOSTS = ("evolution.stop_at_ceiling", "evolution.restart_after")


@dataclass(frozen=True)
class Run:
    config: Config
    settings: dict[str, Any]  # those that can affect it, by dotted key, without the seed
    sources: dict[str, Any]  # versions, and digests of the files that it reads
    layouts: tuple[Layout, ...]  # empty if the mazes are drawn from the seed
    test_layouts: tuple[Layout, ...]

    @property
    def learns(self) -> bool:
        return self.config.agent.name == "neat"

    @cached_property
    def setup(self) -> str:
        """What runs have in common if they differ only in their seed."""
        return digest([{key: value for key, value in self.settings.items() if key not in FILE_KEYS}, self.sources])

    @property
    def folder(self) -> Path:
        parts = [
            self.config.agent.name,
            self.settings.get("ai"),
            self.settings["maze"],
            f"ghosts-{self.config.ghosts.name}",
        ]
        words = "_".join(re.sub(r"[^A-Za-z0-9]+", "-", part).strip("-")[-32:] for part in parts if part)
        return Path(self.config.out).expanduser() / f"{words}_{self.setup}_seed{self.config.seed}"

    def mazes(self, phase: str) -> tuple[Layout, ...]:
        apart = phase == "test" and self.config.test_maze is not None
        choice, fixed = (self.config.test_maze, self.test_layouts) if apart else (self.config.maze, self.layouts)
        assert choice
        seeds = draw_seeds(self.config.seed, Purpose.MAZE, choice.count, batch=int(apart))
        return fixed or tuple(random_maze(seed, choice.width, choice.height) for seed in seeds.tolist())


def digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:10]


def identify(config: Config) -> Run:
    """Read what the run depends on. The seed plays no part, so one call serves a set-up."""
    settings = _effective_settings(config)
    layouts, test_layouts = _fixed_layouts(config.maze), _fixed_layouts(config.test_maze)
    module = agent_module(config.agent.name)
    sources = {
        "rules": world.VERSION,
        "agent": module.VERSION,
        "mazes": [layout.digest for layout in layouts],
        "test_mazes": [layout.digest for layout in test_layouts],
    }
    if hasattr(module, "fingerprint"):
        sources["agent_file"] = digest(module.fingerprint(config.agent))
    if fitness := settings.get("evolution.fitness"):
        sources["fitness"] = [digest(file_of(fitness).read_bytes()), fitness.rpartition(":")[2]]
    return Run(config, settings, sources, layouts, test_layouts)


def _effective_settings(config: Config) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for group, values in msgspec.to_builtins(config).items():
        if isinstance(values, dict):
            settings |= {group if key == "name" else f"{group}.{key}": value for key, value in values.items()}
        elif values is not None:
            settings[group] = values
    for group, choice in (("maze", config.maze), ("test_maze", config.test_maze)):
        if choice and choice.path:
            settings[group] = "+".join(map(_maze_name, _paths(choice)))
    ignored = {"out", "seed", "launcher", *(NEEDS_NO_GHOSTS if config.ghosts.count else NEEDS_GHOSTS)}
    if config.agent.name != "neat":
        ignored.update(NEAT_GROUPS)
    ignored.update(
        f"inputs.{name}" for name in config.inputs.__struct_fields__ if name not in options_of(config.ai.name)
    )
    return {key: value for key, value in settings.items() if not {key, key.partition(".")[0]} & ignored}


def _paths(choice: MazeChoice) -> list[Path]:
    return [Path(path).expanduser() for path in ([choice.path] if isinstance(choice.path, str) else choice.path or [])]


def _maze_name(path: Path) -> str:
    path = path.absolute() if path.name not in ("", "..") else path.resolve()
    return path.parent.name if path.name == "Resources" else path.name


def _fixed_layouts(choice: MazeChoice | None) -> tuple[Layout, ...]:
    if choice is None or (choice.name == "random" and not choice.path):
        return ()
    return tuple(map(read_maze, _paths(choice))) or _bundled(choice.name)


_bundled = lru_cache(load_mazes)
