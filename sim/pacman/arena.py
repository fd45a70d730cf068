"""Games that Python plays a step at a time, any number of them in one call. A step runs to the next decision."""

from typing import Any, NamedTuple

import numpy as np

from sim.chance import SeedQueue, take_seed
from sim.directions import ANY, COUNT, MEMBERS, has
from sim.jit import Array, allocating_kernel, copy_into, rule, signed
from sim.jit.box import boxed, direct
from sim.pacman.control import competing_moves
from sim.pacman.episodes import tally_stacking
from sim.pacman.inputs.observer import Observer, new_observer, observation_size, observe, observe_meals, observe_start
from sim.pacman.rules import advance, start
from sim.pacman.state import TERMINATES, TRUNCATES, End, Game, game_in
from sim.pacman.users.routine import blamed
from sim.pacman.world import World

# Commands. Any from 0 is a move, which every game is to play.
RESET = -1  # start the games that are due, and leave the others
STEP = -2  # start the games that are due, and play each other one's request
LOOK = -3  # only observe

X, Y, SCORE, END, BOARD = range(5)  # the rows of `Desk.reports`

Report = tuple[int, int, int, int]  # Pac-Man's x and y, the score, and the `End`


class Desk(NamedTuple):
    """Where Python leaves its orders for each game, and finds what came of them."""

    requests: Array  # int64[game]
    is_due: Array  # bool[game]: it is over, or is to start afresh for another reason
    seeds: SeedQueue
    boards: Array  # int64[game]: for its next episode
    reports: Array  # int64[row, game]
    points: Array  # float64[game]: since its last step
    terminations: Array  # bool[game]
    truncations: Array
    paid: Array  # int64[game]: its score after that step
    moves: Array  # uint8[game]: the mask of the moves that compete
    masks: Array  # int8[game, direction]: the same, spelt out
    ticks: Array  # int64[1]: played by all of them so far


def new_desk(seeds: SeedQueue, ticks: Array | None = None) -> Desk:
    """A desk for as many games as have seeds, all of them due to start. Several desks may add to one `ticks`."""
    count = len(seeds.used)
    return Desk(
        requests=np.zeros(count, np.int64),
        is_due=np.ones(count, bool),
        seeds=seeds,
        boards=np.zeros(count, np.int64),
        reports=np.zeros((BOARD + 1, count), np.int64),
        points=np.zeros(count),
        terminations=np.zeros(count, bool),
        truncations=np.zeros(count, bool),
        paid=np.zeros(count, np.int64),
        moves=np.zeros(count, np.uint8),
        masks=np.zeros((count, 4), np.int8),
        ticks=np.zeros(1, np.int64) if ticks is None else ticks,
    )


class Rows(NamedTuple):
    """The state of an arena's games, with a row for each."""

    games: Array  # uint8[row, byte]: `Game.memory`
    tallies: Array  # uint8[row, byte]: the encoder's `memory`
    lasting: Array  # float32[row, slot]: the inputs that last until a meal
    actions: Array  # uint8[tick]: the requests of a lone game; empty if there are more


class _Setting(NamedTuple):
    """What an arena's games share."""

    world: World
    openings: int
    observer: Observer
    tallies: Array  # the encoder's `memory`, which holds those of one game at a time
    choices: Array
    meals: Array
    first: int  # the desk's number for the game in row 0


class Arena:
    """Some of a desk's games, which share a world and an encoder. `choices` is from `choices_under`."""

    def __init__(self, world: World, encoder: Any, choices: Array, desk: Desk, games: range) -> None:
        self.world = world
        self.encoder = encoder
        blank = world.new_game()
        tallies = getattr(encoder, "memory", np.zeros(0, np.uint8))
        count = len(games)
        self.rows = Rows(
            games=np.zeros((count, len(blank.memory)), np.uint8),
            tallies=np.zeros((count, len(tallies)), np.uint8),
            lasting=np.zeros((count, encoder.lasting_slots()), np.float32),
            actions=np.zeros(world.rules.max_ticks * world.rules.levels if count == 1 else 0, np.uint8),
        )
        observer = new_observer(world, encoder)
        self._setting = _Setting(world, world.openings, observer, tallies, choices, blank.meals, games.start)
        self._box = boxed((self._setting, self.rows, desk))
        self._play = direct(_play, self._box, 0, np.zeros((0, observation_size(encoder)), np.float32))

    def game(self, row: int) -> Game:
        """The game in a row. It is a view, which follows the play."""
        return game_in(self.rows.games[row], self.world.rules.ghosts, self._setting.meals)

    def play(self, command: int, observations: Array) -> Report:
        """Carry out a command, fill the `observations` of the games that it reaches, and report on the last."""
        try:
            return self._play(self._box, command, observations)
        except Exception as error:
            raise blamed(error, self.world, self.encoder) from None


