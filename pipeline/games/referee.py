"""A match in which a user's team plays, and so may forfeit."""

from collections.abc import Sequence
from typing import Any

from pipeline.users.team import Forfeit, TeamProcess
from sim.actions import ACTION_NAMES
from sim.capture.driver import MatchDriver
from sim.capture.field import BLUE, RED
from sim.capture.matches import Result, to_text
from sim.capture.rules import TIE
from sim.directions import has

FORFEIT_POINTS = 1  # by which a team loses a match that it forfeits


def referee_match(teams: Sequence[Any], driver: MatchDriver, seed: int) -> tuple[Result, dict[int, str]]:
    """Play red against blue. Also gives the cause of each forfeit by side; with two, neither wins."""
    mover, legal, score, over, winner = driver.reset(seed)
    faults = {}
    actions: list[int] = []
    for side, team in enumerate(teams):
        try:
            team.reset(seed, side)
        except Forfeit as fault:
            faults[side] = str(fault)
    while not over and len(faults) < 2:
        # After a fault the other team still has to find a move, or the luck of the toss could let it win.
        if mover % 2 in faults:
            mover, legal, *_ = driver.pass_turn()
        try:
            action = teams[mover % 2].choose()
            if not has(legal, action):
                raise Forfeit(f"illegal move: {ACTION_NAMES[action]!r} is into a wall")
        except Forfeit as fault:
            faults[mover % 2] = str(fault)
            continue
        if faults:
            break
        actions.append(action)
        mover, legal, score, over, winner = driver.step(action)
    for team in teams:
        if isinstance(team, TeamProcess):
            team.finish()
    if len(faults) == 2:
        winner, score = TIE, 0
    elif RED in faults:
        winner, score = BLUE, -FORFEIT_POINTS
    elif BLUE in faults:
        winner, score = RED, FORFEIT_POINTS
    return Result(winner, score, to_text(actions)), faults
