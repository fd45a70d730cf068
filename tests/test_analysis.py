import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, Command, edit_record, only_tests, run_folders

import analysis
from analysis.__main__ import main
from analysis.paper.evidence import against_figure, on_claim
from analysis.setups import filter_runs, group_runs
from analysis.statistics import (
    Sample,
    chance_to_beat,
    difference_interval,
    elo_ratings,
    interquartile_mean,
    mean_interval,
    share_interval,
)
from analysis.tables import Table


@pytest.fixture
def analyse(paclab, capsys):
    return Command(main, capsys)


def sections(folder="outputs/report"):
    return re.findall(r'<h2 id="(\w+)"', Path(folder, "index.html").read_text())


def names(*by, where=()):
    return [setup.name for setup in group_runs(filter_runs(analysis.load().stored, where), by)]


@pytest.mark.parametrize("runs", [3, 5, 10])
@pytest.mark.parametrize("shape", ["normal", "capped", "skewed"])
def test_intervals_cover_the_truth_with_few_runs(runs, shape):
    random = np.random.default_rng(0)
    draws = {"normal": random.normal(2500, 200, 10**5), "capped": np.minimum(random.normal(2950, 100, 10**5), 3040)}
    scores = draws.get(shape, 3040 - random.gamma(4, 50, 10**5))
    samples = scores[: 1500 * runs].reshape(1500, runs)
    intervals = np.array([mean_interval(sample) for sample in samples])
    assert 0.91 < np.mean((intervals[:, 0] <= scores.mean()) & (scores.mean() <= intervals[:, 1])) < 0.97
    pairs = samples.reshape(-1, 2, runs)
    gaps = np.array([difference_interval(*(Sample(each, "run") for each in pair)) for pair in pairs])
    assert 0.93 < np.mean((gaps[:, 0] <= 0) & (gaps[:, 1] >= 0)) < 0.99


@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
def test_share_intervals_cover_even_if_a_pair_always_agrees(share):
    intervals = np.array(
        [share_interval(sample) for sample in 1.0 * (np.random.default_rng(0).random((1000, 50)) < share)]
    )
    assert np.mean((intervals[:, 0] <= share) & (share <= intervals[:, 1])) > 0.94


def test_small_statistics():
    assert interquartile_mean(np.array([0, 1, 2, 3, 4, 5, 6, 1000])) == 3.5
    assert chance_to_beat(np.array([1, 3]), np.array([1, 2])) == 0.625
    assert np.diff(elo_ratings(np.array([[0, 999.5], [9999.5, 0]]))) == pytest.approx(400)
    assert np.isnan(mean_interval(np.array([3040.0] * 3))).all()
    assert [against_figure((2, 4), figure, 3) for figure in (1, 3, 5)] == ["higher", "agrees", "lower"]
    assert [on_claim(each) for each in ((1, 2), (-1, 1), (-2, -1), (np.nan, np.nan))] == [
        "holds",
        "undecided",
        "contradicted",
        "undecided",
    ]


def test_set_ups_are_named_by_what_differs_and_never_pooled(paclab):
    paclab.succeeds(QUICK, "agent=neat,greedy PelletInputs=0,1 seed=0-1 -m")
    assert names() == ["greedy", "neat vector pellet_inputs=false", "neat vector pellet_inputs=true"]
    assert names("PelletInputs", where=["agent=neat"]) == [
        "pellet_inputs=false neat vector",
        "pellet_inputs=true neat vector",
    ]
    assert names("seed", where=["agent!=neat"]) == ["seed=0 greedy", "seed=1 greedy"]
    assert names(where=["pellet_inputs=0", "seed=1"]) == ["neat vector"]
    edit_record(run_folders()[0], setup="0ld000", sources={"rules": 0})
    assert [name.startswith("greedy [") for name in names(where=["agent=greedy"])] == [True, True]


def test_the_report_has_the_sections_that_the_runs_call_for(paclab, analyse):
    paclab.succeeds(QUICK, "ghosts=aipac PelletInputs=0,1 seed=0-2 -m")
    analyse.succeeds()
    assert sections() == [
        *("scores", "final_scores", "beats", "profiles", "effects", "flag_effects", "learning", "learning_by_ticks"),
        *("links", "species", "champions", "endings", "maps", "best_episode"),
    ]
    table, tests = pd.read_csv("outputs/report/scores.csv"), only_tests()
    assert table["mean"].mean() == pytest.approx(tests.score.mean(), abs=1)
    assert table["from dots"].mean() == pytest.approx(tests.dot_score.mean(), abs=1)
    page = Path("outputs/report/index.html").read_text()
    assert "http" not in re.sub(r'"data:[^"]*"', "", page) and "cannot be drawn" not in page
    assert all(Path("outputs/report", file).exists() for file in re.findall(r'href="([^#"]+)"', page))

    paclab.succeeds("game=capture team=roles,chokepoint opponent=baseline,random episodes=20 -m")
    printed = analyse.succeeds("--where game=capture")
    assert re.search(r"roles vs random .* 100\.0% \(69\.2% to 100\.0%\)", printed)
    assert sections() == ["matches", "ratings", "wins_1", "ratings_1", "best_match"]
    assert pd.read_csv("outputs/report/ratings.csv").team.tolist()[-1] == "random"
    assert not Path("outputs/report/learning.png").exists()


