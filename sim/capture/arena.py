"""Matches that Python plays a move at a time, any number of them in one call."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sim.actions import STOP
from sim.capture.field import RED, Field
from sim.capture.matches import ASK, CompiledTeam, side_seed
from sim.capture.planes import fill_planes, new_planes
from sim.capture.rules import advance, start
from sim.capture.sight import look
from sim.capture.state import PLAYERS, Match, match_in, new_match
from sim.chance import SeedQueue, take_seed
from sim.jit import Array, allocating_kernel, rule
from sim.jit.box import boxed, call_listed, direct, hook_table

RESET = 0  # start the matches that are due, and leave the others
STEP = 1  # start the matches that are due, and play each other one's request
LOOK = 2  # only show the last views again
COIN = -1  # in place of the player who begins
UNSEEN = -1  # in place of a coordinate


class Desk(NamedTuple):
    """Where Python leaves its orders for each match, and finds what came of them."""

    requests: Array  # int64[match]
    is_due: Array  # bool[match]: it is over, or is to start afresh for another reason
    seeds: SeedQueue
    sides: Array  # int64[match]: the side that Python plays, if a team plays the other
    points: Array  # float64[match]: what the last step gained for the side that took it
    terminations: Array  # bool[match]
    truncations: Array
    movers: Array  # int64[match]
    scores: Array  # int64[match]: red's
    positions: Array  # int64[match, player, axis], as the mover sees them
    scared: Array  # int64[match, player]
    masks: Array  # int8[match, action]: those that the mover may take


def new_desk(seeds: SeedQueue, sides: Array) -> Desk:
    """A desk for as many matches as have seeds, all of them due to start."""
    count = len(sides)
    return Desk(
        requests=np.zeros(count, np.int64),
        is_due=np.ones(count, bool),
        seeds=seeds,
        sides=sides,
        points=np.zeros(count),
        terminations=np.zeros(count, bool),
        truncations=np.zeros(count, bool),
        movers=np.zeros(count, np.int64),
        scores=np.zeros(count, np.int64),
        positions=np.zeros((count, PLAYERS, 2), np.int64),
        scared=np.zeros((count, PLAYERS), np.int64),
        masks=np.zeros((count, STOP + 1), np.int8),
    )


class _Setting(NamedTuple):
    """What an arena's matches share."""

    field: Field
    fixed_planes: Array
    first_mover: int
    teams: Array  # a table of hooks, with one for each row; empty in self-play
    first: int  # the desk's number for the match in row 0


class Arena:
    """Some of a desk's matches, which share a map. With `opponent`, each has a team of its own on the other side."""

    def __init__(
        self, field: Field, first_mover: int, opponent: Callable[[Field], Any] | None, desk: Desk, matches: range
    ) -> None:
        self.field = field
        self.rows = np.zeros((2, len(matches), len(new_match(field).memory)), np.uint8)  # the matches, and the views
        self._teams = [CompiledTeam(opponent(field), field, self.match(row)) for row in range(len(matches)) if opponent]
        fixed = new_planes(field)
        hooks = hook_table([team.hook for team in self._teams])
        self._setting = _Setting(field, fixed, first_mover, hooks, matches.start)
        self._box = boxed((self._setting, self.rows, desk))
        self._play = direct(_play, self._box, 0, fixed)

    def match(self, row: int) -> Match:
        """The match in a row. It is a view, which follows the play."""
        return match_in(self.rows[0, row], len(self.field.cells))

    def play(self, command: int, observations: Array) -> None:
        """Carry out a command, and fill the `observations` of the matches that it reaches."""
        self._play(self._box, command, observations)


@allocating_kernel
def _play(box: Any, command: int, observations: Array) -> None:
    setting, rows, desk = box.contents
    _play_all(setting, rows, desk, command, observations)


@rule
def _play_all(setting: _Setting, rows: Array, desk: Desk, command: int, observations: Array) -> None:
    field = setting.field
    for row in range(rows.shape[1]):
        number = setting.first + row
        if command == RESET and not desk.is_due[number]:
            continue
        match = match_in(rows[0, row], len(field.cells))
        view = match_in(rows[1, row], len(field.cells))
        if command != LOOK:
            _take_turn(setting, match, desk, row, number)
            look(field, match, desk.movers[number], view)
            _report(field, view, desk, number)
        fill_planes(field, view, desk.movers[number], setting.fixed_planes, observations[number], desk.masks[number])


@rule
def _take_turn(setting: _Setting, match: Match, desk: Desk, row: int, number: int) -> None:
    """Start the match or play its request, and then let any team reply."""
    field, status = setting.field, match.status
    has_team = len(setting.teams) > 0
    starts = desk.is_due[number]
    side = status.mover % 2
    if starts:
        seed = take_seed(desk.seeds, number)
        start(field, match, seed)
        if setting.first_mover != COIN:
            status.mover = setting.first_mover
        if has_team:
            call_listed(setting.teams, row, side_seed(seed, 1 - desk.sides[number]))
    elif not status.over:  # the team's opening move may have been the last
        advance(field, match, desk.requests[number])
    if has_team and status.mover % 2 != desk.sides[number] and not status.over:
        advance(field, match, call_listed(setting.teams, row, ASK))
    gain = 0 if starts else status.score - desk.scores[number]
    is_over = status.over and not starts
    # After the last move, Python must still see through its own side's eyes.
    is_teams_turn = has_team and status.mover % 2 != desk.sides[number]
    desk.movers[number] = (status.mover + is_teams_turn) % PLAYERS
    desk.points[number] = gain if side == RED else -gain
    desk.scores[number] = status.score
    desk.is_due[number] = is_over
    desk.truncations[number] = is_over and status.moves >= field.rules.max_moves
    desk.terminations[number] = is_over and not desk.truncations[number]


@rule
def _report(field: Field, view: Match, desk: Desk, number: int) -> None:
    for index in range(PLAYERS):
        player = view.players[index]
        cell = field.cells[player.cell]
        desk.positions[number, index, 0] = cell.x if player.seen else UNSEEN
        desk.positions[number, index, 1] = cell.y if player.seen else UNSEEN
        desk.scared[number, index] = player.scared
