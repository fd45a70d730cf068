"""The encodings against positions worked out by hand from the rules."""

import math

import numpy as np
import pytest
from helpers import load_maze, sketch_env, walk
from hypothesis import given
from hypothesis import strategies as st

from sim.envs import PacManEnv
from sim.pacman.state import Mode

# 12 x 7 tiles. Pac-Man's tile is (2, 4), the pellet's (1, 1), the ghost's (9, 1).
ROOM = """\
############
#o    .. G #
#          #
#  #####   #
  P   .   .
_
############
"""
# Released on tick 1, the ghost is too slow ever to move.
pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")  # settings are shared between cases
STILL_GHOST = {"ghosts": {"count": 1, "speed": 0.001}, "rules": {"release_ticks": 1}, "normalize": False}


def window(layer, radius):
    """A layer as rows of text: a digit for each tile, - for -1 and P for Pac-Man's block."""
    values, inner = iter(layer), (radius, radius + 1)
    side = range(2 * radius + 2)
    return [
        "".join("P" if row in inner and column in inner else str(int(next(values)))[0] for column in side)
        for row in side
    ]


@pytest.mark.parametrize(
    ("ai", "flags", "without", "with_ghosts"),
    [
        ("windowed", {}, 288, 480),
        ("windowed", {"dot_wall_single_input": True}, 192, 384),
        ("windowed", {"single_ghost_input": True, "pellet_inputs": False}, 192, 288),
        ("windowed", {"dots_walls_only": 1, "pellet_inputs": False}, 96, 288),
        ("windowed", {"window_radius": 5}, 420, 700),
        ("global", {}, 26, 38),
        ("global", {"ghost_xy": False, "pellet_state": False, "check_dots": False}, 18, 22),
        ("global", {"ghost_state": False, "pellet_xy": False, "pacman_xy": False}, 16, 24),
        ("global", {"check_for_walls": False, "max_dot_direction": False}, 18, 30),
        ("vector", {}, 106, 118),
        ("vector", {"dots_walls_only": 1}, 10, 22),
        ("vector", {"dots_walls_only": -1, "pellet_inputs": False}, 96, 108),
        ("console", {}, 1856, 1856),
        ("console", {"composite_scheme": "all_layers"}, 3712, 4640),
    ],
)
def test_input_counts_are_the_published_ones(ai, flags, without, with_ghosts):
    sizes = [len(PacManEnv(ai=ai, ghosts=ghosts, **flags).reset()[0]) for ghosts in ("none", "aipac")]
    assert sizes == [without, with_ghosts]


def test_windowed_wraps_only_on_the_tunnel_rows(tmp_path):
    inputs, _ = walk(sketch_env(tmp_path, ROOM, ai="windowed", **STILL_GHOST), "D")
    dots, walls, pellets, hunting, blue = (window(layer, 4) for layer in inputs.reshape(5, 96))
    empty = ["0" * 10] * 4 + ["0000PP0000"] * 2 + ["0" * 10] * 4
    assert dots == [empty[0], "0000000011", *empty[2:4], "1000PP0010", *empty[5:]]
    assert walls == [
        "0011111111",
        "0010000000",
        "0010000000",
        "0010011111",
        *empty[4:6],
        "0011111111",
        *empty[7:],
    ]
    assert pellets == [empty[0], "0001000000", *empty[2:]]
    assert hunting == blue == empty


def test_windowed_single_layers_hold_signs(tmp_path):
    flags = {
        "dot_wall_single_input": True,
        "single_ghost_input": True,
        "pellet_inputs": False,
        "window_radius": 3,
    }
    inputs, info = walk(sketch_env(tmp_path, ROOM, ai="windowed", **flags, **STILL_GHOST), "R" * 8)
    assert (info["x"], info["score"]) == (96, 10)
    tiles, ghosts = (window(layer, 3) for layer in inputs.reshape(2, 60))
    assert tiles == ["00011000", "0" * 8, "-----000", "000PP001", "000PP000", "-" * 8, "0" * 8, "0" * 8]
    assert ghosts[0] == "000000-0"
    assert np.count_nonzero(inputs[60:]) == 1


