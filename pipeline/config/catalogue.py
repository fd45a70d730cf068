"""The YAML files of the config groups, and Hydra's composition of them."""

import copy
import tempfile
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from sim.errors import InputError, read_text

_INSTALLED = Path(__file__).parents[1] / "conf"
CONF = _INSTALLED if _INSTALLED.exists() else Path(__file__).parents[2] / "conf"

GLOBAL = "# @package _global_"
BORROWED = {"test_maze": "maze", "opponent": "team"}  # groups whose options are another's files
_HYDRA_KEYS = {"test_maze": "+maze@test_maze", "opponent": "team@opponent"}

Tree = dict[str, Any]


class Catalogue:
    """The config groups: paclab's own, and those in a user's folder."""

    def __init__(self, user_folder: Path | None = None) -> None:
        if user_folder and not user_folder.is_dir():
            raise InputError(f"--config-dir {user_folder} is not a folder.")
        self.folders, self.user_folder = [CONF], user_folder
        self.groups = {path.name for path in CONF.iterdir() if path.is_dir()} | BORROWED.keys()
        self._composed: dict[tuple[tuple[str, str], ...], Tree] = {}
        if user_folder:
            self._copies = tempfile.TemporaryDirectory()
            self.folders.append(Path(self._copies.name))
            for path in (path for group in sorted(self.groups) for path in user_folder.glob(f"{group}/*.y*ml")):
                self._adopt(path)

    def _adopt(self, path: Path) -> None:
        """Hydra reads a clean copy: after a byte-order mark it would miss a file's `# @package` line."""
        name = Path(BORROWED.get(path.parent.name, path.parent.name), path.name)
        if path.suffix != ".yaml":
            raise InputError(f"Hydra would ignore {path}. Rename it to end in .yaml.")
        if (CONF / name).exists():
            raise InputError(f"{path} has the name of a built-in {name.parent}. Rename it.")
        (self.folders[-1] / name.parent).mkdir(exist_ok=True)
        lines = [line.rstrip() for line in read_text(path).split("\n")]
        if not any(lines):
            raise InputError(f"{path} is empty.")
        if name.parent.name == "experiment" and lines[0] != GLOBAL:  # without it, a preset would set nothing
            lines.insert(0, GLOBAL)
        (self.folders[-1] / name).write_text("\n".join(lines), "utf-8")

    def options(self, group: str) -> list[str]:
        group = BORROWED.get(group, group)
        return sorted(path.stem for folder in self.folders for path in folder.glob(f"{group}/*.yaml"))

    def composed(self, picks: dict[str, str]) -> Tree:
        """A fresh copy of the config with these options of these groups."""
        key = tuple(sorted(picks.items()))
        if key not in self._composed:
            overrides = [f"{_HYDRA_KEYS.get(group, group)}={_quoted(option)}" for group, option in key]
            overrides += [f"hydra.searchpath=[{_quoted(f'file://{folder}')}]" for folder in self.folders[1:]]
            try:
                with initialize_config_dir(str(CONF), version_base="1.3"):
                    self._composed[key] = OmegaConf.to_container(compose("config", overrides))  # type: ignore[assignment]
            except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, OSError) as error:
                cause = str(error).replace(str(self.folders[-1]), str(self.user_folder or CONF))
                raise InputError(f"cannot compose the config: {cause}") from None
        return copy.deepcopy(self._composed[key])


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "\\'") + "'"
