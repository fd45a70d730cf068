"""An Optuna study of two of NEAT's rates. It tunes on validation scores, and reports on seeds that it has not seen.

python examples/study.py [TRIALS] [key=value ...]
"""

import sys

import optuna

import analysis
import pipeline

GAME = ["ai=windowed", "ghosts=aipac", "evolution.generations=50", "out=outputs/study", *sys.argv[2:]]


def objective(trial):
    trial.suggest_float("evolution.mutation_rate", 0.02, 0.8, log=True)
    trial.suggest_float("evolution.add_link", 0.1, 1.0)
    return runs_of(trial.params, "seed=100-101").validation_score.mean()


def runs_of(settings, seeds):
    overrides = [f"{key}={value}" for key, value in settings.items()]
    return analysis.load(pipeline.run(*GAME, *overrides, seeds, quiet=True)).runs


if __name__ == "__main__":
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(objective, n_trials=int(sys.argv[1]) if sys.argv[1:] else 20)
    print(f"{study.best_params} has a test score of {runs_of(study.best_params, 'seed=0-3').score.mean():.0f}.")
