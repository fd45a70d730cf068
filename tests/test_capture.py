import contextlib
import json

import numpy as np
import pandas as pd
import pytest
from helpers import logs
from hypothesis import given
from hypothesis import strategies as st
from pettingzoo.test import api_test

from pipeline.config.compose import compose_sweep
from sim.capture.driver import MatchDriver
from sim.capture.field import build_field, named_capture_rules
from sim.capture.maps import DEFAULT, load_map, parse_map, random_map
from sim.envs import CaptureEnv
from sim.errors import InputError

YARD = """\
%%%%%%%%%%%%%%%%
%1      ....  2%
%3%%%%%% %%%% 4%
%....%%%.%%%%%%%
%%%%%%%%%%%%%%%%
"""


def matches(out="outputs"):
    return pd.concat(logs(out, "matches").values())


def play(env, red_moves):
    """Player 0 makes these moves while the others stop."""
    for move in red_moves:
        for action in ("NSEWX".index(move), 4, 4, 4):
            if not any(env.terminations.values()):
                env.step(action)
    return env.infos["player_0"]


def yard(tmp_path, text=YARD, **settings):
    (tmp_path / "yard.lay").write_text(text)
    env = CaptureEnv(tmp_path / "yard.lay", **settings)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("name", ["traces", "traces_edge"])
def test_every_recorded_move_matches(reference, name):
    for trace in map(json.loads, (reference / f"capture/{name}.jsonl").read_text().splitlines()):
        env = CaptureEnv(
            reference / f"capture/layouts/{trace['layout']}.lay", trace["starting_agent"], trace["max_moves"]
        )
        env.reset()
        infos = [env.step("NSEWX".index(action)) or env.infos["player_0"] for action in trace["actions"]]
        assert [info["score"] for info in infos] == trace["score"]
        for column in ("positions", "scared"):
            assert np.array([infos[move - 1][column] for move in trace["checkpoints"]]).tolist() == trace[column]
        assert all(env.terminations.values()) or all(env.truncations.values())
        assert ("red", "blue", "tie")[env._driver.pass_turn()[-1]] == trace["winner"]


@pytest.mark.parametrize("opponent", ["baseline", "random"])
def test_the_baseline_agrees_with_pacais(paclab, reference, opponent):
    recorded = json.loads((reference / "capture/baseline_stats.json").read_text())[f"baseline_vs_{opponent}"]
    paclab.succeeds(
        f"game=capture opponent={opponent} episodes=2000", [f"maze.path={reference}/capture/layouts/defaultCapture.lay"]
    )
    red = matches().query("side == 'red'")
    margin = 3.5 * np.sqrt(1 / recorded["games"] + 1 / len(red))
    assert red.score.mean() == pytest.approx(
        recorded["score_mean"], abs=margin * max(recorded["score_sd"], red.score.std())
    )
    assert red.score.std() == pytest.approx(recorded["score_sd"], abs=0.8)
    assert red.moves.mean() == pytest.approx(recorded["length_mean"], abs=margin * recorded["length_sd"])
    assert (red.result == "win").mean() == pytest.approx(recorded["win"] / recorded["games"], abs=margin / 2)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rules", ["pacai", "hidden", "carry"])
def test_pettingzoo_accepts_the_environment(rules):
    api_test(CaptureEnv("random", rules=rules, max_moves=200), 300)
    assert compose_sweep(["game=capture", f"rules={rules}"])[0].rules == named_capture_rules(rules)


def test_carried_dots_score_at_home(tmp_path):
    env = yard(tmp_path, rules="carry")
    assert play(env, "E" * 7)["score"] == 0
    assert env._driver.match.players[0].carrying == 1
    assert play(env, "W")["score"] == 1


def test_a_killed_carrier_drops_its_load_nearby(tmp_path):
    env = yard(tmp_path, rules="carry")
    info = play(env, "E" * 13)
    field, match = env._driver.field, env._driver.match
    assert (info["positions"][0], info["score"], match.status.left.tolist()) == ((1, 3), 0, [4, 5])
    assert sorted(field.cells[match.dots > 0][["x", "y"]].tolist())[4:] == [(8, 1), (11, 3), (12, 3), (13, 2), (13, 3)]


def test_hidden_opponents_cannot_be_read(tmp_path):
    env = yard(tmp_path, rules="hidden")
    assert play(env, "E" * 7)["positions"] == [(8, 3), None, (1, 2), None]
    assert play(env, "E")["positions"] == [(9, 3), (14, 3), (1, 2), None]
    views, echoes = [], set()
    for cell in ((14, 2), (13, 2)):
        driver = yard(tmp_path, rules={"name": "hidden", "noise": 3})._driver
        driver.match.players[3].cell = driver.field.grid[cell]
        for _ in range(100):
            driver.look(0)
            echoes.add(int(driver.view.players[3].noisy_distance) - (cell[0] - 1 + 1))
        driver.view.players["noisy_distance"] = 0
        views.append(driver.view.memory.tobytes())
    assert views[0] == views[1]
    assert echoes == set(range(-3, 4))


