"""What calls a user's team, in the team's own process."""

import inspect
from typing import Any

from pipeline.users.host import MAX_MESSAGE, Code
from pipeline.users.loading import seed_global_streams
from pipeline.users.match_view import MapTables, MatchView, Observation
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

    def reset(self, code: Code, tables: tuple[Any, ...], side: int, seed: int) -> None:
        """Start a match on one side of a map."""
        self.view = MatchView(MapTables(*tables), side, seed_global_streams(seed))
        self.team = code.create()

    def choose(self, code: Code, observation: tuple[Any, ...]) -> int | str:
        """Ask the team for a move. Returns the action's number, or else what the team returned, as text."""
        self.view._observation = Observation(*observation)
        move = self.team.choose(self.view)
        if isinstance(move, str) and move in ACTION_NAMES:
            return ACTION_NAMES.index(move)
        return ascii(move)[:MAX_MESSAGE]
