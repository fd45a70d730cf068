"""Comparisons say when games differ, and count each observation once and in one unit."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, ROOT, edit_record, only_tests, run_folders
from scipy import stats

import analysis
from analysis.contests import contests, match_table, rating_table
from analysis.effects import effect_table, effects
from analysis.figures.curves import learning_curves
from analysis.figures.finals import performance_profiles
from analysis.paper.encodings import against_published
from analysis.ratings import Encounter, rate
from analysis.scores import beats_table, score_table
from analysis.setups import filter_runs, group_runs
from analysis.statistics import Sample, difference_interval
from pipeline.results import store

RIGHT = (
    "class Bot:\n    def __init__(self, run=0):\n        pass\n    def choose(self, game):\n        return 'right'\n"
)
TEAM = (
    "class Team:\n    def __init__(self, **arguments):\n        pass\n    def choose(self, match):\n        return {}\n"
)
SHORT = "game=capture rules.max_moves=200"


@pytest.fixture
def play(paclab):
    def run(*sweeps):
        for sweep in sweeps:
            code, printed = paclab(sweep, "launcher.workers=1 -m")
            assert code == 0, printed

    return run


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def corridor(name, cells):
    write(name, f"{'%' * (len(cells) + 2)}\n%{cells}%\n{'%' * (len(cells) + 2)}\n")


def setups(*where):
    return group_runs(filter_runs(analysis.load().stored, where))


def names(*where):
    return [setup.name for setup in setups(*where)]


def cells(table, *columns):
    return [[row[column] for column in columns] for row in table.rows]


def rewrite(folder, change):
    """Make a run look like that of another release."""
    record = json.loads((folder / "run.json").read_text())
    change(record)
    edit_record(folder, **{name: record[name] for name in ("setup", "settings", "sources")})


def test_rows_of_different_games_say_so_whoever_plays(play):
    game = "maze=small episodes=3 ghosts=aipac"
    play(f"agent=greedy {game} ghosts.count=1 rules.lives=9", f"agent=random,tour {game}")
    assert names() == [
        "greedy ghosts.count=1 rules.lives=9",
        "random ghosts.count=4 rules.lives=1",
        "tour ghosts.count=4 rules.lives=1",
    ]
    assert names("rules.lives=1") == ["random", "tour"]
    assert cells(beats_table(setups()), "2") == [["other game"], ["-"], ["1.00"]]


def test_a_groups_name_stands_for_its_usual_settings(play):
    play("agent=random maze=small episodes=1", "agent=greedy maze=small episodes=1 ghosts=aipac rules=mspacman")
    assert names() == ["greedy ghosts=aipac rules=mspacman", "random ghosts=none rules=aipac"]


def test_a_later_setting_or_version_hides_no_difference(play):
    play("agent=greedy maze=small episodes=1 rules.levels=2", "agent=random maze=small episodes=1")
    newer, older = run_folders()
    rewrite(older, lambda record: record["settings"].pop("rules.levels"))
    assert names() == ["greedy rules.levels=2", "random rules.levels=1"]
    assert names("rules.levels=1") == ["random"]
    rewrite(newer, lambda record: record["settings"].update({"rules.levels": 1, "rules.fruit": True}))
    rewrite(newer, lambda record: record["sources"].update(rules=99))
    assert names()[0] == "greedy rules.fruit=true rules.version=99"
    assert names()[1].startswith("random rules.fruit=default rules.version=")


def test_mazes_and_files_of_one_name_are_told_apart(play):
    for folder, cells in (("a", "P.."), ("b", "P...")):
        corridor(f"{folder}/m.lay", cells)
        write(f"{folder}/bot.py", f"{RIGHT}# {folder}")
        play(f"agent={Path(folder).absolute()}/bot.py:Bot maze.path={folder}/m.lay episodes=1")
    assert names() == ["a/bot.py:Bot maze=a/m.lay", "b/bot.py:Bot maze=b/m.lay"]
    assert names("agent=b/bot.py:Bot") == ["bot.py:Bot"]
    corridor("b/m.lay", "P....")
    play("agent=greedy maze.path=b/m.lay episodes=1")
    assert ["maze=b/m.lay [" in name for name in names()] == [False, True, True]
    assert len({setup.game for setup in setups()}) == 3


def logs_and_unit(folder):
    """As paclab reads them. The logs must be the Parquet files that are there."""
    record = store.read_record(folder)
    assert sorted(record.logs) == sorted(path.name for path in folder.glob("*.parquet"))
    return " ".join(name.removesuffix(".parquet") for name in record.logs), record.unit


@pytest.mark.parametrize(
    ("settings", "logs", "unit"),
    [
        ("agent=random", "episodes", "episode"),
        ("agent=bot.py:Bot", "episodes", "episode"),
        (f"agent=saved agent.run={next(ROOT.glob('tests/format1/neat_*'))}", "episodes", "episode"),
        ("agent=random maze=random", "episodes", "run"),
        ("agent=random test_maze=random", "episodes", "run"),
        ("agent=random maze=random test_maze=small", "episodes", "episode"),
        (QUICK, "episodes generations", "run"),
        (f"{QUICK} agent=cmaes", "episodes generations", "run"),
        (SHORT, "matches", "pair"),
        (f"{SHORT} maze=random", "matches", "pair"),
        (f"{SHORT} team=qlearning team.training_matches=1", "matches", "run"),
        (f"{SHORT} opponent=qlearning opponent.training_matches=1", "matches", "run"),
    ],
    ids=lambda value: value.replace(QUICK, "quick").replace(str(ROOT), ""),
)
def test_a_run_records_its_logs_and_its_unit_of_observation(play, settings, logs, unit):
    write("bot.py", RIGHT)
    play(f"{settings} episodes=2")
    [folder], [setup] = run_folders(), setups()
    record = json.loads((folder / "run.json").read_text())
    assert (record["logs"], record["unit"]) == ([f"{name}.parquet" for name in logs.split()], unit)
    assert (logs_and_unit(folder), setup.sample().unit) == ((logs, unit), unit)
    if "cmaes" not in settings:  # the first release, which recorded neither, did not have it
        first_release = {key: record[key] for key in record.keys() - {"logs", "unit", "checksum", "checksums"}}
        (folder / "run.json").write_text(json.dumps(first_release))
        assert logs_and_unit(folder) == (logs, unit)


def test_the_stored_runs_of_format_1_get_their_logs_and_units():
    folders = run_folders(ROOT / "tests/format1")
    assert not any({"logs", "unit"} & json.loads((folder / "run.json").read_text()).keys() for folder in folders)
    assert {folder.name.partition("_")[0]: logs_and_unit(folder) for folder in folders} == {
        "fsm": ("episodes", "episode"),
        "mine-py-Mine": ("episodes", "episode"),
        "neat": ("episodes generations", "run"),
        "qlearning": ("matches", "run"),
    }


def test_random_mazes_make_the_run_the_observation(play):
    play("agent=random maze=random episodes=4", "agent=greedy maze=random maze.count=2 episodes=4 seed=1,2,4")
    assert cells(score_table(setups()), "set-up", "n") == [
        ["maze.count=2 seed=1-2,4", "3 runs"],
        ["maze.count=1 seed=0", "1 run"],
    ]
    assert score_table(setups()).rows[1]["95% interval"] == "-"


def test_beside_a_learner_all_spreads_are_over_runs(play):
    play(f"{QUICK} agent=neat,random,tour seed=0-2")
    table, means = score_table(setups()), only_tests().query("agent == 'random'").groupby("seed").score.mean()
    assert cells(table, "n", "unit", "reached")[1:] == [["9 episodes", "run", "0/3"], ["1 episode", "run", "1/1"]]
    assert cells(table, "best", "median")[1] == [f"{means.max():.0f}", f"{means.median():.0f}"]
    [axes] = performance_profiles(setups()).figure.axes
    assert set(axes.lines[1].get_xdata()) - {-np.inf} == set(means)
    assert score_table(setups("agent=random")).rows[0]["best"] == str(
        only_tests().query("agent == 'random'").score.max()
    )


def test_one_run_of_a_learner_gives_no_interval_and_no_probability(play):
    play(f"{QUICK} ghosts=aipac evolution.population=10,20")
    assert cells(beats_table(setups()), "1", "2") == [["-", "-"]] * 2
    assert cells(effect_table(effects(setups())), "n", "95% interval") == [["1 run, 1 run", "-"]]


def test_a_learner_is_compared_on_its_test_maze_and_trained_towards_its_own_ceiling(play):
    play(f"{QUICK} test_maze=default seed=0-1", "agent=random episodes=3 seed=0-1")
    learner, other = setups()
    assert names() == ["neat vector maze=small test_maze=default", "random maze=default test_maze=default"]
    assert learner.game == other.game
    [axes] = learning_curves([learner]).figure.axes
    assert axes.lines[-1].get_ydata()[0] == analysis.load().episodes.query("phase == 'train'").ceiling.max() < 3040


def test_a_game_that_repeats_exactly_counts_once(play):
    write("bot.py", RIGHT)
    corridor("two.lay", ".P..")
    corridor("five.lay", "P.....")
    play("agent=bot.py:Bot maze.path=[two.lay,five.lay] episodes=5 seed=0-1")
    assert cells(score_table(setups()), "n", "mean", "95% interval", "ceiling", "share", "reached") == [
        ["2 episodes", "35", "-", "30 to 50", "83.3%", "1/2"]
    ]


def test_games_that_coincide_by_chance_keep_their_weight(play):
    corridor("tiny.lay", "P..")
    play("agent=random maze.path=tiny.lay rules.max_ticks=3 episodes=400")
    tests, [setup] = only_tests(), setups()
    assert tests.actions.nunique() < 100 and tests.score.nunique() > 1
    assert (setup.sample().size, setup.sample().mean) == ("400 episodes", pytest.approx(tests.score.mean()))


def test_an_exact_score_adds_no_error_to_a_difference():
    drawn, exact = Sample(np.array([1.0, 2, 6]), "run"), Sample(np.array([0.0, 2]), "episode", is_exact=True)
    assert difference_interval(drawn, exact) == pytest.approx(stats.ttest_1samp([0, 1, 5], 0).confidence_interval())


def test_only_the_published_set_up_gets_a_verdict_and_by_its_best_run(play):
    play(f"{QUICK} seed=0-2")
    [setup] = setups()
    assert against_published(setup) == {}
    setup.settings["experiment"] = "aipac"
    for run, score in zip(setup.runs, (1000, 1200, 2700)):
        run.tests["score"] = np.full(3, score)
    assert against_published(setup) == {"published best": "2600", "runs that reach it": "1/3", "verdict": "higher"}


def test_a_team_that_learns_is_rated_over_runs(play):
    learner = f"{SHORT} team=baseline opponent=qlearning opponent.training_matches=1 episodes=20"
    play(learner)
    assert cells(match_table(setups()), "n") == [["1 run"]]
    assert cells(rating_table(contests(setups())), "95% interval") == [["-"]] * 2
    play(f"{learner} seed=1-2")
    assert cells(match_table(setups()), "n") == [["3 runs"]]


def test_ratings_of_a_learner_cover_the_truth(monkeypatch):
    monkeypatch.setattr("analysis.ratings.RESAMPLES", 2)  # there are no pairs to resample
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        wins = random.binomial(200, random.beta(2, 2, 5))  # seeds differ widely, and the teams are equal on average
        encounter = Encounter(0, 1, np.zeros(2), np.column_stack([wins, 200 - wins]), np.arange(5), False)
        low, high = rate(2, [encounter])[1][0]
        covered.append(low < 0 < high)
    assert 0.91 < np.mean(covered) < 0.99


def test_a_team_that_lost_everything_has_no_interval():
    mixed, swept = np.array([[2, 0], [1, 1], [0, 2]] * 5), np.array([[2, 0]] * 15)
    encounters = [Encounter(0, other, np.zeros(2), points, None, False) for other, points in ((1, mixed), (2, swept))]
    assert np.isnan(rate(3, encounters)[1]).any(axis=1).tolist() == [False, False, True]


def test_teams_without_chance_have_a_pair_for_each_toss(play):
    write("first.py", TEAM.format("min(match.legal_moves)"))
    write("idle.py", TEAM.format("'stop'"))
    game = "game=capture rules.max_moves=8 episodes=12"
    play(
        f"{game} team=first.py opponent=idle.py seed=0-1",
        f"{game} team=idle.py +team.training_matches=1 opponent=idle.py",
    )
    assert cells(match_table(setups()), "matches", "n", "ties") == [
        ["24", "2 pairs", "100.0% (-)"],
        ["12", "1 pair", "100.0% (-)"],
    ]
    assert set(contests(setups())[0].teams) == {
        "first.py:Team",
        "idle.py:Team training_matches=1",
        "idle.py:Team training_matches=default",
    }


def test_the_same_matches_are_rated_once(play):
    game = "game=capture maze=random"
    play(f"{game} team=baseline opponent=rush_flanks episodes=2 seed=0-5")
    alone = rating_table(contests(setups()))
    assert "-" not in [interval for [interval] in cells(alone, "95% interval")]
    shutil.rmtree(run_folders()[0])
    play(f"{game} team=rush_flanks opponent=baseline episodes=1,2 seed=0-2")
    assert rating_table(contests(setups())) == alone


def test_each_game_has_its_own_ranks_and_names_it(play):
    play("game=capture team=baseline opponent=random episodes=2 rules.max_moves=100,200")
    ranking = pd.read_csv("outputs/ranking.csv")
    assert ranking["rules.max_moves"].tolist() == [100, 100, 200, 200]
    assert [contest.title for contest in contests(setups())] == [
        f"maze=default rules=pacai rules.max_moves={moves}" for moves in (100, 200)
    ]


def test_if_both_forfeit_both_lose_everywhere(play):
    write("a.py", TEAM.format("None"))
    write("b.py", TEAM.format("1 / 0"))
    play("game=capture team=a.py opponent=b.py episodes=2")
    assert pd.read_csv("outputs/ranking.csv")[["points_per_match", "losses"]].to_numpy().tolist() == [[0, 2]] * 2
    assert analysis.load().matches.result.tolist() == ["loss"] * 2
    [row], [contest] = match_table(setups()).rows, contests(setups())
    assert [row[column].split()[0] for column in ("wins", "ties", "losses")] == ["0.0%", "0.0%", "100.0%"]
    assert (contest.wins[0, 1], contest.wins[1, 0]) == (0, 0)
    assert cells(rating_table([contest]), "rating") == [["-"]] * 2


def test_held_out_random_mazes_are_another_game_than_those_of_training(play):
    play("agent=greedy maze=random test_maze=random,null episodes=1")
    assert sorted(names()) == ["greedy test_maze=random", "greedy test_maze=random (not held out)"]
    assert cells(beats_table(setups()), "1", "2") == [["-", "other game"], ["other game", "-"]]


def test_a_maze_that_was_played_once_has_not_shown_that_it_repeats(play):
    write("bot.py", RIGHT)
    corridor("two.lay", ".P..")
    corridor("five.lay", "P.....")
    play("agent=bot.py:Bot maze.path=[two.lay,five.lay] episodes=3,4")
    assert [(setup.sample().size, setup.sample().is_exact) for setup in setups()] == [
        ("2 episodes", False),
        ("2 episodes", True),
    ]


def test_a_few_one_sided_pairs_give_a_wide_rating():
    swept = np.array([[2, 0]] * 3)
    low, high = rate(3, [Encounter(one, one + 1, np.zeros(2), swept, None, False) for one in range(2)])[1][1]
    assert low < -100 and high > 100


def test_a_name_shows_a_value_that_most_share_unless_it_is_the_default(play):
    play(f"{QUICK} evolution.add_link=0.1 evolution.elitism=15,2,3", f"{QUICK} evolution.add_link=0.9")
    assert names()[:3] == [f"neat vector elitism={count} add_link=0.1" for count in (2, 3, 15)]
    first, second, *_ = run_folders()
    play(f"agent=saved agent.run={first},{second} maze=small episodes=1")
    assert [name.split()[:2] for name in names("agent=saved")] == [["saved", first.name], ["saved", second.name]]
