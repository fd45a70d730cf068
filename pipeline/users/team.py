"""A user's own team: a plain Python class with `choose(match)`, run in a process of its own."""

import contextlib
import os
from typing import Any

from pipeline.config.schema import Referee
from pipeline.users.loading import own_seed
from pipeline.users.match_service import MatchService
from pipeline.users.match_view import MapTables, Observation
from pipeline.users.process import CodeFailed, NoAnswer, UserProcess
from pipeline.users.snapshots import Snapshot
from sim.actions import ACTION_NAMES
from sim.capture.driver import MatchDriver
from sim.capture.matches import side_seed
from sim.errors import InputError
from sim.references import UserOptions

VERSION = 2
Options = UserOptions


class Forfeit(Exception):
    """A team's fault, which loses it the match. The message is the cause."""


class TeamProcess:
    """The referee's end of a team's process, which is sent only what the team may see."""

    def __init__(self, process: UserProcess, referee: Referee) -> None:
        self.process = process
        self.referee = referee

    def attach(self, driver: MatchDriver) -> "TeamProcess":
        """Have the team play this driver's matches, and return it."""
        self.driver = driver
        return self

    def reset(self, seed: int, side: int) -> None:
        """Get the team ready to play a side in the match with this seed."""
        self.finish()
        field = self.driver.field
        width, height = field.grid.shape
        tables = MapTables(
            width=width,
            height=height,
            points=field.cells[["x", "y"]].tolist(),
            reds=int(field.halves[1]),
            next=field.cells["next"].tolist(),
            distances=field.distances.tobytes(),
            max_moves=int(field.rules.max_moves),
        )
        self._ask("reset", tuple(tables), side, own_seed(side_seed(seed, side)), seconds=self.referee.setup_seconds)

    def choose(self) -> int:
        """Send the team what its mover sees, and return its action. Raises `Forfeit` if it gives none."""
        view = self.driver.view
        hides = self.driver.field.rules.hides
        mover = int(self.driver.match.status.mover)
        self.driver.look(mover)
        players = [
            (cell if seen else None, heading, invading, scared, carrying, noisy_distance if hides else None)
            for cell, heading, scared, carrying, _, noisy_distance, invading, seen in view.players.tolist()
        ]
        observation = Observation(
            mover, int(view.status.score), int(view.status.moves), players, view.dots.tobytes(), view.capsules.tobytes()
        )
        move = self._ask("choose", tuple(observation), seconds=self.referee.move_seconds)
        if move not in range(len(ACTION_NAMES)):
            raise Forfeit(f"illegal move: {move}")
        return int(move)

    def finish(self) -> None:
        """End the team's match. Raises if the team has read a file that the run's identity does not account for."""
        with contextlib.suppress(CodeFailed):
            self.process.end_round()

    def _ask(self, method: str, *arguments: Any, seconds: float) -> Any:
        """Call the team's service, and turn a failure into a forfeit.

        A cause names files from the team's folder on, so that a log does not depend on where that lies.
        """
        try:
            return self.process.ask(method, *arguments, seconds=seconds)
        except CodeFailed as error:
            cause = str(error).replace(f"{self.process.snapshot.folder}{os.sep}", "")
            kind = "timeout" if isinstance(error, NoAnswer) else "error"
            raise Forfeit(f"{kind}: {cause}") from None


def check_arguments(snapshot: Snapshot, referee: Referee) -> None:
    """Refuse arguments that a team does not take. That is a slip of whoever typed them, and no fault of the team."""
    if not snapshot.options.arguments:
        return
    with contextlib.suppress(CodeFailed), UserProcess(snapshot, MatchService) as process:
        if problem := process.ask("check_arguments", seconds=referee.setup_seconds):
            raise InputError(f"{snapshot.options.name} {problem}.")
