"""Which runs a sweep needs, and a trial of each kind before any starts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pipeline.config.schema import Config
from pipeline.games import game_module, identify
from pipeline.results.identity import Run
from pipeline.results.store import is_finished
from pipeline.users.identity import with_code
from pipeline.users.process import Unplanned
from pipeline.users.snapshots import Snapshots
from sim.errors import InputError

MAX_PLANS = 20  # of one sweep


class Plan(NamedTuple):
    """The runs of a sweep, and which of them are still to play."""

    runs: list[Run]  # all that were asked for, each once
    pending: list[Run]  # those that are not finished
    repeats: int  # left out, because they differ from another only in settings that cannot affect them


class Planner:
    """The plans of one sweep.

    It reads the mazes and users' files once. So a second plan differs from the first only where a run has
    shown that a user's code depends on other files than its source says.
    """

    def __init__(self, configs: Sequence[Config], snapshots: Snapshots) -> None:
        self.snapshots = snapshots
        self.plans = 0
        self.asked = [(config, repr(replace(config, seed=0))) for config in configs]
        examples = {key: config for config, key in self.asked}
        self.setups = {key: identify(config) for key, config in examples.items()}

    def plan(self) -> Plan:
        """Make a plan with all that is known by now of what users' code depends on."""
        self.plans += 1
        if self.plans > MAX_PLANS:
            raise InputError(f"after {MAX_PLANS} tries, your code still reads new files each time that it is played.")
        setups = {key: with_code(run, self.snapshots) for key, run in self.setups.items()}
        runs: dict[Path, Run] = {}
        for config, key in self.asked:
            run = setups[key].with_seed(config.seed)
            runs.setdefault(run.folder, run)
        pending = [run for folder, run in runs.items() if not is_finished(folder)]
        return Plan(list(runs.values()), pending, len(self.asked) - len(runs))

    def after_dry_runs(self, plan: Plan) -> Plan:
        """Play a moment of each set-up, and plan again if that shows more of what users' code depends on."""
        dry_run(plan.pending)
        while any(map(self.is_outdated, plan.runs)):
            plan = self.plan()
            dry_run(plan.pending)
        return plan

    def is_outdated(self, run: Run) -> bool:
        """Whether the next plan would give the run another identity."""
        return bool(run.code) and with_code(run, self.snapshots).setup != run.setup


def plan_sweep(configs: Sequence[Config]) -> Plan:
    """A plan to look at. Its snapshots of users' code are gone, so it cannot be played."""
    with Snapshots() as snapshots:
        return Planner(configs, snapshots).plan()


def dry_run(runs: Sequence[Run]) -> None:
    """Play a moment of each set-up. That compiles its kernels once, and finds a fault that all seeds share."""
    setups = {run.setup: run for run in runs}
    for run in setups.values():
        try:
            game_module(run.config).dry_run(run)
        except Unplanned:
            continue
        except InputError as error:
            if len(setups) == 1:
                raise
            raise InputError(f"{run.title}: {error}") from None
