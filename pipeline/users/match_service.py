"""What calls a user's team, in the team's own process."""

import inspect
from typing import Any

from pipeline.users.host import LONGEST_MESSAGE, Code
from pipeline.users.loading import seed_global_streams
from pipeline.users.match_view import Board, MatchView, Moment
from sim.actions import ACTION_NAMES


class MatchService:
    """Calls a user's team, with a new instance for each match."""

    def check_arguments(self, code: Code) -> str | None:
        """What is wrong with the arguments that the team is given, if anything."""
        try:
            inspect.signature(code.loaded).bind_partial(**code.arguments)
        except TypeError as error:
            return str(error)
        return None

    def reset(self, code: Code, board: tuple[Any, ...], side: int, seed: int) -> None:
        """Start a match on one side of a map."""
        self.view = MatchView(Board(*board), side, seed_global_streams(seed))
        self.team = code.create()

    def choose(self, code: Code, moment: tuple[Any, ...]) -> int | str:
        """Ask the team for a move. Returns the action's number, or else what the team returned, as text."""
        self.view._moment = Moment(*moment)
        move = self.team.choose(self.view)
        return (
            ACTION_NAMES.index(move)
            if isinstance(move, str) and move in ACTION_NAMES
            else ascii(move)[:LONGEST_MESSAGE]
        )
