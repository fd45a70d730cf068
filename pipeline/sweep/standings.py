"""The standings that a sweep of several capture pairings ends with."""

from collections.abc import Sequence

from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.labels import counted
from pipeline.results.ranking import ROLES, Pairing, as_csv, standings
from sim.errors import warn
from sim.references import UserOptions


def rank_teams(runs: Sequence[Run]) -> None:
    """Print the standings of the capture runs among these, and save them as ranking.csv."""
    asked = [run for run in runs if run.config.game == "capture"]
    runs = [run for run in asked if store.is_finished(run.folder)]
    rows = standings(list(map(_pairing, runs)))
    if len(rows) > 2 or (rows and any(isinstance(run.config.opponent, UserOptions) for run in runs)):
        from tabulate import tabulate

        path = runs[0].folder.parent / "ranking.csv"
        store.write_whole(path, as_csv(rows[0], (row.values() for row in rows)).encode("utf-8-sig"))
        print(f"\n{tabulate(rows, 'keys')}\nRanking: {path}\n")
        if len(runs) < len(asked):
            warn(f"the ranking is incomplete: it lacks {counted(len(asked) - len(runs), 'failed run')}.")


def _pairing(run: Run) -> Pairing:
    log = store.read_log(run.folder / store.MATCHES_FILE, ["result", "forfeit"]).to_pydict()
    paths = {role: getattr(run.config, role).name for role in ROLES}
    return Pairing(run.settings, run.sources, run.config.seed, log["result"], log["forfeit"], paths)
