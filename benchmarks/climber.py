"""A learner that spends its time in `task.evaluate`: a plain evolution strategy."""

import numpy as np


class Climber:
    def __init__(self, generations=100, population=150):
        self.generations = generations
        self.population = population

    def train(self, task):
        random = np.random.default_rng(task.seed)
        mean = np.zeros(task.weight_count(), np.float32)
        for _ in range(self.generations):
            weights = mean + random.random((self.population, len(mean)), np.float32) - 0.5
            scores = task.evaluate(weights).score.mean(axis=1)
            mean = weights[scores.argsort()[-self.population // 4 :]].mean(axis=0)
            task.log(score=scores.mean())
        return task.policy(mean)
