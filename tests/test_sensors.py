"""The values of ai=sensors on positions worked out by hand.

Places are counted in steps of one tick, so a sprite in column 8 is at 16. It eats a pellet from one step away, and a
dot as soon as its block covers it: from 2 steps before the dot's column, or from 1 step past it.
"""

import pytest
from helpers import sketch_env, walk

from sim.actions import LEFT, RIGHT
from sim.pacman.inputs.sensors import Sensor
from sim.pacman.state import Mode

JUNCTION = """\
##################
#o    P   ...    #
#                #
######  ##########
######  ##########
######  ##########
######. ##########
##################
"""
GHOST_SENSORS = [sensor.name for sensor in Sensor if sensor >= Sensor.TO_PELLET_HUNTED]


def sensed(inputs, names=tuple(Sensor.__members__)):
    """For up, down, left and right: those of these sensors that are not 0."""
    return [
        {sensor.name: value for sensor, value in zip(Sensor, view) if value and sensor.name in names}
        for view in inputs.reshape(4, -1).tolist()
    ]


def about(**values):
    return pytest.approx(values, rel=1e-5)


def hall(tmp_path, row, headings, **rules):
    """A straight hall with its ghosts out, facing these ways and too slow ever to move. It takes 3 ticks."""
    sketch = "\n".join(["#" * len(row), row, f"#{' ' * (len(row) - 2)}#", "#" * len(row)])
    ghosts = {"count": row.count("G"), "speed": 0.001}
    env = sketch_env(tmp_path, sketch, ai="sensors", ghosts=ghosts, rules={"release_ticks": 1, **rules})
    walk(env, "UUU")
    env._driver.game.ghosts["heading"] = headings
    return env


def test_food_at_a_junction(tmp_path):
    env = sketch_env(tmp_path, JUNCTION, ai="sensors", rules={"score_stall_ticks": 4, "max_ticks": 10})
    inputs, _ = walk(env, "RL")
    hunger, lateness = (2 / 4) ** 3, (2 / 10) ** 4
    # After the first step, a dot is 7 away downwards and 5 to the right. The left end is 10 away, and 16 from a dot.
    up, down, left, right = sensed(inputs)
    assert (len(inputs), up) == (4 * 11, {})
    assert down == about(FOOD_LEFT=1, DOTS_AHEAD=1 / 12, DOT_THAT_WAY=1 - 7 / 40)
    assert left == about(
        FOOD_LEFT=1, DOT_THAT_WAY=1 - 26 / 40, TO_PELLET=1, TO_PELLET_HUNGRY=hunger, TO_PELLET_LATE=lateness
    )
    assert right == about(
        FOOD_LEFT=1,
        REVERSES=1,
        TO_DOT=1,
        TO_NEAR_DOT=1 - 5 / 12,
        TO_DOT_HUNGRY=hunger,
        TO_DOT_LATE=lateness,
        DOTS_AHEAD=8 / 12,  # the places from 18 to 25 have a dot in their block
        DOT_THAT_WAY=1 - 5 / 40,
    )


def test_a_meal_counts_against_the_food_and_stills_his_hunger(tmp_path):
    inputs, info = walk(sketch_env(tmp_path, JUNCTION, ai="sensors"), "R" * 6)
    assert info["score"] == 10
    assert sensed(inputs, ["FOOD_LEFT", "REVERSES", "TO_DOT", "TO_NEAR_DOT", "TO_DOT_HUNGRY"]) == [
        {},
        {},
        about(FOOD_LEFT=4 / 5, REVERSES=1),
        about(FOOD_LEFT=4 / 5, TO_DOT=1, TO_NEAR_DOT=1 - 1 / 12),
    ]


def test_only_with_ghosts_does_the_way_to_a_dot_spare_a_pellet(tmp_path):
    """The left dot is 13 away, behind the pellet, and the right one 26."""
    haunted = hall(tmp_path, "#.  o   P         G   .#", [LEFT])
    calm = sketch_env(tmp_path, (tmp_path / "sketch.txt").read_text(), ai="sensors")
    assert sensed(walk(calm, "U")[0], ["TO_DOT"])[2:] == [{"TO_DOT": 1}, {}]
    assert sensed(walk(haunted, "U")[0], ["TO_DOT"])[2:] == [{}, {"TO_DOT": 1}]


