"""The YAML files of the config groups, and Hydra's composition of them."""

import copy
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from pipeline.config.hydra_names import is_hydras
from pipeline.config.yaml_files import Tree, dotted, joined, read_yaml
from sim.conf import CONF
from sim.errors import InputError, read_text

BORROWED = {"test_maze": "maze", "opponent": "team"}  # groups whose options are another's files
_HYDRA_KEYS = {"test_maze": "+maze@test_maze", "opponent": "team@opponent"}
# Hydra does not tell which file a value came from, so the copy of a user's file lists its settings under this key.
_WRITTEN = "_written_"
_MAX_NAMED = 5


class Catalogue:
    """The config groups: paclab's own, and those in a user's folder."""

    def __init__(self, user_folder: Path | None = None) -> None:
        if user_folder and not user_folder.is_dir():
            raise InputError(f"--config-dir {user_folder} is not a folder.")
        self.user_folder = user_folder
        self.groups = {path.name for path in CONF.iterdir() if path.is_dir()} | BORROWED.keys()
        self.files = {(path.parent.name, path.stem): path for path in CONF.glob("*/*.yaml")}  # by group and option
        self._composed: dict[tuple[tuple[str, str], ...], tuple[Tree, dict[str, str]]] = {}
        if user_folder:
            self._copies = tempfile.TemporaryDirectory()
            for group in sorted(self.groups):
                for path in _yaml_files(user_folder, f"{group}/**"):
                    option = path.relative_to(user_folder / group).with_suffix("").as_posix()
                    self._adopt(path, BORROWED.get(group, group), option)
            self._name_unread_files(user_folder)

    def _adopt(self, path: Path, group: str, option: str) -> None:
        """Add a user's file as an option of a group."""
        if path.suffix != ".yaml":
            raise InputError(f"Hydra would ignore {path}. Rename it to end in .yaml.")
        if other := self.files.get((group, option)):
            owner = f"a built-in {group}" if other.is_relative_to(CONF) else other
            raise InputError(f"{path} has the name of {owner}. Rename it.")
        if not read_text(path).strip():
            raise InputError(f"{path} is empty.")
        self.files[group, option] = path
        if group != "experiment":  # a preset is read as overrides, and not by Hydra
            duplicate = Path(self._copies.name, group, f"{option}.yaml")
            duplicate.parent.mkdir(parents=True, exist_ok=True)
            duplicate.write_text(_text_for_hydra(path, group), "utf-8")

    def _name_unread_files(self, folder: Path) -> None:
        """Tell the user of YAML files that lie in no group's folder.

        The folder may be a whole project's, so they are no error, and the search stays near its top.
        """
        found = {path for pattern in (".", "*", "hydra/*") for path in _yaml_files(folder, pattern)}
        unread = [str(path) for path in sorted(found - set(self.files.values()))]
        if unread:
            names = ", ".join(unread[:_MAX_NAMED])
            if len(unread) > _MAX_NAMED:
                names += " and more"
            place = f"A preset belongs in {folder / 'experiment'}, and any other file in the folder of its group."
            print(f"Not read: {names}. {place}", file=sys.stderr)

    def options(self, group: str) -> list[str]:
        """The names of a group's options, sorted."""
        return sorted(option for each, option in self.files if each == BORROWED.get(group, group))

    def composed(self, picks: dict[str, str]) -> Tree:
        """A fresh copy of the config with these options of these groups."""
        return copy.deepcopy(self._composition(picks)[0])

    def written(self, picks: dict[str, str]) -> dict[str, str]:
        """The keys that the user's files set in the config with these options, each with its file."""
        return self._composition(picks)[1]

    def _composition(self, picks: dict[str, str]) -> tuple[Tree, dict[str, str]]:
        key = tuple(sorted(picks.items()))
        if key not in self._composed:
            tree = self._compose([f"{_HYDRA_KEYS.get(group, group)}={_quoted(option)}" for group, option in key])
            written = _pop_written(tree)
            self._check_groups(tree, written)
            self._composed[key] = tree, written
        return self._composed[key]

    def _compose(self, overrides: list[str]) -> Any:
        if self.user_folder:
            overrides = [*overrides, f"hydra.searchpath=[{_quoted(f'file://{self._copies.name}')}]"]
        try:
            with initialize_config_dir(str(CONF), version_base="1.3"):
                return OmegaConf.to_container(compose("config", overrides))
        except RecursionError:
            raise InputError(f"a file in {self.user_folder} names itself in its `defaults`.") from None
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, OSError) as error:
            cause = str(error).replace(self._copies.name, str(self.user_folder)) if self.user_folder else error
            raise InputError(f"cannot compose the config: {cause}") from None

    def _check_groups(self, tree: Tree, written: dict[str, str]) -> None:
        for group in sorted(self.groups - {"experiment", "test_maze"}):
            if not isinstance(tree.get(group), str if group == "game" else dict):
                files = ", ".join(sorted(set(written.values()))) or self.user_folder
                raise InputError(
                    f"{files}: `{group}` is left without its settings. Check the `# @package` line, "
                    "and choose other groups' options in a preset."
                )


def _yaml_files(folder: Path, pattern: str) -> list[Path]:
    """The YAML files in the subfolders that match, without hidden ones such as an editor's."""
    paths = sorted(folder.glob(f"{pattern}/*.[yY]*[lL]"))
    visible = [path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    return [path for path in visible if path.suffix.lower() in (".yaml", ".yml")]


def _text_for_hydra(path: Path, group: str) -> str:
    """A user's file with its `# @package` line first, its dotted keys nested and its settings listed."""
    package, defaults, body = read_yaml(path, group)
    if not (defaults or body):
        raise InputError(f"{path} has no settings.")
    if any(is_hydras(str(key)) for key in body) or "hydra/" in str(defaults):
        raise InputError(f"{path}: Hydra's own settings are read only from a preset. Move them to experiment/.")
    config = OmegaConf.create({"defaults": defaults} if defaults else {})
    for key, value in body.items():
        OmegaConf.update(config, str(key), value)
    # The keys are relative to the package, since Hydra moves a team's file to `opponent`.
    start = len(joined(package, ""))
    config[_WRITTEN] = {key[start:]: [str(path), value] for key, value in dotted(body, package).items()}
    header = "" if package == group else f"# @package {package or '_global_'}\n"
    return header + OmegaConf.to_yaml(config)


def _pop_written(tree: Tree, group: str = "") -> dict[str, str]:
    """Take the lists of the user's settings out of the tree, and check that each setting has survived."""
    written: dict[str, str] = {}
    listed = tree.pop(_WRITTEN, {})
    for name, child in tree.items():
        if isinstance(child, dict):
            written |= _pop_written(child, joined(group, name))
    final = dotted(tree, group)
    for name, (path, value) in listed.items():
        key = joined(group, name)
        if key not in final or (repr(final[key]) != repr(value) and not isinstance(value, dict)):  # dicts are merged
            raise InputError(
                f"{path}: another file would overwrite its {key}. Put `_self_` last, or set it in a preset."
            )
        written[key] = path
    return written


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "\\'") + "'"