def test_dead_ends_lead_back_to_their_choke_point():
    field = build_field(
        parse_map("%%%%%%%%%%\n%1...  .2%\n% %%% %% %\n%3   ...4%\n%%.%%%%%%%\n%%..%%%%%%\n%%%%%%%%%%"),
        named_capture_rules(),
    )
    deep = field.cells[field.cells["depth"] > 0]
    assert deep[["x", "y", "depth"]].tolist() == [(2, 1, 2), (2, 2, 1), (3, 1, 3)]
    assert set(deep["mouth"]) == {field.grid[2, 3]}


@given(st.integers(0, 2**53))
def test_random_maps_are_connected_and_symmetric(seed):
    rows = random_map(seed)
    assert parse_map("\n".join(rows)) == rows, "the reader walls up what cannot be reached"
    assert (len(rows[0]), len(rows), "".join(rows).count("o")) == (34, 18, 4)
    assert "".join(rows).count(".") >= 36
    assert "".join(rows)[::-1].translate(str.maketrans("1234", "2143")) == "".join(rows)


@given(st.integers(0, 2**32), st.sampled_from(["pacai", "carry"]))
def test_dots_add_up_and_a_copy_plays_on_alike(seed, rules):
    field = build_field(parse_map(YARD.replace("%1  ", "%1 o")), named_capture_rules(rules))
    (driver, copy), random = (MatchDriver(field) for _ in range(2)), np.random.default_rng(seed)
    _, legal, score, over, _ = driver.reset(seed)
    while not over:
        action = random.choice(
            [each for each in range(5) if legal >> each & 1]
            + [2 + driver.match.status.mover % 2] * bool(legal & 12 == 12)
        )
        copy.match.memory[:] = driver.match.memory
        _, legal, score, over, _ = report = driver.step(action)
        assert copy.step(action) == report
    status, players = driver.match.status, driver.match.players
    assert (copy.match.memory == driver.match.memory).all()
    assert score == status.banked[0] - status.banked[1]
    assert status.left.sum() == driver.match.dots.sum() == 9 - status.banked.sum() - players["carrying"].sum()
    assert (players["invading"] == (field.cells["side"][players["cell"]] != np.arange(4) % 2)).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("1", " "), "no start 1"),
        (("%1 ", "% 2"), "one start 2|no start 1"),
        (("%1 ", " 1 "), "line 2: 15 cells"),
        (("%3", ".3"), "line 3, column 1: the rim"),
        (("%3%", "%3x"), "line 3, column 3: unknown character"),
        (("%%% %%%%", "%%%%%%%%"), "line 4, column 9: this . is cut off"),
        (("%....%", "%..  %"), "more than 2 dots on its left"),
    ],
)
def test_a_bad_map_is_refused_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        parse_map(YARD.replace(*change, 1))


@pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")
@given(st.lists(st.tuples(st.integers(0, len(YARD) - 1), st.sampled_from([*"%.o 1234P\nx", ""])), max_size=4))
def test_any_edit_gives_a_map_or_a_clear_error(edits):
    text = list(YARD)
    for at, character in edits:
        text[at] = character
    with contextlib.suppress(InputError):
        assert build_field(parse_map("".join(text)), named_capture_rules()).distances.max() < 100


def test_a_map_as_windows_saves_it_is_the_same_map(tmp_path):
    (tmp_path / "map.lay").write_bytes(("\ufeff\r\n" + DEFAULT.read_text().replace("\n", " \r\n")).encode())
    assert load_map(tmp_path / "map.lay") == load_map("default")


def test_matches_come_in_pairs_on_one_map(paclab):
    paclab.succeeds("game=capture team=chokepoint maze=random episodes=6")
    log = matches()
    assert log.side.tolist() == ["red", "blue"] * 3
    assert log.groupby("pair")["map"].nunique().tolist() == [1, 1, 1]
    assert log["map"].nunique() == 3


@pytest.mark.parametrize(
    ("team", "least"),
    [("chokepoint", 0.65), ("chokepoint_tuned", 0.88), ("roles", 0.85), ("alphabeta", 0.85), ("qlearning", 0.8)],
)
def test_teams_beat_the_baseline(paclab, team, least):
    paclab.succeeds(f"game=capture team={team} maze=random episodes=100")
    assert (matches().result == "win").mean() >= least


def test_the_champion_beats_the_tuned_team(paclab):
    paclab.succeeds("game=capture team=champion opponent=chokepoint_tuned maze=random episodes=20")
    assert (matches().result == "win").sum() >= 14


def test_the_champion_beats_roles_under_all_rules(paclab):
    paclab.succeeds("game=capture team=champion opponent=roles rules=pacai,hidden,carry maze=random episodes=20 -m")
    log = matches()
    assert (log.groupby("rules").score.mean() > 0).tolist() == [True] * 3
    assert (log.result == "win").sum() >= 37, "a coin would win that many of 60 less than once in 20 times"


def test_every_team_plays_under_all_rules(paclab):
    code, printed = paclab(
        "game=capture team=glob(*) opponent=roles rules=pacai,hidden,carry maze=random episodes=4 -m"
    )
    assert (code, "30 played" in printed) == (0, True)
    log = matches()
    assert set(log[log.team == "random"].result) == {"loss"}
    scores = log.pivot_table("score", "rules", "team")
    assert (scores.champion > scores.random).all()
