"""A run's training from start to end: its warm start, its checkpoints and its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import msgspec

from pipeline.learning.fitness import UserFitness
from pipeline.learning.state import TrainingState
from pipeline.learning.trainer import Trainer
from pipeline.learning.warm_start import find_warm_start
from pipeline.results import store
from pipeline.results.checkpoint import pack
from pipeline.results.identity import Run
from pipeline.results.tables import GENERATIONS, Episode, Generation, as_table
from pipeline.results.worker import Files, Worker
from pipeline.users import fitness
from pipeline.users.process import UserProcess
from sim.mazes.layout import Layout


def train(run: Run, layouts: tuple[Layout, ...], worker: Worker) -> Trainer:
    """Train to the end, from the run's checkpoint or from a shorter run if there is one."""
    checkpoint = worker.checkpoint
    with _users_fitness(run) as function:
        trainer = Trainer(run.config, layouts, worker.threads, function)
        trainer.generations = checkpoint.log("generations", Generation)
        trainer.training = checkpoint.log("training", Episode)
        if checkpoint.state:
            trainer.restore(msgspec.convert(checkpoint.state, TrainingState))
        elif checkpoint.folder and (warm_start := find_warm_start(run)):
            trainer.generations += warm_start.generations
            trainer.training += warm_start.training
            trainer.restore(warm_start.state)
        with trainer.evaluator.pool:
            while not trainer.done:
                trainer.step()
                checkpoint.save(trainer.state)
                worker.progress(trainer.progress)
                worker.watcher(trainer)
    return trainer


def training_files(trainer: Trainer) -> Files:
    """The files that training adds to a run's folder: its last state, and the log of its generations."""
    return {
        store.POPULATION: pack(trainer.state()),
        store.GENERATIONS_FILE: as_table(GENERATIONS, trainer.generations),
    }


@contextmanager
def _users_fitness(run: Run) -> Iterator[UserFitness | None]:
    """The user's fitness function, in a process that lasts as long as the context; None if the run has none."""
    if "fitness" not in run.code:
        yield None
        return
    with UserProcess(run.code["fitness"], fitness.FitnessService) as process:
        yield partial(fitness.rate, process, run.config.answer_seconds)