def test_global(tmp_path):
    inputs, _ = walk(sketch_env(tmp_path, ROOM, ai="global", **STILL_GHOST), "D")
    ghost, pellet, pacman, blocked = [9, 1, -1], [1, 1, 1], [2, 4], [1, 1, 0, 0]
    assert inputs.tolist() == [*ghost, *pellet, *pacman, *blocked, 4, 2, 0, 4, 1, 0, 0, 0]


def test_vector(tmp_path):
    def bearing(dx, dy):
        return [math.hypot(dx, dy), math.degrees(math.atan2(dy, dx))]

    env = sketch_env(tmp_path, ROOM, ai="vector", window_radius=1, **STILL_GHOST)
    inputs, _ = walk(env, "D")
    assert window(inputs[2:14], 1) == ["0011", "0PP0", "0PP0", "1111"]
    # The dots' mean tile is (7.25, 2.5), which rounds down to (7, 2).
    assert [*inputs[:2], *inputs[14:]] == pytest.approx([*bearing(5, -2), *bearing(-1, -3), *bearing(7, -3), -1])
    inputs, info = walk(env, "LLUUUUU")
    assert info["score"] == 50
    assert inputs[14:].tolist() == pytest.approx([0, 0, *bearing(8, 0), 1])


def test_console_flattened_and_in_layers(tmp_path):
    walls, dots, pellets, ghosts, pacman = layers = np.zeros((5, 7, 12))
    walls[:] = [[-(tile == "#") for tile in row.ljust(12)] for row in ROOM.splitlines()]
    dots[1, 6:8] = dots[4, 6] = dots[4, 10] = 1
    pellets[1:3, 1:3], ghosts[1:3, 9:11] = 50, -200
    pacman[4:6, [11, 0]] = 1
    for scheme, expected in (("all_layers", layers), ("flatten", [layers[:4].sum(axis=0), pacman])):
        inputs, info = walk(sketch_env(tmp_path, ROOM, ai="console", composite_scheme=scheme, **STILL_GHOST), "LLLLL")
        assert info["x"] == 184
        assert inputs.tolist() == np.ravel(expected).tolist()


@given(st.integers(0, 2**32))
def test_console_keeps_up_with_meals_and_ghosts(seed):
    env, layout = (
        PacManEnv("small", "aipac", "console", {"release_ticks": 5}, normalize=False),
        load_maze("small"),
    )
    game, foods = env._driver.game, env._driver.world.maze.foods[0]
    env.reset(seed=seed)
    for action in np.random.default_rng(seed).integers(4, size=40).repeat(5):
        inputs, _, _, _, info = env.step(action)
        expected = -1.0 * layout.tiles("#-")
        for food in np.flatnonzero(game.food)[::-1]:
            side, (column, row) = 1 + (food <= len(layout.pellets)), foods[food].tolist()
            expected[row : row + side, column : column + side] = 50 if side == 2 else 1
        for ghost in game.ghosts[game.ghosts["mode"] >= Mode.HUNTING]:
            columns = np.array([ghost.x // 16, ghost.x // 16 + 1]) % layout.width
            expected[ghost.y // 16 : ghost.y // 16 + 2, columns] = 200 if ghost.mode == Mode.BLUE else -200
        assert (inputs[: expected.size] == expected.ravel()).all()
        if info["end"]:
            break


@pytest.mark.parametrize(("ai", "most"), [("global", 1), ("vector", 8), ("console", 2)])
def test_normalized_inputs_are_small(ai, most):
    inputs, _ = PacManEnv(ai=ai, ghosts="aipac").reset()
    assert 0 < np.abs(inputs).max() <= most
