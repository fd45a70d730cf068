"""What calls a user's team, in the team's own process."""

import inspect
from typing import Any

from pipeline.teams.view import ACTIONS, Board, MatchView, Moment
from pipeline.users.host import LONGEST_MESSAGE, Code
from pipeline.users.loading import seed_global_streams


class MatchService:
    def check_arguments(self, code: Code) -> str | None:
        """What is wrong with the arguments that the team is given, if anything."""
        try:
            inspect.signature(code.loaded).bind_partial(**code.arguments)
        except TypeError as error:
            return str(error)
        return None

    def kick_off(self, code: Code, board: tuple[Any, ...], seed: int) -> None:
        self.view = MatchView(Board(*board), seed % 2, seed_global_streams(seed))
        self.team = code.create()

    def choose(self, code: Code, moment: tuple[Any, ...]) -> int | str:
        """The action's number, or else what the team returned, as text."""
        self.view._moment = Moment(*moment)
        move = self.team.choose(self.view)
        return ACTIONS.index(move) if isinstance(move, str) and move in ACTIONS else ascii(move)[:LONGEST_MESSAGE]
