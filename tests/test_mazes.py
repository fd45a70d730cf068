import contextlib

import pytest
from helpers import load_maze
from hypothesis import given
from hypothesis import strategies as st

from sim.directions import COUNT
from sim.errors import InputError
from sim.mazes.files import BUNDLED, parse_text, read_maze
from sim.mazes.generator import random_maze
from sim.mazes.survey import survey
from sim.mazes.tables import compile_maze

SMALL = (BUNDLED / "small.txt").read_text()


def assert_fair(layout):
    spots = compile_maze([layout]).spots
    assert COUNT[spots["exits"]].min() == 2, "a dead end"
    assert (spots["x"] == 0).any(), "no tunnel"
    assert survey(layout).cage


def test_the_default_maze_is_as_large_and_as_hard_as_aipacs():
    layout = load_maze("default")
    assert (layout.width, layout.height, len(layout.pellets), layout.ceiling) == (29, 32, 4, 3040)
    assert compile_maze([layout]).spots["junction"].sum() == 34


@pytest.mark.parametrize("name", sorted(BUNDLED.rglob("*.txt")), ids=lambda path: path.stem)
def test_bundled_mazes_are_fair(name):
    assert_fair(read_maze(name))


@given(st.integers(0, 2**53), st.integers(11, 25), st.integers(20, 50))
def test_random_mazes_are_fair_and_mirrored(seed, half_width, height):
    layout = random_maze(seed, 2 * half_width + 1, height)
    assert_fair(layout)
    assert (layout.tiles("#") == layout.tiles("#")[:, ::-1]).all()
    assert layout == random_maze(seed, 2 * half_width + 1, height)


def test_aipacs_resources_load_from_either_folder(reference):
    layout = load_maze(reference / "aipac")
    assert layout == load_maze(reference / "aipac/Resources")
    assert (layout.ceiling, len(compile_maze([layout]).spots)) == (3040, 622)
    assert survey(layout).cage == ((216, 176), 224, 192, 240)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SMALL,
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", "  \t\n"),
        SMALL.replace("\n", "\n\n"),
        f"\n\n{SMALL}\n \n",
        SMALL.rstrip(),
    ],
)
def test_a_maze_as_editors_save_it_is_the_same_maze(tmp_path, saved):
    (tmp_path / "maze.txt").write_bytes(saved.encode())
    assert read_maze(tmp_path / "maze.txt") == load_maze("small")


def test_a_stripped_tunnel_row_is_still_a_row():
    assert parse_text("######\n P ..\n\n######") == parse_text("######\n P ..\n______\n######")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "########\n#P #  .#\n#  #   #\n########",
            "line 2, column 7: Pac-Man cannot|line 2, column 2: the start is walled",
        ),
        ("#########\n#P  #  .#\n#   #   #\n#########", "line 2, column 8: Pac-Man cannot reach this dot"),
        ("#########\n#P. #o  #\n#   #   #\n#########", "line 2, column 6: Pac-Man cannot reach this pellet"),
        ("######\n#  . #\n#    #\n######", "lines 1 to 4: there is no start"),
        ("######\n#P.P #\n#    #\n######", "line 2, column 4: this is a second start"),
        ("\n######\n#P . #\n#  x #\n######", "line 4, column 4: unknown character 'x'"),
        ("######\n P . #\n     #\n######", "line 2, column 1: this tunnel has only one end"),
        ("######\n#P .\n#\n######", "line 2, column 6: this tunnel has only one end"),
        ("##  ##\n#P . #\n#    #\n######", "line 1, column 3: the outer wall is open"),
        ("######\n#P   #\n#    #\n######", "no dots"),
        ("######\n#P . #\n#    #\n##--##", "line 4, column 3: the gate needs a walled cage"),
        ("######\n#P . #\n#    #\n\n\n######", "line 4: these two blank lines"),
        ("#" * 251, "the limit is 250 x 250"),
        (" \n", "is empty"),
    ],
)
def test_a_bad_maze_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_text(text)


@given(
    st.lists(st.tuples(st.integers(0, len(SMALL) - 1), st.sampled_from([*"#-. oPG_\n\tx", ""])), max_size=6) | st.text()
)
def test_any_text_gives_a_maze_or_a_clear_error(change):
    text = list(SMALL if isinstance(change, list) else change)
    for at, character in change if isinstance(change, list) else ():
        text[at] = character
    with contextlib.suppress(InputError):
        layout = parse_text("".join(text))
        assert compile_maze([layout]).boards["ceiling"] == layout.ceiling > 0
