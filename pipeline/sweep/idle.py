"""Settings that the user wrote, but that affect no run."""

import sys
from collections.abc import Sequence

from msgspec.structs import replace

from pipeline.config.compose import Written
from pipeline.config.schema import Config, as_plain_data
from pipeline.games import identify
from pipeline.parts import COMPILED
from pipeline.results.identity import Run
from sim.parts import PartOptions
from sim.references import is_reference

NOT_IN_PLAY = ("agent", "episodes", "launcher", "watch", "answer_seconds")


def idle_keys(written: Written, runs: Sequence[Run]) -> list[str]:
    """The written keys that affect none of the runs."""
    setups = {run.setup: run for run in runs}.values()
    return [key for key in sorted(written) if not any(_affects(way, run) for way in written[key] for run in setups)]


def idle_keys_in_play(written: Written, config: Config) -> list[str]:
    """The written keys that do not affect keyboard play, which has no agent and one game at a time."""
    idle = idle_keys(written, [identify(replace(config, agent=PartOptions(name="random")))])
    return [key for key in sorted(written) if key in idle or key.partition(".")[0] in NOT_IN_PLAY]


def report_idle(keys: list[str]) -> None:
    """Tell the user which keys have no effect. A group that is idle stands for all its keys."""
    if names := [key for key in keys if "." not in key or key.partition(".")[0] not in keys]:
        print(f"These settings have no effect on any run: {', '.join(names)}.", file=sys.stderr)


def _affects(key: str, run: Run) -> bool:
    """Whether a key, or a whole group, makes a difference to a run."""
    group, *rest = key.split(".")
    name = rest[0] if rest else "name"
    values = as_plain_data(run.config).get(group)
    if group == "answer_seconds":
        return bool(run.code.keys() & {"agent", "fitness"}) or any(
            is_reference(run.settings.get(each)) for each in COMPILED
        )
    if not isinstance(values, dict):  # such as `out` and `seed`
        return True
    if group == "launcher":
        return name in ("name", "workers") or run.config.launcher.name != "local"
    if group in run.idle or f"{group}.{name}" in run.idle:
        return False
    # A group's name stands for its path too, and a value that equals its default may be left out.
    if name in ("name", "path") or name not in values:
        return any(each.partition(".")[0] == group for each in run.settings)
    return f"{group}.{name}" in run.settings
