"""A sweep as the user sees it: the plan, a line for each run, and a summary."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from numba.core import event
from tqdm import tqdm

from pipeline.config.compose import Written
from pipeline.config.launcher import Launcher
from pipeline.config.schema import Config
from pipeline.games import game_module
from pipeline.games.execution import Ending
from pipeline.parts import part_of
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.labels import counted
from pipeline.sweep.idle import idle_keys, report_idle
from pipeline.sweep.local import run_locally, usable_cores
from pipeline.sweep.plan import Plan, Planner
from pipeline.sweep.standings import rank_teams
from pipeline.users.snapshots import Snapshots
from sim.errors import InputError, warn

BAR = "{desc} |{bar}| {percentage:3.0f}%  {elapsed} gone, {remaining} left"


class Tally(NamedTuple):
    """How a sweep has gone."""

    runs: list[Run]
    played: int
    failures: list[str]  # a line for each


class CompileNotice(event.Listener):
    """Tells the user, once, that Numba has started to compile."""

    told = False

    def on_start(self, event: event.Event) -> None:
        if not self.told:
            tqdm.write("Compiling the engine for this set-up. That happens only once.", file=sys.stderr)
        self.told = True

    def on_end(self, event: event.Event) -> None:
        pass


def run_sweep(configs: Sequence[Config], command: str, written: Written | None = None, shows_bar: bool = True) -> Tally:
    """Play what is missing, and tell how that went. `written` has the settings that the user wrote."""
    started = time.perf_counter()
    launcher = _only_launcher(configs)
    with Snapshots() as snapshots:
        planner = Planner(configs, snapshots)
        plan = planner.plan()
        watcher = _watcher(plan) if any(config.watch for config in configs) else None
        report_idle(idle_keys(written or {}, plan.runs))
        with event.install_listener("numba:compile", CompileNotice()):
            plan = planner.after_dry_runs(plan)
        for out in {run.folder.parent for run in plan.pending}:
            _check_writable(out)
        _name_damaged(plan.pending)
        print(_announcement(plan, launcher), flush=True)
        runs, played, failures = _play(
            planner, plan, lambda runs: _endings(runs, command, launcher, watcher, shows_bar)
        )
        _name_rewritten(runs)
    rank_teams(runs)
    skipped = len(runs) - played - len(failures)
    seconds = time.perf_counter() - started
    print(f"{played} played, {skipped} already finished, {len(failures)} failed, in {seconds:.1f} s.")
    if failures:
        print("These runs failed. The same command tries them again:", *failures, sep="\n", file=sys.stderr)
    if watcher:
        watcher.linger()
    return Tally(runs, played, failures)


def _play(planner: Planner, plan: Plan, launch: Callable[[list[Run]], Iterator[Ending]]) -> Tally:
    """Play the pending runs, and plan again for as long as they show more of what users' code depends on."""
    played: set[Path] = set()
    failures: dict[Path, str] = {}
    while True:
        for run, error in launch([run for run in plan.pending if run.folder not in failures]):
            if not error:
                played.add(run.folder)
                tqdm.write(_result(run))
            elif not planner.is_outdated(run):
                failures[run.folder] = _failure(run, error)
                tqdm.write(failures[run.folder])
            sys.stdout.flush()
        if not (outdated := list(filter(planner.is_outdated, plan.runs))):
            break
        print(f"Your code uses other files than its source shows. Planning {counted(len(outdated), 'run')} again.")
        plan = planner.after_dry_runs(planner.plan())
    folders = {run.folder for run in plan.runs}
    for folder in (played | failures.keys()) - folders:  # each has just been played again, under its whole identity
        shutil.rmtree(folder, ignore_errors=True)
    return Tally(plan.runs, len(played & folders), [line for folder, line in failures.items() if folder in folders])


def _only_launcher(configs: Sequence[Config]) -> Launcher:
    """The launcher that all runs share. A sweep that asks for two is refused."""
    first = configs[0].launcher
    other = next((config.launcher for config in configs if config.launcher != first), None)
    if other is None:
        return first
    name = next(name for name in first.__struct_fields__ if getattr(first, name) != getattr(other, name))
    key = "launcher" if name == "name" else f"launcher.{name}"
    raise InputError(
        f"a sweep has one launcher, but its runs ask for {key}={getattr(first, name)} and "
        f"{key}={getattr(other, name)}. Type one {key}= for them all, or give each its own command."
    )


