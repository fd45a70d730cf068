import json
from pathlib import Path

import pytest
from helpers import QUICK, documented_file, load_maze, logs, only_tests, run_folders, sketch_env, walk

from pipeline.agents import fsm
from pipeline.agents.planning.route import plan_route
from pipeline.config.compose import compose_sweep
from pipeline.parts import part_of
from pipeline.viewer.insight import think
from sim.envs import PacManEnv
from sim.mazes.generator import random_maze
from sim.mazes.tables import compile_maze
from sim.pacman.driver import Driver
from sim.pacman.world import Ghosts, build_world, named_rules

HALL = """\
########################################
#. P o                           G     #
#                                      #
########################################
"""


def agent_for(env, overrides):
    [config] = compose_sweep(overrides.split())
    return part_of(config, "agent").build(config.agent, env._driver.world)


def test_the_state_machine_seeks_chases_and_evades(tmp_path):
    env = sketch_env(tmp_path, HALL, ghosts={"count": 1, "speed": 0.01}, rules={"release_ticks": 1, "blue_ticks": 63})
    machine, states = agent_for(env, "agent=fsm agent.sight=20 agent.flash=15"), []
    for _ in range(62):
        env.step(think(machine, env._driver.world, env._driver.game, 0))
        states.append(fsm.State(machine.status.state).name[0])
    # The pellet is 3 ticks away, and the ghost flashes 48 ticks after it, before he has caught up with it.
    assert "".join(states) == "S" * 3 + "C" * 48 + "E" * 11


def test_the_tour_is_the_optimum_on_aipacs_maze(paclab, reference):
    paclab.succeeds("agent=tour episodes=1", [f"maze.path={reference}/aipac"])
    assert only_tests()[["score", "ticks"]].to_numpy().tolist() == [[3040, 590]]


@pytest.mark.parametrize(
    "layout", [load_maze("small"), random_maze(1), random_maze(2, 61, 50)], ids=["small", "usual", "large"]
)
def test_a_route_clears_its_maze_at_about_two_ticks_a_dot(layout):
    route, driver = plan_route(compile_maze([layout]), 0), Driver(build_world([layout], named_rules(), Ghosts()))
    driver.reset(0)
    assert [driver.step(direction) for direction in route][-1][2] == layout.ceiling
    assert len(route) < 2.15 * layout.ceiling / 10


@pytest.mark.parametrize("name", ["mediumClassic", "originalClassic"])
def test_berkeley_mazes_can_be_cleared_and_haunted(paclab, reference, name):
    path = reference / f"classic/{name}.lay"
    paclab.succeeds("agent=greedy ghosts=none,aipac episodes=10 -m", [f"maze.path={path}"])
    tests = only_tests()
    assert set(tests.ceiling) == {10 * path.read_text().count(".") + 50 * path.read_text().count("o")}
    assert set(tests[tests.ghosts == "none"].end) == {"cleared"}
    assert "dead" in set(tests[tests.ghosts == "aipac"].end)


def test_search_beats_the_state_machine(paclab):
    paclab.succeeds("agent=fsm,mcts ghosts=aipac episodes=12 agent.simulations=100 -m")
    means = only_tests().groupby("agent").score.mean()
    assert means["mcts"] > means["fsm"] + 300


@pytest.mark.parametrize("name", ["mcts", "mcts_textbook"])
def test_search_neither_reads_nor_changes_the_games_stream(name):
    env, values = PacManEnv("small", "aipac", rules={"release_ticks": 3}), []
    search, game = agent_for(env, f"agent={name} agent.simulations=60"), env._driver.game
    for stream in (1, 2):
        env.reset(seed=0)
        think(search, env._driver.world, game, 0)
        walk(env, "LR" * 17)
        game.status.random = stream
        before = game.memory.copy()
        think(search, env._driver.world, game, 0)
        values.append(search.nodes["total"][: search.tally.nodes].tolist())
        assert (game.memory == before).all()
        assert search.nodes[0].visits == 60
    assert values[0] == values[1]


