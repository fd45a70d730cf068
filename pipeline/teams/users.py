"""A user's own team: a plain Python class with `choose(match)`, run in a process of its own."""

import os
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from pipeline.config.schema import Referee
from pipeline.teams.guest import FAULT
from pipeline.teams.view import ACTIONS, Board, Moment
from pipeline.user_code import UserOptions, code_digest
from sim.capture.driver import MatchDriver

VERSION = 1
Options = UserOptions
_GUEST = (
    "import sys, runpy; sys.path.append(sys.argv.pop()); runpy.run_module('pipeline.teams.guest', run_name='__main__')"
)


class Forfeit(Exception):
    """The cause."""


def fingerprint(options: Options) -> object:
    return code_digest(options.name)


class Guest:
    """The referee's end of a team's process. After a forfeit by time or by a crash, it starts a new one."""

    def __init__(self, options: Options, referee: Referee) -> None:
        self.options, self.referee = options, referee
        self.process: subprocess.Popen[bytes] | None = None

    def seat(self, driver: MatchDriver) -> "Guest":
        self.driver = driver
        return self

    def kick_off(self, seed: int) -> None:
        """As for any team, the seed is odd for blue."""
        if self.process is None:
            self._start()
        field = self.driver.field
        cells, (width, height) = field.cells, field.grid.shape
        tables = cells[["x", "y"]].tolist(), int(field.halves[1]), cells["next"].tolist(), field.distances.tobytes()
        board = Board(width, height, *tables, int(field.rules.max_moves))
        self._ask((board, seed % 2, seed), self.referee.setup_seconds)

    def act(self) -> int:
        view, hides = self.driver.view, self.driver.field.rules.hides
        mover = int(self.driver.match.status.mover)
        self.driver.look(mover)
        players = [
            (cell if seen else None, heading, invading, scared, carrying, echo if hides else None)
            for cell, heading, scared, carrying, _, echo, invading, seen in view.players.tolist()
        ]
        moment = Moment(
            mover, int(view.status.score), int(view.status.moves), players, view.dots.tobytes(), view.capsules.tobytes()
        )
        return ACTIONS.index(self._ask(moment, self.referee.move_seconds))

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.pipe.close()
            os.close(self.lifeline)
            self.process = None

    def _start(self) -> None:
        self.pipe, theirs = Pipe()
        watched, self.lifeline = os.pipe()
        handles = theirs.fileno(), watched
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _GUEST, *map(str, handles), Path(__file__).parents[2]],
            stdin=subprocess.DEVNULL,
            pass_fds=handles,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # so that a team which loops over a set of strings repeats
            start_new_session=True,
        )
        theirs.close()
        os.close(watched)
        self.pipe.send((self.options.name, self.options.arguments))

    def _ask(self, message: Any, seconds: float) -> str:
        try:
            self.pipe.send(message)
            if not self.pipe.poll(seconds):
                self.close()
                raise Forfeit(f"timeout: no answer within {seconds:g} s")
            reply = self.pipe.recv_bytes(4000).decode(errors="replace")
        except (EOFError, OSError):
            self.close()
            raise Forfeit("error: its process ended") from None
        if reply.startswith(FAULT):
            raise Forfeit(reply.removeprefix(FAULT))
        return reply