def _endings(runs: Sequence[Run], command: str, launcher: Launcher, watcher: Any, shows_bar: bool) -> Iterator[Ending]:
    """Play the runs behind a progress bar, which shows only on a terminal or in a notebook."""
    if not runs:
        return
    is_hidden = not (shows_bar and (sys.stderr.isatty() or "ipykernel" in sys.modules))
    with tqdm(
        desc=f"0/{len(runs)} runs",
        total=len(runs),
        bar_format=BAR,
        disable=is_hidden,
        leave=False,
        smoothing=0,
        miniters=0,
    ) as bar:

        def show(done: float) -> None:
            bar.update(done - bar.n)

        if launcher.name == "slurm":
            from pipeline.sweep.slurm import run_on_slurm

            endings = run_on_slurm(runs, command, launcher)
        else:
            callbacks = {"watcher": watcher} if watcher else {}
            endings = run_locally(runs, command, launcher.workers or usable_cores(), show, **callbacks)
        with closing(endings):
            for count, ending in enumerate(endings, 1):
                bar.set_description_str(f"{count}/{len(runs)} runs", refresh=False)
                show(max(count, bar.n))
                yield ending


def _watcher(plan: Plan) -> Any:
    """The live monitor's hook for the plan's only run."""
    run = plan.runs[0]
    has_monitor = store.GENERATIONS_FILE in run.logs and part_of(run.config, "agent").method
    if len(plan.runs) > 1 or not has_monitor or run.config.launcher.name != "local":
        raise InputError("watch=true shows a single run of an agent that trains a network, on this machine.")
    if not plan.pending:
        print("watch=true has nothing to show, since the run is finished.", file=sys.stderr)
    from pipeline.viewer.watch import Watcher
    from sim.drawing.window import screen_room

    screen_room()
    return Watcher()


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write to the results folder {folder}: {error.strerror}.") from None


def _name_damaged(pending: Sequence[Run]) -> None:
    """Warn of each run that is played again because its files are damaged."""
    for run in pending:
        if (run.folder / store.RECORD).exists():
            try:
                store.check_files(run.folder, store.read_record(run.folder))
            except InputError as error:
                warn(str(error))


def _name_rewritten(runs: Sequence[Run]) -> None:
    """Warn of each file that users' code both reads and has changed."""
    snapshots = {snapshot.digest: snapshot for run in runs for snapshot in run.code.values()}
    for snapshot in snapshots.values():
        for path in snapshot.rewritten():
            warn(
                f"{snapshot.options.name} has changed {path}, which it also reads. Every episode read one version "
                "of it, and the same command will make new runs from the new one."
            )


def _announcement(plan: Plan, launcher: Launcher) -> str:
    setups = len({run.setup for run in plan.runs})
    text = f"{counted(len(plan.runs), 'run')} of {counted(setups, 'set-up')}: "
    where = "Slurm" if launcher.name == "slurm" else counted(launcher.workers or usable_cores(), "core")
    text += f"{len(plan.pending)} to play on {where}."
    if plan.repeats:
        text += f" Left out: {counted(plan.repeats, 'repeat')}, differing only in settings that cannot affect a run."
    return text


def _result(run: Run) -> str:
    """A finished run's line. A folder's name has only the last part of a user's path, so one with folders is added."""
    paths = [snapshot.options.name for snapshot in run.code.values() if Path(snapshot.options.name).parent.name]
    name = f"{run.folder.name} ({', '.join(paths)})" if paths else run.folder.name
    return f"  {name}: {game_module(run.config).headline(run)}"


def _failure(run: Run, error: BaseException) -> str:
    """A failed run's line, with the path of its traceback."""
    cause = str(error) if isinstance(error, InputError | OSError) else f"{type(error).__name__}: {error}"
    line = f"  {run.folder.name}: FAILED: {cause}"
    traceback = run.folder / store.TRACEBACK
    if traceback.exists():
        line += f"\n    traceback: {traceback}"
    return line
