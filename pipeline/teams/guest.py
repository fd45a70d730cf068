"""The process that runs a user's team. Whatever the team does there, the referee can stop it and go on."""

import os
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

from pipeline.teams.view import ACTIONS, MatchView, Moment
from pipeline.user_code import blame, file_of, load_named, seed_global_streams
from sim.errors import InputError

READY, FAULT = "ready", "!"


def serve(referee: Connection) -> None:
    reference, arguments = referee.recv()
    team: Any = None
    view: Any = None
    while True:
        message = referee.recv()
        try:
            if isinstance(message, Moment):
                view._moment = message
                move = team.choose(view)
                reply = move if isinstance(move, str) and move in ACTIONS else f"{FAULT}illegal move: {move!r}"
            else:
                board, side, seed = message
                view = MatchView(board, side, seed_global_streams(seed))
                team, reply = load_named(reference)(**arguments), READY
        except InputError as error:
            reply = f"{FAULT}error: {error}"
        except (Exception, SystemExit) as error:
            reply = f"{FAULT}error: {blame(error, file_of(reference))}"
        referee.send_bytes(reply[:500].encode(errors="replace"))


def _die_with_referee(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_die_with_referee, args=[int(sys.argv[2])], daemon=True).start()
    try:
        serve(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        os._exit(0)
