"""Plays a brood's episodes, spread over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pipeline.config.schema import Control
from pipeline.evolution.genes import Brood
from pipeline.evolution.pilot import Pilot, new_pilot
from sim.jit import Array
from sim.pacman.episodes import Outcomes, new_outcomes, play_entrants
from sim.pacman.world import World


class Seat:
    """All that one thread writes to while it plays."""

    def __init__(self, world: World, encoder: Any, control: Control) -> None:
        self.world, self.encoder, self.control, self.game = world, encoder, control, world.new_game()
        self.pilot: Pilot | None = None

    def play(self, brood: Brood, fixtures: Array, outcomes: Outcomes, entrants: Array) -> None:
        if self.pilot is None or brood.neurons.max() > len(self.pilot.sums):
            self.pilot = new_pilot(brood, self.encoder, self.control, self.world)
        play_entrants(self.pilot._replace(brood=brood), self.world, self.game, fixtures, outcomes, entrants)


class Arena:
    def __init__(self, new_seat: Callable[[], Seat], threads: int) -> None:
        self.seats = [new_seat() for _ in range(threads)]
        self.helpers = ThreadPoolExecutor(max(threads - 1, 1))

    def play(self, brood: Brood, fixtures: Array, entrants: Array) -> Outcomes:
        """Every entrant plays every fixture. No result depends on which thread played it."""
        threads = max(min(len(self.seats), len(entrants)), 1)
        outcomes = new_outcomes(self.seats[0].world, len(brood.links), len(fixtures))
        shares = [entrants[first::threads].copy() for first in range(threads)]
        jobs = [
            self.helpers.submit(seat.play, brood, fixtures, outcomes, share)
            for seat, share in zip(self.seats[1:], shares[1:])
        ]
        self.seats[0].play(brood, fixtures, outcomes, shares[0])
        for job in jobs:
            job.result()
        return outcomes
