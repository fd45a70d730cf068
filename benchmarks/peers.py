"""The peers' side of the benchmarks. It runs in the peers' environment: peers.py NAME [ARGUMENT ...]"""

import contextlib
import os
import sys
import time
from collections.abc import Callable

SECONDS = 3.0


def per_cpu_second(work: Callable[[], int]) -> float:
    """The rate of what `work` counts, after one call to warm up."""
    work()
    count = 0
    started = time.process_time()
    while (spent := time.process_time() - started) < SECONDS:
        count += work()
    return count / spent


def jumanji_steps() -> float:
    """Steps per CPU second of Jumanji's Pac-Man.

    It is the best of three batch sizes, with the random moves and the loop inside the jitted call.
    """
    import jax
    import jumanji

    env = jumanji.make("PacMan-v1")
    length = 100

    def rate(batch: int) -> float:
        def step(states, key):
            return jax.vmap(env.step)(states, jax.random.randint(key, (batch,), 0, 4))[0], None

        play = jax.jit(lambda states, key: jax.lax.scan(step, states, jax.random.split(key, length))[0])
        states, _ = jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(0), batch))

        def work() -> int:
            jax.block_until_ready(play(states, jax.random.PRNGKey(1)))
            return batch * length

        return per_cpu_second(work)

    return max(map(rate, (64, 256, 1024)))


def ale_steps() -> float:
    """Steps per CPU second of the Arcade Learning Environment's Ms. Pac-Man."""
    import ale_py
    import gymnasium

    gymnasium.register_envs(ale_py)
    env = gymnasium.make("ALE/MsPacman-v5", obs_type="ram").unwrapped
    return env_steps(env)


def env_steps(env) -> float:
    """Steps per CPU second of a Gymnasium environment, with random actions."""
    import numpy as np

    actions = np.random.default_rng(0).integers(env.action_space.n, size=2000).tolist()
    env.reset(seed=0)

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return per_cpu_second(work)


def neat_generations(inputs: str, activations: str) -> float:
    """Generations per CPU second of stock neat-python, with AIPac's rates.

    Each breeds 150 genomes, and activates them `activations` times in all. No game runs.
    """
    import random
    from pathlib import Path

    import neat

    config = neat.Config(
        neat.DefaultGenome,
        neat.DefaultReproduction,
        neat.DefaultSpeciesSet,
        neat.DefaultStagnation,
        Path(__file__).with_name("neat.ini"),
    )
    assert config.genome_config.num_inputs == int(inputs)
    population = neat.Population(config, seed=0)
    case = [random.random() for _ in range(int(inputs))]

    def evaluate(genomes, config) -> None:
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            for _ in range(int(activations) // len(genomes)):
                network.activate(case)
            genome.fitness = random.random()

    def work() -> int:
        population.run(evaluate, 1)
        return 1

    return per_cpu_second(work)


def pacai_moves() -> float:
    """Moves per CPU second of pacai: baseline against baseline on its default map, with no display and no log."""
    import logging

    import pacai.capture.bin

    arguments = [
        "--ui",
        "null",
        "--red-team",
        "capture-team-baseline",
        "--blue-team",
        "capture-team-baseline",
        "--quiet",
        "--max-turns",  # as paclab has; without it, a match can go on for ever
        "1200",
    ]

    def work() -> int:
        logging.disable()
        _, results = pacai.capture.bin.main(arguments)
        return sum(len(result.history) for result in results)

    return per_cpu_second(work)


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # idle helper threads would count against the peer
        result = globals()[sys.argv[1]](*sys.argv[2:])
    print(result)