def test_bad_runs_are_named_and_left_out(paclab, analyse):
    paclab.succeeds("agent=random episodes=2 seed=0-4 -m")
    whole, cut, unfinished, newer, unlabelled = run_folders()
    shutil.copytree(whole, "outputs/z copy")
    (cut / "episodes.parquet").write_bytes(b"PAR1")
    edit_record(unfinished, status="running")
    edit_record(newer, format=99)
    (unlabelled / "run.json").write_text("{")
    printed = analyse.succeeds()
    for reason in ("parquet is damaged", "not finished", "newer paclab", "json is damaged", "same run"):
        assert reason in printed
    assert "2 episodes" in printed
    assert cut.name in Path("outputs/report/index.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("empty", "python -m pipeline agent=neat"),
        ("--by agnet", "Did you mean 'agent'"),
        ("--where agent=fsm", "There are: random"),
    ],
)
def test_nothing_to_show_gets_a_message(paclab, analyse, arguments, message):
    paclab.succeeds("agent=random episodes=1")
    code, printed = analyse(arguments)
    assert (code, message in printed) == (2, True)


def test_users_names_stay_text(paclab, analyse):
    name = "=$\\a_{<b>&|%.py"
    Path(name).write_text("class A:\n    def choose(self, game):\n        return 'left'\n")
    paclab.succeeds([f"agent={name}:A"], "episodes=2")
    assert analyse()[0] == 0
    read = {form: Path(f"outputs/report/scores.{form}").read_text() for form in ("csv", "md", "tex")}
    assert "<b>" not in Path("outputs/report/index.html").read_text()
    assert f"'{name}" in read["csv"]
    assert r"=\$\\a\_{\<b\>\&\|%.py" in read["md"]
    assert r"=\$\textbackslash{}a\_\{\ensuremath{<}b\ensuremath{>}\&\textbar{}\%.py" in read["tex"]
    assert "{}[x]" in Table("", "", "", [{"a": "[x]"}]).as_latex()


def test_load_gives_tidy_frames(paclab):
    paclab.succeeds(QUICK, "agent=neat,greedy evolution.population=10,20 -m")
    paclab.succeeds("game=capture episodes=4")
    results = analysis.load("outputs")
    assert len(results.runs) == 4
    assert results.generations.groupby("evolution.population").size().index.tolist() == [10, 20]
    assert results.episodes.query("phase == 'test'").groupby("agent").size().to_dict() == {"greedy": 3, "neat": 6}
    assert results.matches["rules.max_moves"].tolist() == [1200] * 4
    assert results.episodes.episode_seed.dtype == np.int64


def test_the_quick_paper_has_every_table_and_is_marked(analyse):
    assert analyse("paper --quick")[0] == 0
    page = Path("outputs/paper/index.html").read_text()
    assert "This is a --quick run" in page and "own, not the original" in page
    assert set(sections("outputs/paper")) >= {"inputs", "encodings", "flags", "agents", "ghosts", "capture", "transfer"}
    inputs = pd.read_csv("outputs/paper/inputs.csv")
    assert inputs[inputs.verdict != "agrees"][["published", "ours"]].to_numpy().tolist() == [[968, 928], [96, 32]]
    flags = pd.read_csv("outputs/paper/flags.csv")
    assert (flags.flag.nunique(), set(flags.generations)) == (5, {25})
    encodings = pd.read_csv("outputs/paper/encodings.csv")
    assert (encodings.verdict != "-").tolist() == (encodings.preset == "aipac").tolist()
    assert set(encodings.unit) == {"run"} and set(encodings.reached.str[-2:]) == {"/1", "/2"}
    claims = pd.read_csv("outputs/paper/capture_claims.csv")
    assert claims[claims.claim.str.contains("Q-learning")].n.tolist() == ["8 runs, 8 runs", "8 runs, 20 pairs"]
    topology = pd.read_csv("outputs/paper/topology.csv")
    assert (len(topology), set(topology.n)) == (8, {"2 runs"})
    assert topology["M ticks"].between(0.1, 0.4).all()
    assert "0 played" in analyse.succeeds("paper --quick --table ghosts")
    assert sections("outputs/paper") == ["ghosts", "ghosts_claims"]
