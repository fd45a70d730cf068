"""MAP-Elites with pyribs: an archive of networks that differ in how long they live and how many ghosts they eat.

python -m pipeline agent=examples/map_elites.py:MapElites ai=sensors ghosts=aipac
"""

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler


class MapElites:
    def __init__(self, iterations=200, batch=60):
        self.iterations = iterations
        self.batch = batch

    def train(self, task):
        size = task.weight_count()
        archive = GridArchive(solution_dim=size, dims=[10, 10], ranges=[(0, 1000), (0, 8)], seed=task.seed)
        emitter = IsoLineEmitter(archive, x0=np.zeros(size), iso_sigma=0.2, batch_size=self.batch, seed=task.seed)
        scheduler = Scheduler(archive, [emitter])
        for iteration in range(1, self.iterations + 1):
            results = task.evaluate(scheduler.ask())
            measures = np.column_stack([results.ticks.mean(axis=1), results.ghosts_eaten.mean(axis=1)])
            scheduler.tell(results.score.mean(axis=1), measures)
            task.progress(iteration / self.iterations)
            if iteration % 10 == 0:
                task.log(score=task.validate(task.policy(archive.best_elite["solution"])))

        # An elite may only have been lucky, so they all play again before one is chosen.
        elites = archive.data("solution")
        np.save(task.folder / "elites.npy", elites)
        scores = task.evaluate(elites, episodes=50).score.mean(axis=1)
        return task.policy(elites[scores.argmax()])
