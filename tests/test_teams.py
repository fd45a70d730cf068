"""The teams' filter and search, against textbook versions of each in plain Python."""

from collections import Counter
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pytest

from pipeline.config.compose import compose_sweep
from pipeline.parts import part_of
from pipeline.teams import alphabeta
from sim.actions import STOP
from sim.capture.driver import MatchDriver
from sim.capture.field import build_field, named_capture_rules
from sim.capture.maps import parse_map
from sim.capture.matches import CompiledTeam
from sim.capture.sight import guess_opponents, new_tracker

COURT = """\
%%%%%%%%%%%%
%1 ..  o. 2%
% %.% %.%% %
%3 .o  .. 4%
%%%%%%%%%%%%
"""
ROWS = COURT.splitlines()[::-1]
FLOOR = {(x, y) for y, row in enumerate(ROWS) for x, mark in enumerate(row) if mark != "%"}
STARTS = [(x, y) for start in "1234" for x, y in FLOOR if ROWS[y][x] == start]
STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (0, 0)]
SIGHT, NOISE = 2, 2


def new_driver(rules):
    return MatchDriver(build_field(parse_map(COURT), named_capture_rules(rules)))


def place_of(driver, cell):
    return driver.field.cells[["x", "y"]][cell].item()


def moves_from(place):
    """Each legal action, with the place that it leads to."""
    ahead = {action: (place[0] + dx, place[1] + dy) for action, (dx, dy) in enumerate(STEPS)}
    return {action: there for action, there in ahead.items() if there in FLOOR}


def actions_of(driver, index):
    return list(moves_from(place_of(driver, driver.match.players[index].cell)))


def random_match(driver, seed, first=0):
    """Yields the mover before each move. The players lean towards the other side, so that they meet."""
    random = np.random.default_rng(seed)
    mover, _, _, over, _ = driver.reset(seed, first)
    while not over:
        yield mover
        actions = actions_of(driver, mover)
        forward = [action for action in actions if action == 2 + mover % 2]
        mover, _, _, over, _ = driver.step(random.choice(actions + forward))


