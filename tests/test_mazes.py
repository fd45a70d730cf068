import contextlib
import re
import textwrap

import pytest
from helpers import load_maze
from hypothesis import given
from hypothesis import strategies as st

from sim.capture.maps import parse_map
from sim.directions import COUNT
from sim.envs import PacManEnv
from sim.errors import InputError, InputWarning
from sim.mazes.files import BUNDLED, parse_cells, parse_drawing, parse_text, read_maze
from sim.mazes.generator import random_maze
from sim.mazes.survey import survey
from sim.mazes.tables import compile_maze
from sim.pacman.state import Mode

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


CELLS = """\
%%%%%%%%%
%P..%..o%
%.%...%.%
%...%. G%
%%%%%%%%%
"""


def saved(tmp_path, text, name="maze.txt"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


@pytest.mark.parametrize("name", ["maze.lay", "maze.txt", "maze"])
@pytest.mark.parametrize("wall", "%#")
@pytest.mark.parametrize(
    "text",
    [CELLS, CELLS[:-1] + "%%", CELLS.replace(" ", "5"), CELLS.replace("\n", "\n\n"), textwrap.indent(CELLS, "  ")],
    ids=["plain", "long row", "fifth mark", "double-spaced", "indented"],
)
def test_a_maze_of_cells_loads_however_it_is_named_and_drawn(tmp_path, name, wall, text):
    layout = read_maze(saved(tmp_path, text.replace("%", wall), name))
    assert (layout.width, layout.height, layout.ceiling) == (18, 10, 180)
    assert layout == parse_cells(CELLS)


def test_a_maze_of_cells_may_have_a_tunnel_and_a_cage(tmp_path):
    layout = read_maze(saved(tmp_path, "#########\n#...P...#\n#.##-##.#\n  #   #\n#.#####.#\n#.......#\n#########"))
    assert survey(layout).cage.door == (128, 32)
    assert survey(layout).reachable[12, 0]


def test_what_a_long_row_loses_is_named():
    with pytest.warns(InputWarning, match=r"line 3: '\.\.%' lies past the width of the first row"):
        assert parse_cells(CELLS.replace("%.%\n", "%.%..%\n")) == parse_cells(CELLS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CELLS[1:], "line 2: 9 cells, but the first row has 8"),
        (CELLS.replace("G%", "G"), "line 4: 8 cells, but the first row has 9"),
        (CELLS.replace("%.%...", "%.%.%."), r"line 2, column 6: Pac-Man cannot reach this dot\.$"),
        (CELLS.replace("o", "x"), "line 2, column 8: unknown character 'x'"),
    ],
)
@pytest.mark.parametrize("wall", "%#")
def test_a_bad_maze_of_cells_is_refused_as_one(tmp_path, text, message, wall):
    with pytest.raises(InputError, match=message):
        read_maze(saved(tmp_path, text.replace("%", wall)))


@pytest.mark.parametrize("text", [SMALL.replace("PP", "P."), "########\n#P ... #\n#      #\n########\n"])
@given(data=st.data())
def test_a_slip_in_a_maze_of_tiles_never_makes_it_one_of_cells(text, data):
    at = data.draw(st.sampled_from([index for index, mark in enumerate(text) if mark != "\n"]))
    text = text[:at] + data.draw(st.sampled_from("#%.oG ")) + text[at + 1 :]
    try:
        expected = parse_text(text)
    except InputError as error:
        with pytest.raises(InputError, match=re.escape(str(error))):
            parse_drawing(text)
    else:
        assert parse_drawing(text) == expected


def test_a_room_that_could_be_either_gets_advice(tmp_path):
    with pytest.raises(InputError, match=r"the start needs 2 x 2 tiles .* draw the walls with %"):
        read_maze(saved(tmp_path, "#####\n#...#\n#.P.#\n#####"))


@pytest.mark.parametrize("rules", [{"release_ticks": 2}, {"release": "schedule", "release_ticks": 2}])
def test_a_walled_off_ghost_stays_at_its_mark_while_the_others_hunt(tmp_path, rules):
    path = saved(tmp_path, "%%%%%%%%%%%%\n%G%P.     G%\n%%%%%%%%%%%%")
    with pytest.warns(InputWarning, match="walls off 1 of 2 ghosts"):
        env = PacManEnv(path, {"count": 2}, rules=rules)
    env.reset(seed=0)
    while not (end := env.step(0)[4]["end"]):
        pass
    ghosts = env._driver.game.ghosts
    assert (end, ghosts["mode"].tolist()) == ("dead", [Mode.CAGED, Mode.HUNTING])
    assert (ghosts[0].x, ghosts[0].y) == (32, 32)


def test_a_run_says_once_that_its_ghosts_are_walled_off(paclab, tmp_path):
    path = saved(tmp_path, "#########\n#P . #G #\n#    #  #\n#########")
    assert "warning" not in paclab.succeeds("agent=greedy episodes=1", [f"maze.path={path}"])
    code, printed = paclab("agent=greedy ghosts=aipac episodes=1", [f"maze.path={path}"])
    assert (code, printed.count("warning: the maze walls off 4 of 4 ghosts")) == (0, 1)


def test_a_capture_map_may_have_marks_past_four_and_a_long_row():
    plain = "%%%%%%%%%%\n%1......2%\n%3      4%\n%%%%%%%%%%"
    assert (
        parse_map(plain.replace("3  ", "356") + "%") == parse_map(plain.replace("%", "#")) == tuple(plain.split("\n"))
    )
