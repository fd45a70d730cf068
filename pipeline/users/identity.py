"""How users' code enters a run's identity."""

import dataclasses

from pipeline.parts import PLAYERS
from pipeline.results.identity import Run
from pipeline.users.snapshots import Snapshots
from sim.references import UserOptions


def with_code(run: Run, snapshots: Snapshots) -> Run:
    """The run with snapshots of the users' code that it plays. Until it has them, its identity is not whole."""
    players = {role: getattr(run.config, role) for role in PLAYERS if role in run.settings}
    wanted = {role: options for role, options in players.items() if isinstance(options, UserOptions)}
    if fitness := run.settings.get("evolution.fitness"):
        wanted["fitness"] = UserOptions(fitness, {})
    is_shared = run.config.launcher.name != "local"
    code = {role: snapshots.take(options, run.folder.parent, is_shared) for role, options in wanted.items()}
    sources = {role: [run.sources[role][0], snapshot.digest] for role, snapshot in code.items()}
    return dataclasses.replace(run, code=code, sources=run.sources | sources)