def test_a_saved_champion_plays_as_it_did_and_on_other_ground(paclab):
    paclab.succeeds(QUICK, "ghosts=aipac out=first")
    saved = f"agent=saved agent.run={run_folders('first')[0]} episodes=3"
    paclab.succeeds(saved, "maze=small ghosts=aipac")
    assert only_tests().actions.tolist() == only_tests("first").actions.tolist()
    assert paclab(saved, "maze=default")[0] == 0
    champion = (run_folders("first")[0] / "champion.json").read_text()
    Path("edited.json").write_text(champion.replace('"links": [[1,', '"links": [[999,'))
    assert "do not fit" in paclab.refuses("agent=saved agent.run=edited.json")
    assert "needs agent.run" in paclab.refuses("agent=saved")


def test_training_on_several_mazes_and_testing_on_others(paclab):
    paclab.succeeds(
        "maze=random maze.count=3 test_maze=random test_maze.count=2 ai=sensors evolution.generations=5 episodes=4"
    )
    [folder] = run_folders()
    mazes = json.loads((folder / "mazes.json").read_text())
    assert (len(mazes["train"]), len(mazes["test"])) == (3, 2)
    assert not any(maze in mazes["train"] for maze in mazes["test"])
    assert only_tests()[["board", "end"]].to_numpy().tolist() == [[0, "cleared"], [1, "cleared"]] * 2


def test_the_documented_agent_runs_in_a_sweep(paclab):
    documented_file("mine.py")
    code, printed = paclab("agent=mine.py:Mine,fsm ghosts=aipac agent.fear=2,9 episodes=6 -m")
    assert (code, "3 played" in printed) == (0, True)
    assert only_tests().groupby("agent").score.mean()["mine.py:Mine"] > 1500
    Path("own/agent").mkdir(parents=True)
    Path("own/agent/bold.yaml").write_bytes("\ufeffname: mine.py:Mine \r\n\r\nfear: 2\r\n".encode())
    assert "1 already finished" in paclab.succeeds("--config-dir own agent=bold ghosts=aipac episodes=6")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "bad.py, line 3: ZeroDivisionError"),
        ("return (", "bad.py, line 3: SyntaxError"),
        ("return 'north'", "choose() returned 'north'"),
        ("game.score = 9", "bad.py, line 3: AttributeError"),
        ("return game.distance(game.pacman, (1, 1))", "line 3: ValueError: (1, 1) is not a position"),
        ("return 'left' if game.tick < 30 else exit()", "line 3: SystemExit"),
    ],
)
def test_an_error_in_a_users_agent_points_at_their_line(paclab, body, message):
    Path("bad.py").write_text(f"class Bad:\n    def choose(self, game):\n        {body}\n")
    code, printed = paclab("agent=bad.py:Bad")
    assert code != 0 and message in printed and "Traceback" not in printed


def test_a_users_fitness_function_decides(paclab):
    Path("lazy.py").write_text(
        "def fitness(results):\n    return -results.score.mean(axis=1)\ndef wrong(results):\n    return 1\n"
    )
    paclab.succeeds(QUICK, "out=usual")
    paclab.succeeds(QUICK, "evolution.fitness=lazy.py:fitness")
    assert only_tests().score.max() < only_tests("usual").score.min() / 2
    paclab.succeeds(QUICK, "evolution.fitness=lazy.py:fitness evolution.penalize_links=true out=lean")
    [episodes], [generations] = logs("lean").values(), logs("lean", "generations").values()
    assert generations.best_fitness[0] == -episodes.score[0] * generations.links[0]
    Path("broken.py").write_text("def fitness(results):\n    return results.points\n")
    assert "broken.py, line 2: AttributeError" in paclab.refuses(QUICK, "evolution.fitness=broken.py:fitness")
    assert "one finite number for each" in paclab.refuses(QUICK, "evolution.fitness=lazy.py:wrong")


def test_evolution_beats_random_search(paclab):
    """Were the two alike, four runs would all beat four others once in 70 times."""
    sweep = "evolution.generations=300 episodes=1 seed=0-3 -m"
    paclab.succeeds(sweep, "out=evolved")
    paclab.succeeds(sweep, "out=drawn experiment=random_search")
    evolved, drawn = only_tests("evolved").score, only_tests("drawn").score
    assert evolved.min() > drawn.max()
    assert evolved.mean() > drawn.mean() + 200