@allocating_kernel
def _play(box: Any, command: int, observations: Array) -> Report:
    setting, rows, desk = box.contents
    return _play_all(setting, rows, desk, command, observations)


@rule
def _play_all(setting: _Setting, rows: Rows, desk: Desk, command: int, observations: Array) -> Report:
    world = setting.world
    number: Any = np.uint32(setting.first)  # unsigned, an index needs no test for a sign
    for row in range(len(rows.games)):
        number = np.uint32(setting.first + row)
        starts = desk.is_due[number] and command in (RESET, STEP)
        if command == RESET and not starts:
            continue
        game = game_in(rows.games[row], world.rules.ghosts, setting.meals)
        lasting = rows.lasting[row]
        copy_into(setting.tallies, rows.tallies[row])
        if starts:
            start(world, game, desk.boards[number], take_seed(desk.seeds, number))
            desk.reports[BOARD, number] = desk.boards[number]
            desk.boards[number] = (desk.boards[number] + 1) % setting.openings
        if command != LOOK:
            request = desk.requests[number] if command == STEP else command
            desk.ticks[0] -= game.status.tick
            request = -1 if starts else _allowed(request, desk.moves[number], game.pacman.heading)
            moves = _run_to_decision(setting, game, lasting, request, rows.actions)
            desk.ticks[0] += game.status.tick
            _report(desk, number, world, game, moves, starts)
        observe(setting.observer, world, game, lasting, observations[number])
        copy_into(rows.tallies[row], setting.tallies)
    reports = desk.reports
    return reports[X, number], reports[Y, number], reports[SCORE, number], reports[END, number]


@rule
def _allowed(request: int, moves: int, heading: int) -> int:
    """The request if it is among the moves that compete. Or else straight on if that is, or else the first of them."""
    if has(moves, request):
        return request
    return signed(heading) if has(moves, heading) else MEMBERS[moves, 0]


@rule
def _run_to_decision(setting: _Setting, game: Game, lasting: Array, request: int, actions: Array) -> int:
    """Play a request, unless it is -1, and then each move that has no rival. Returns the moves that compete next."""
    world = setting.world
    setting.observer.cursor.meals_seen = game.status.eaten
    moves = ANY
    while game.status.end == End.PLAYING:
        if request >= 0:
            advance(world, game, request)
            if len(actions):
                actions[game.status.tick - 1] = request
                tally_stacking(game)
        moves = competing_moves(setting.choices, world, game)
        if game.status.tick == game.status.level_start:
            observe_start(setting.observer, world, game, lasting)
        if COUNT[moves] > 1:
            break
        request = MEMBERS[moves, 0]
    observe_meals(setting.observer, world, game, lasting)
    return moves


@rule
def _report(desk: Desk, number: int, world: World, game: Game, moves: int, has_started: bool) -> None:
    """Leave a game's news on the desk. What happens before its first decision counts with its first step."""
    spot = world.maze.spots[game.pacman.position]
    paid = 0 if has_started else game.status.score
    desk.points[number] = 0 if has_started else paid - desk.paid[number]
    desk.paid[number] = paid
    end = 0 if has_started else game.status.end
    desk.is_due[number] = end != End.PLAYING
    desk.reports[X, number] = spot.x
    desk.reports[Y, number] = spot.y
    desk.reports[SCORE, number] = game.status.score
    desk.reports[END, number] = end
    desk.moves[number] = moves
    mask = desk.masks[number]
    for direction in range(4):
        mask[direction] = has(moves, direction)
    desk.terminations[number] = TERMINATES[end]
    desk.truncations[number] = TRUNCATES[end]
