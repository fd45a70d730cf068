"""The run's end of the live monitor. The window is another process, so it can neither slow nor change the run."""

import contextlib
import multiprocessing
import queue
import threading
import time
import warnings
from typing import Any

from pipeline.learning.trainer import Trainer
from pipeline.viewer.update import Update
from sim.errors import InputWarning
from sim.program import die_with_parent

REPORT_SECONDS = 0.25


class Watcher:
    """Sends the course of training to the monitor. It is called with the trainer after each generation."""

    def __init__(self) -> None:
        self.process: Any = None
        self.updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self.sent = 0  # generations
        self.due = 0.0  # the time of the next update

    def __call__(self, trainer: Trainer) -> None:
        if self.process is None:
            self._open(trainer)
        if (time.monotonic() >= self.due or trainer.done) and self.process.is_alive():
            self.due = time.monotonic() + REPORT_SECONDS
            rows = trainer.generations[self.sent :]
            curve = [(row.best_score or 0.0, row.mean_score or 0.0, row.champion_score) for row in rows]
            self.updates.put(Update(curve, trainer.method.species_sizes, trainer.champion, trainer.done))
            self.sent = len(trainer.generations)

    def _open(self, trainer: Trainer) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()  # a Queue's semaphores would be reported as leaked after a SIGTERM
        self.process = context.Process(target=_monitor, args=(trainer.config, trainer.layouts, theirs), daemon=True)
        self.process.start()
        theirs.close()
        with contextlib.suppress(EOFError):
            ours.recv()  # the window is open
        threading.Thread(target=self._forward, args=[ours], daemon=True).start()

    def _forward(self, pipe: Any) -> None:
        with pipe, contextlib.suppress(OSError):  # a closed window reads no more
            while True:
                pipe.send(self.updates.get())

    def linger(self) -> None:
        """Wait until the user closes the monitor, if it is still open."""
        if self.process and self.process.is_alive():
            print("The results are saved. Close the monitor to exit.", flush=True)
            self.process.join()


def _monitor(*arguments: Any) -> None:
    die_with_parent()
    warnings.simplefilter("ignore", InputWarning)  # the run has shown them
    from pipeline.viewer.monitor import monitor

    with contextlib.suppress(EOFError, ConnectionError):  # the run is gone
        monitor(*arguments)