def test_between_a_refuge_and_two_hunters(tmp_path):
    """He is at 15 and the pellet at 8. The hunters come from 28 and 36, and have him once they are within 6."""
    env = hall(tmp_path, "#.  o   P     G   G   .#", [LEFT, LEFT])
    inputs, _ = walk(env, "L")
    gain = (1 - 13 / 50) + (1 - 21 / 50)
    to_spare, to_live = 28 - 16 - 6 - 1, (28 - 15 - 6) // 2  # after a step to the right; if he keeps going
    assert len(inputs) == 4 * 29
    assert sensed(inputs, GHOST_SENSORS)[2:] == [
        about(TO_PELLET_HUNTED=(2 / 3) ** 2, TO_REFUGE_FROM_TWO=1, TO_HUNTERS=-gain),
        about(
            THREAT_NEAR=1 - (to_spare + 4) / 14,
            CUT_OFF_SOON=1 - to_live / 8,
            CUT_OFF=1 - to_live / 16,
            CUT_OFF_LATER=1 - to_live / 32,
            TO_HUNTERS=gain,
        ),
    ]
    inputs, _ = walk(env, "R" * 6)  # to 21, where one more step leaves him a tick short
    assert sensed(inputs, GHOST_SENSORS)[3] == about(
        CAUGHT_NEXT=1,
        THREAT_NEAR=1 - 3 / 14,
        CUT_OFF_SOON=1,
        CUT_OFF=1,
        CUT_OFF_LATER=1,
        TO_HUNTERS=(1 - 7 / 50) + (1 - 15 / 50),
    )


def test_a_pellet_that_a_hunter_reaches_first_is_no_refuge(tmp_path):
    """He is at 31, and the pellet at 12. One hunter comes from 8, and the other goes away from 40."""
    env = hall(tmp_path, "#.  G o         P   G     .#", [RIGHT, RIGHT])
    left = sensed(walk(env, "L")[0], GHOST_SENSORS)[2]
    to_live = (31 - 8 - 6) // 2
    assert left == about(
        TO_PELLET_HUNTED=(2 / 3) ** 2,
        CUT_OFF=1 - to_live / 16,
        CUT_OFF_LATER=1 - to_live / 32,
        TO_HUNTERS=(1 - 23 / 50) - (1 - 9 / 50),
    )


def test_one_step_from_a_pellet_with_three_hunters_near(tmp_path):
    """He is at 10, and they are 8, 18 and 26 away. The first leaves him 2 ticks to spare."""
    env = hall(tmp_path, "#.  o P  G    G   G   .#", [LEFT] * 3, score_stall_ticks=10)
    gain = (1 - 8 / 50) + (1 - 18 / 50) + (1 - 26 / 50)
    assert sensed(walk(env, "LL")[0], GHOST_SENSORS)[2:] == [
        about(
            TO_PELLET_HUNTED=1,
            TO_REFUGE_FROM_TWO=1,
            TO_REFUGE_FROM_THREE=1,
            EATS_PELLET=1,
            EATS_PELLET_LURING=((1 + (1 - 8 / 30) + (1 - 16 / 30)) / 2) ** 2,  # nearness falls from 10 away to 40
            EATS_PELLET_IN_DANGER=1 - 2 / 4,
            EATS_PELLET_HUNGRY=(5 / 10) ** 3,
            TO_HUNTERS=-gain,
        ),
        about(TO_HUNTERS=gain),
    ]


def test_one_blue_ghost_comes_and_one_goes(tmp_path):
    """He is at 9. The first is 9 away and bound for his end of the hall, and the second is 19 away."""
    env = hall(tmp_path, "#.  o P  G    G       .#", [LEFT, RIGHT])
    inputs, _ = walk(env, "LLL")
    assert env._driver.game.ghosts["mode"].tolist() == [Mode.BLUE] * 2
    assert sensed(inputs, GHOST_SENSORS)[2:] == [
        about(
            TO_BLUE=gain,
            TO_NEAR_BLUES=gain * ((1 - 9 / 30) + (1 - 19 / 30)),
            TO_COMING_BLUES=gain * (1 - 9 / 50),
            TO_CATCH=1,
            IN_LINE_WITH_BLUES=gain * ((1 - 9 / 50) + (1 - 19 / 50)),
        )
        for gain in (-1, 1)
    ]
