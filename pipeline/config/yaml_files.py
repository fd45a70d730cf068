"""Reading a YAML file of settings, and settings by dotted key."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from sim.errors import InputError, read_text

Tree = dict[str, Any]

# These go to sbatch as they are written. YAML and Hydra would make numbers of 1:30:00 and 2024_001.
SLURM_TEXT = re.compile(r"launcher\.(partition|time|memory|sbatch\.[\w-]+)")
SLURM_WORDS = {"true": True, "false": False, "null": None}  # but for these, in any letter case
SWEEPER_PARAMS = "hydra.sweeper.params."


class YamlFile(NamedTuple):
    """The content of a YAML file of settings."""

    package: str  # the group that its keys belong to; empty for the top level
    defaults: list[Any]
    body: Tree


def read_yaml(path: Path, package: str) -> YamlFile:
    """Read a file of settings. Its keys belong to `package`, unless it has a `# @package` line."""
    text = "\n".join(line.rstrip() for line in read_text(path).split("\n"))
    if (header := re.search(r"^\s*#\s*@package\s+(\S+)", text, re.MULTILINE)) and header[1] != "_group_":
        package = header[1].removeprefix("_global_").lstrip(".")
    try:
        node = yaml.compose(text, yaml.SafeLoader) or yaml.compose("{}")
        if not isinstance(node, yaml.MappingNode):
            raise InputError(f"{path} must hold lines of the form `key: value`.")
        _quote_slurm_text(node, package)
        body: Any = OmegaConf.to_container(OmegaConf.create(yaml.serialize(node)))
    except yaml.MarkedYAMLError as error:
        # Only the parser's lines are the file's own: the later steps read the quoted copy.
        is_syntax = error.problem_mark and not isinstance(error, yaml.constructor.ConstructorError)
        line = f", line {error.problem_mark.line + 1}" if is_syntax else ""
        raise InputError(f"{path}{line}: {error.problem}.") from None
    except (yaml.YAMLError, OmegaConfBaseException, RecursionError) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
    defaults = body.pop("defaults", None) or []
    if not isinstance(defaults, list):
        raise InputError(f"{path}: `defaults` must be a list.")
    return YamlFile(package, defaults, body)


def _quote_slurm_text(node: Any, key: str) -> None:
    if isinstance(node, yaml.MappingNode):
        for name, child in node.value:
            _quote_slurm_text(child, key if name.value == "<<" else joined(key, name.value))
    elif isinstance(node, yaml.ScalarNode) and SLURM_TEXT.fullmatch(key.removeprefix(SWEEPER_PARAMS).lstrip("+")):
        is_word = node.value.lower() in SLURM_WORDS or node.tag.endswith(":null")
        if not is_word:
            node.tag = "tag:yaml.org,2002:str"
            node.style = "'"


def joined(group: str, name: object) -> str:
    """The dotted key of a name in a group, or the name alone at the top level."""
    return f"{group}.{name}" if group else str(name)


def dotted(value: Any, key: str = "") -> Tree:
    """The settings in a value, by dotted key. A dict that is the value of one setting stays whole."""
    holds_settings = "." not in key or key == "launcher.sbatch" or key.startswith("hydra.")
    if not (isinstance(value, dict) and holds_settings):
        return {key: value}
    return {leaf: each for name, child in value.items() for leaf, each in dotted(child, joined(key, name)).items()}
