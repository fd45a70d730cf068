"""Lets a run with more generations go on from a finished one with fewer."""

from typing import NamedTuple

from pipeline.evolution.snapshot import Snapshot
from pipeline.results import store
from pipeline.results.identity import Run
from pipeline.results.journal import unpack
from pipeline.results.tables import Episode, Generation
from sim.errors import InputError

STOPPING_KEYS = ("evolution.generations", "episodes")  # neither changes what evolves up to a generation


class Heritage(NamedTuple):
    snapshot: Snapshot
    generations: list[Generation]
    training: list[Episode]


def inherit(run: Run) -> Heritage | None:
    """From the longest of the runs beside this one that differ only in where they stopped, and not later."""
    lineage, wanted, elders = run.digest_without(STOPPING_KEYS), run.config.evolution.generations, []
    for folder in run.folder.parent.glob(f"{run.title}_*_seed{run.config.seed}"):
        try:
            record = store.read_record(folder)
        except InputError:
            continue
        elder = Run(run.config, record.settings, record.sources, {})
        if record.status == "finished" and elder.digest_without(STOPPING_KEYS) == lineage:
            elders.append((record.settings["evolution.generations"], folder))
    for _, folder in sorted((elder for elder in elders if elder[0] <= wanted), reverse=True):
        if store.is_finished(folder) and (snapshot := unpack(folder / store.SNAPSHOT, Snapshot)):
            generations = store.read_log(folder / store.GENERATIONS_FILE, list(Generation._fields)).to_pylist()
            episodes = store.read_log(folder / store.EPISODES_FILE, list(Episode._fields)).to_pylist()
            training = [Episode(**row) for row in episodes if row["phase"] == "train"]
            return Heritage(snapshot, [Generation(**row) for row in generations], training)
    return None
