"""Lets a run with more generations go on from a finished one with fewer."""

from typing import NamedTuple

from pipeline.learning.settings import is_spent
from pipeline.learning.state import TrainingState
from pipeline.results import store
from pipeline.results.checkpoint import unpack
from pipeline.results.identity import Run
from pipeline.results.tables import Episode, Generation
from sim.errors import InputError

STOPPING_KEYS = ("evolution.generations", "evolution.ticks", "episodes")  # they only say where to stop


class WarmStart(NamedTuple):
    """A shorter run's training, to go on from."""

    state: TrainingState
    generations: list[Generation]
    training: list[Episode]


def find_warm_start(run: Run) -> WarmStart | None:
    """The training of the longest run beside this one that differs only in where it stopped, and that not later."""
    lineage, shorter_runs = run.digest_without(STOPPING_KEYS), []
    for folder in run.folder.parent.glob(f"{run.title}_*_seed{run.config.seed}"):
        try:
            record = store.read_record(folder)
            other = Run(run.config, record.settings, record.sources, {})
            if record.status != "finished" or other.digest_without(STOPPING_KEYS) != lineage:
                continue
            ticks = store.read_log(folder / store.GENERATIONS_FILE, ["ticks"])["ticks"].to_pylist()
        except InputError:
            continue
        if not is_spent(run.config.evolution, len(ticks) - 1, sum(ticks[:-1])):
            shorter_runs.append((len(ticks), folder))
    for _, folder in sorted(shorter_runs, reverse=True):
        if store.is_finished(folder) and (state := unpack(folder / store.POPULATION, TrainingState)):
            generations = store.read_log(folder / store.GENERATIONS_FILE, list(Generation._fields)).to_pylist()
            episodes = store.read_log(folder / store.EPISODES_FILE, list(Episode._fields)).to_pylist()
            training = [Episode(**row) for row in episodes if row["phase"] == "train"]
            return WarmStart(state, [Generation(**row) for row in generations], training)
    return None
