"""Users' own capture teams."""

from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_same_logs, documented_file, logs


def write_team(name, body):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(
        "import os\nclass Team:\n    def choose(self, match):\n        " + body.replace("\n", "\n        ")
    )


def matches():
    return pd.concat(logs("outputs", "matches").values())


def test_the_documented_team_wins_and_repeats(paclab):
    documented_file("raiders.py")
    for out in ("outputs", "again"):
        assert paclab(f"game=capture team=raiders.py opponent=random rules=hidden episodes=4 out={out}")[0] == 0
    assert set(matches().result) == {"win"}
    assert matches().forfeit.isna().all()
    assert_same_logs("outputs", "again")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 'up'", "illegal move: 'up'"),
        ("return 'north'", "illegal move: 'north' is into a wall"),
        ("return 1 / 0", "bad.py, line 4: ZeroDivisionError"),
        ("return (", "bad.py, line 4: SyntaxError"),
        ("os._exit(3)", "its process ended"),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "timeout"),
    ],
)
def test_a_fault_forfeits_the_match_and_not_the_sweep(paclab, body, cause):
    write_team("bad.py", body)
    assert paclab("game=capture team=bad.py episodes=2")[0] == 0
    log = matches()
    assert log[["result", "score", "forfeit"]].to_numpy().tolist() == [["loss", -1, "team"]] * 2
    assert all(cause in text for text in log.cause)


def test_if_both_fail_neither_wins(paclab):
    write_team("bad.py", "return None")
    paclab.succeeds("game=capture team=bad.py opponent=bad.py episodes=4")
    assert matches()[["result", "forfeit"]].to_numpy().tolist() == [["tie", "both"]] * 4


def test_a_folder_gives_a_round_robin_and_a_ranking(paclab):
    documented_file("raiders.py")
    write_team("my class/idle.py", "return 'stop'")
    write_team("my class/=broken.py", "return 1 / 0")
    write_team("my class/_helper.py", "pass")
    Path("raiders.py").rename("my class/raiders.py")
    command = ("game=capture maze=random episodes=2", ["team=my class"])
    assert "3 played" in paclab.succeeds(*command)
    write_team("my class/idle.py", "return 'stop'  # still")
    assert "2 played, 1 already finished" in paclab.succeeds(*command)
    ranking = pd.read_csv("outputs/ranking.csv")
    assert ranking[["team", "wins", "losses", "forfeits"]].to_numpy().tolist() == [
        ["raiders.py:Team", 4, 0, 0],
        ["idle.py:Team", 2, 2, 0],
        ["'=broken.py:Team", 0, 4, 4],
    ]


def test_a_mistyped_argument_is_refused_and_forfeits_nothing(paclab):
    Path("keen.py").write_text("class Team:\n    def __init__(self, zeal=1):\n        pass\n")
    assert "write +team.zeal=" in paclab.refuses("game=capture team=keen.py team.zeal=2")
    code, printed = paclab("game=capture team=keen.py +team.zael=2")
    assert (code, "'zael'" in printed, Path("outputs").exists()) == (2, True, False)