def apart(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def predicted(belief):
    after = Counter()
    for place, chance in belief.items():
        for there in (ahead := moves_from(place).values()):
            after[there] += chance / len(ahead)
    return after


def updated(belief, mover, mate, side, noisy_distance):
    """The noise is uniform, so all places that fit the evidence are equally likely to have given it."""
    fitting = {
        place: chance
        for place, chance in belief.items()
        if min(apart(place, mover), apart(place, mate)) > SIGHT
        and abs(apart(place, mover) - noisy_distance) <= NOISE
        and (place[0] >= len(ROWS[0]) // 2) == side
    }
    return {place: chance / sum(fitting.values()) for place, chance in fitting.items()}


class Estimate(NamedTuple):
    """Of an unseen opponent's place, after one view."""

    belief: dict  # the tracker's
    guess: tuple
    expected: dict  # the filter's belief
    truth: tuple
    was_near_start: bool  # before this view, it might have been there

    def guess_is_likeliest(self):
        return self.expected[self.guess] == pytest.approx(max(self.expected.values()), abs=1e-5)


@cache
def estimates(side, first):
    return [estimate for seed in range(4) for estimate in tracked(seed, side, first)]


def tracked(seed, side, first):
    """A team's estimates over a match. `guess_opponents` runs uncompiled."""
    driver = new_driver({"name": "hidden", "sight": SIGHT, "noise": NOISE, "max_moves": 160})
    tracker, view = new_tracker(driver.field), driver.view
    opponents, places = (1 - side, 3 - side), [place_of(driver, cell) for cell in range(len(FLOOR))]
    beliefs, deaths, have_moved = {index: {STARTS[index]: 1} for index in opponents}, Counter(), set()
    for mover in random_match(driver, seed, first):
        if mover in opponents:
            have_moved.add(mover)
            continue
        driver.look(mover)
        guess_opponents(tracker, driver.field, view)
        ours = [places[view.players[index].cell] for index in (mover, mover ^ 2)]
        for index in opponents:
            player, truth = view.players[index], places[driver.match.players[index].cell]
            if player.deaths > deaths[index]:  # a view does not say when, so it may have moved on since
                beliefs[index], deaths[index] = {STARTS[index]: 1}, player.deaths
            if player.seen:
                beliefs[index] = {truth: 1}
                continue
            prior = predicted(beliefs[index]) if index in have_moved else beliefs[index]
            half = side if player.invading else 1 - side
            beliefs[index] = updated(prior, *ours, half, player.noisy_distance)
            belief = dict(zip(places, tracker.beliefs[index // 2].tolist()))
            expected = dict.fromkeys(places, 0) | beliefs[index]
            yield Estimate(belief, places[player.cell], expected, truth, STARTS[index] in prior)
        have_moved.clear()


@pytest.mark.parametrize("side", [0, 1])
def test_the_tracker_of_the_team_that_moves_second_is_a_bayes_filter(side):
    for each in (found := estimates(side, 1 - side)):
        assert each.belief == pytest.approx(each.expected, abs=1e-5)
        assert each.belief[each.truth] > 0
        assert each.guess_is_likeliest() or each.was_near_start  # the next tests are about the rest
    assert sum(each.guess != each.truth and not each.was_near_start for each in found) > 50, "too little to guess"


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="its first view spreads an opponent that has not moved")
def test_the_tracker_of_the_team_that_moves_first_is_a_bayes_filter():
    for each in tracked(seed=0, side=0, first=0):
        assert each.belief == pytest.approx(each.expected, abs=1e-5)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="cells are compared with the start before it is weighed")
def test_the_guess_is_the_likeliest_cell_also_near_the_opponents_start():
    assert all(each.guess_is_likeliest() for side in (0, 1) for each in estimates(side, 1 - side))


def evaluation(driver, root, index, plan):
    """Of the driver's match, for a player that had this plan at the root of the search."""
    match, side, target = driver.match, index % 2, plan.target
    player, opponents = match.players[index], match.players[1 - side :: 2]
    value = alphabeta.DOT * (match.status.left[side] - match.status.left[1 - side])
    value += alphabeta.LIFE * (opponents["deaths"].sum() - player.deaths)
    value += alphabeta.CAPSULE * (int(opponents[0].scared > 0) - int(player.scared > 0))
    has_eaten = match.dots[target] < root.dots[target] or match.capsules[target] < root.capsules[target]
    is_on_its_way = plan.attacks and not has_eaten and player.deaths == root.players[index].deaths
    return value - driver.field.distances[player.cell, target] if is_on_its_way else value


def minimax(driver, action, movers, evaluate):
    """The value of an action of the first of `movers`. The last of them is the one that minimises."""
    before = driver.match.memory.copy()
    driver.match.status.mover = movers[0]
    over = driver.step(action)[3]
    if len(movers) == 1 or over:
        value = evaluate()
    else:
        best = min if movers[1] == movers[-1] else max
        value = best(minimax(driver, each, movers[1:], evaluate) for each in actions_of(driver, movers[1]))
    driver.match.memory[:] = before
    return value


@pytest.mark.parametrize(("depth", "stride"), [(1, 1), (2, 1), (3, 7)])
def test_alpha_beta_agrees_with_plain_minimax(depth, stride):
    """Values are whole numbers, and the guide's tie-break adds less than 1."""
    driver, scratch = (new_driver({"name": "pacai", "max_moves": 100}) for _ in range(2))
    [config] = compose_sweep(["game=capture", "team=alphabeta", f"team.depth={depth}"])
    field, root, real_choices = driver.field, driver.match, 0
    team = part_of(config, "team").build(config.team, field)
    compiled = CompiledTeam(team, field, root)
    for mover in (mover for seed in range(3) for mover in random_match(driver, seed)):
        away = field.distances[root.players[mover].cell, root.players["cell"]]
        rival = min((1 - mover % 2, 3 - mover % 2), key=away.__getitem__)
        if root.status.moves % stride or away[rival] > 2 * depth:  # it searches only if the two can meet
            continue
        compiled.reset(0, mover % 2)
        choice = compiled.choose()
        scratch.match.memory[:] = root.memory
        evaluate = partial(evaluation, scratch, root, mover, team.guide.plans[mover])
        values = {each: minimax(scratch, each, [mover, rival] * depth, evaluate) for each in actions_of(driver, mover)}
        assert values[choice] == max(values.values())
        assert -team.plies[0].alpha == values[STOP], "the value of its last search"
        real_choices += len(set(values.values())) > 1
    assert real_choices > 15
