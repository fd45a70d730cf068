"""Hydra's own keys and options: the settings that they stand for, or else paclab's way to do the same."""

from typing import Any

from pipeline.config.yaml_files import Tree
from sim.errors import InputError, unknown

MODE = "hydra.mode"
SYNONYMS = {
    "hydra.run.dir": "out",
    "hydra.sweep.dir": "out",
    "team@opponent": "opponent",
    "maze@test_maze": "test_maze",
}
LAUNCHERS = {"basic": "local", "joblib": "local", "submitit_local": "local", "submitit_slurm": "slurm"}
ALREADY_SO = {"hydra/sweeper": "basic", "hydra.job.chdir": False, "hydra.output_subdir": None}

GRID = "Its sweeps are grids: write key=a,b or key=range(start,stop,step), with -m."
OWN_FILES = "Put your settings in DIR/experiment/NAME.yaml, and write --config-dir DIR experiment=NAME."
_FOLDERS = "It names each run's folder itself, inside the one that out=FOLDER names."
_ADVICE = {  # by the word after `hydra`
    "launcher": "Write launcher=local or launcher=slurm, with launcher.workers, launcher.partition, launcher.time, "
    "launcher.memory, launcher.cpus or launcher.sbatch.OPTION.",
    "sweeper": GRID,
    "searchpath": "Write --config-dir DIR.",
    "job": f"{_FOLDERS} Runs keep the working folder and the environment of the command.",
    **dict.fromkeys(("run", "sweep", "output", "output_subdir"), _FOLDERS),
}
REFUSED_OPTIONS = {
    ("--config-name", "-cn"): OWN_FILES,
    ("--config-path", "-cp"): OWN_FILES,
    ("--info", "-i"): "--cfg job prints every setting, and --help lists the groups.",
    ("--hydra-help",): "See --help.",
    ("--shell-completion", "-sc"): "--help lists the groups, and --cfg job every setting.",
    ("--experimental-rerun",): "The same command finishes a sweep. To play it again, add another out=FOLDER.",
    ("--version",): "`pip show paclab` prints its version.",
}


def is_hydras(key: str) -> bool:
    """Whether a key is one of Hydra's own, such as hydra.mode or hydra/launcher."""
    return _words(key)[0] == "hydra"


def translate_hydra(key: str, value: Any) -> Tree:
    """The settings that one of Hydra's own stands for."""
    if key in SYNONYMS:
        return {SYNONYMS[key]: value}
    if key == MODE:
        mode = str(value).upper().removeprefix("RUNMODE.")
        if mode not in ("RUN", "MULTIRUN"):
            raise unknown(key, value, ("RUN", "MULTIRUN"))
        return {MODE: mode}
    if key == "hydra/launcher" and str(value) in LAUNCHERS:
        return {"launcher": LAUNCHERS[value]}
    if key in ALREADY_SO and value == ALREADY_SO[key]:
        return {}
    raise refusal(key)


def refusal(key: str) -> InputError:
    """The error for a key of Hydra's that paclab does not take, with what to write instead."""
    topic = "".join(_words(key)[1:2])
    advice = _ADVICE.get(topic, "Leave it out: each run's folder holds its config, its logs and any traceback.")
    return InputError(f"paclab does not use {key}. {advice}")


def _words(key: str) -> list[str]:
    return key.replace("/", ".").split(".")
