"""Plays a batch's episodes, spread over threads."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pipeline.learning.genes import GenomeBatch
from pipeline.learning.policy import NetworkPolicy, new_policy
from sim.errors import InputError
from sim.jit import Array
from sim.pacman.control import Control
from sim.pacman.episodes import Outcomes, new_outcomes, play_genomes
from sim.pacman.setup import Setup
from sim.pacman.world import World

# Of one batch. Each keeps memory to a few GB.
MAX_LINKS = 50_000_000
MAX_TICKS = 2_000_000_000


class EvaluationWorker:
    """One thread's player of genomes. It owns all that the thread writes to while it plays."""

    def __init__(self, world: World, encoder: Any, control: Control) -> None:
        self.world = world
        self.encoder = encoder
        self.control = control
        self.game = world.new_game()
        self.policy: NetworkPolicy | None = None

    def play(self, batch: GenomeBatch, episode_seeds: Array, outcomes: Outcomes, genomes: Array) -> None:
        """Play these genomes of the batch on every episode, and write their rows of `outcomes`."""
        if self.policy is None or batch.neurons.max() > len(self.policy.sums):
            self.policy = new_policy(batch, self.encoder, self.control, self.world)
        play_genomes(self.policy._replace(batch=batch), self.world, self.game, episode_seeds, outcomes, genomes)


class Evaluator:
    """Shares a batch's genomes among workers. The first plays on the calling thread, and the rest in a pool."""

    def __init__(self, setup: Setup, threads: int) -> None:
        assert setup.control
        # A ghost brain and an encoder may have notes of their own, so each thread builds its own.
        self.workers = [EvaluationWorker(*setup.build(), setup.control) for _ in range(threads)]
        self.pool = ThreadPoolExecutor(max(threads - 1, 1))

    def play(self, batch: GenomeBatch, episode_seeds: Array, genomes: Array) -> Outcomes:
        """The outcomes of these genomes on every episode. No result depends on which thread played it."""
        threads = max(min(len(self.workers), len(genomes)), 1)
        outcomes = new_outcomes(self.workers[0].world, len(batch.links), len(episode_seeds))
        shares = [genomes[first::threads].copy() for first in range(threads)]
        jobs = [
            self.pool.submit(worker.play, batch, episode_seeds, outcomes, share)
            for worker, share in zip(self.workers[1:], shares[1:])
        ]
        self.workers[0].play(batch, episode_seeds, outcomes, shares[0])
        for job in jobs:
            job.result()
        return outcomes


def check_batch_size(world: World, links: int, episodes: int) -> None:
    """Refuse a batch with so many links and episodes in all, if it is too large."""
    sizes = {
        "links in a generation": (links, MAX_LINKS),
        "ticks that a generation may last": (
            episodes * int(world.rules.max_ticks) * int(world.rules.levels),
            MAX_TICKS,
        ),
    }
    for what, (size, most) in sizes.items():
        if size > most:
            raise InputError(f"these settings make {size:,} {what}; the limit is {most:,}.")
