"""Users' compiled encodings, ghosts and agents."""

import copy
import json
import shutil
from pathlib import Path

import gymnasium
import pytest
from helpers import (
    QUICK,
    ROOT,
    assert_same_logs,
    documented_file,
    finish,
    logs,
    only_tests,
    run_folders,
    start_pipeline,
)

import analysis.__main__
import pipeline
from sim.envs import PacManEnv
from sim.errors import InputError

HAUNTED = "ghosts=aipac rules.release_ticks=5 rules.lives=3 rules.levels=2 rules.max_ticks=120 maze=levels episodes=3"

# Every member of the view, and the idioms that the manual promises.
BUSY = """
import math
from math import hypot
import numpy as np
from helping import nearness

OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}

class Plain:
    def __init__(self, style="bold"):
        self.style = style
        self.last = "up"
        self.visits = np.zeros((64, 64), int)
        self.target = (0, 0)
        self.weights = [1, 0.5, 2]

    def value(self, game, move, bonus=0.0):
        x, y = there = game.after(game.pacman, move)
        value = bonus - self.visits[y // 8, x // 8] * self.weights[1] + len(game.moves_at(there)) / 7
        if game.heading and move == OPPOSITE[game.heading]:
            value -= 1
        if (game.heading or "left") in ("left", None) or move not in ["up"]:
            value += 2 ** -self.weights[2]
        if there in game.pellets and self.style != "shy":
            value += math.sqrt(game.lives + game.level + game.blue_ticks)
        for ghost in game.ghosts:
            if ghost.mode == "hunting":
                hunter = ghost.position
        if any(ghost.mode == "hunting" for ghost in game.ghosts):
            value += min(game.distance(there, hunter), 9) / len(self.weights + self.weights)
        value += np.mean([x, y]) / 99 + np.max(self.weights)
        value -= game.food_distance(there)
        return value + sum(nearness(game.distance(there, pellet), reach=8) for pellet in game.pellets)

    def choose(self, game):
        x, y = game.pacman
        self.visits[y // 8, x // 8] += 1 + (game.tick + game.score + game.size[0]) % 3
        if game.dots:
            self.target = min(game.dots, key=lambda dot: hypot(dot[0] - x, dot[1] - y))
        best, top = None, -math.inf
        ranked = sorted(game.legal_moves, key=lambda move: game.distance(game.after((x, y), move), self.target))
        for rank, move in enumerate(ranked):
            value = self.value(game, move, bonus=(move == self.last) - rank / 4)
            if any(each.mode == "hunting" and each.heading == OPPOSITE.get(move) for each in game.ghosts):
                value -= 0.75
            if best is None or value > top:
                best, top = move, value
        self.last = best
        return best

class Compiled(Plain):
    compiled = True
"""
HELPING = "def nearness(ticks, reach=20):\n    return max(0, 1 - ticks / reach)\n"


@pytest.fixture
def examples(paclab):
    for name in ("radar.py", "ambush.py"):
        shutil.copy(ROOT / "examples" / name, name)


def test_a_compiled_agent_plays_as_plain_python_does(paclab):
    Path("busy.py").write_text(BUSY)
    Path("helping.py").write_text(HELPING)
    documented_file("mine.py")
    with Path("mine.py").open("a") as file:
        file.write("class Quick(Mine):\n    compiled = True\n")
    paclab.succeeds(HAUNTED, "agent=busy.py:Plain,busy.py:Compiled,mine.py:Mine,mine.py:Quick launcher.workers=1 -m")
    played = only_tests().groupby("agent").actions.agg(list)
    assert played["busy.py:Plain"] == played["busy.py:Compiled"] != played["mine.py:Mine"] == played["mine.py:Quick"]
    assert len(set(played["busy.py:Plain"])) == 3


def test_an_encoding_and_ghosts_work_in_a_run_and_its_folder_is_enough(paclab, examples):
    game = f"{QUICK} ai=radar.py:Radar ghosts=ambush.py:Ambush rules.release_ticks=5 ghosts.count=3"
    assert "4 played" in paclab.succeeds(game, "ai.reach=8,16 ghosts.lead=0,4 -m")
    assert len({tuple(log.actions) for log in logs().values()}) == 4
    with Path("ambush.py").open("a") as file:
        file.write("# a remark\n")
    assert "0 played" in paclab.succeeds(game)
    Path("ambush.py").write_text(Path("ambush.py").read_text().replace("min(moves", "max(moves"))
    assert "1 played" in paclab.succeeds(game)
    for name in ("radar.py", "ambush.py"):
        Path(name).unlink()
    folder = run_folders()[0]
    assert "Wrote" in paclab.succeeds(f"replay {folder} --gif replay.gif")
    assert analysis.__main__.main([]) == 0
    report = Path("outputs/report/index.html").read_text()
    assert "cannot be drawn" not in report and "ghosts.lead=0" in report and "ghosts.version" not in report
    assert "1 played" in paclab.succeeds(f"agent=saved agent.run={folder} maze=small ghosts=aipac episodes=2 out=saved")

    policy = pipeline.load_policy(folder)
    env = policy.make_env()
    for episode in logs()[folder.name].query("phase == 'test'").itertuples():
        observation, info = env.reset(seed=episode.episode_seed)
        while not info["end"]:
            observation, *_, info = env.step(policy(observation, info["action_mask"]))
        assert info["score"] == episode.score


def test_a_stored_program_cannot_reach_beyond_the_game(paclab, examples):
    paclab.succeeds(QUICK, "ai=radar.py:Radar ghosts=aipac")
    champion = json.loads((run_folders()[0] / "champion.json").read_text())
    function = champion["ai_program"]["functions"]["self.encode_move"]
    for line in ("open('made', 'w')", "import os", "print.__self__.open('made', 'w')"):
        function["source"] = f"def encode_move(self, game, move, inputs):\n    {line}\n"
        Path("edited.json").write_text(json.dumps(champion))
        assert "radar.py, line" in paclab.refuses("agent=saved agent.run=edited.json ghosts=aipac")
    assert not Path("made").exists()


def test_results_depend_on_neither_the_workers_nor_the_compiler(paclab, examples, monkeypatch):
    Path("dice.py").write_text(
        "class Dice:\n"
        "    def choose(self, game, index, moves):\n"
        "        return game.random.choice(moves) if game.random.random() < 0.8 else moves[-1]\n"
        "    def flee(self, game, index, moves):\n"
        "        return moves[game.random.randrange(len(moves))]\n"
    )
    game = "maze=small episodes=4 ai=radar.py:Radar ghosts=dice.py:Dice rules.release_ticks=3 rules.max_ticks=70"
    game += " evolution={generations:2,population:4,replicates:2,validation_episodes:2}"
    for workers in (1, 2):
        paclab.succeeds(game, f"launcher.workers={workers} out=on{workers}")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    finish(start_pipeline(game, "out=interpreted launcher.workers=1"))
    assert_same_logs("on1", "on2")
    assert_same_logs("on1", "interpreted")
    assert only_tests("on1").stacking.nunique() > 1


class Counting:
    """An encoding that is given as a class."""

    size = 3
    bounds = ((0, 1000), (0, 4), (-1, 1))

    def __init__(self, sign=1):
        self.sign = sign

    def encode(self, game, inputs):
        inputs[0] = len(game.dots)
        inputs[1] += len([each for each in game.ghosts if each.mode == "hunting"])
        inputs[-1] = self.sign


def test_the_environments_take_files_classes_and_instances(examples):
    ghosts = {"name": "ambush.py:Ambush", "lead": 2, "count": 2}
    rules = {"release": "schedule", "release_ticks": 1}
    env = PacManEnv(ai={"name": Counting, "sign": -1}, ghosts=ghosts, rules=rules)
    envs = gymnasium.make_vec("paclab/PacMan-v0", 2, ai=Counting(-1), ghosts=ghosts, rules=rules)
    assert env.observation_space.high.tolist() == [1000, 4, 1]
    assert env.reset(seed=1)[0].tolist() == envs.reset(seed=0)[0][1].tolist() == [284, 0, -1]
    env = copy.deepcopy(env)
    for _ in range(30):
        observation = env.step(2)[0]
        assert (observation == envs.step([3, 2])[0][1]).all()
    assert observation[0] < 284 and observation[1] == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("inputs[2] = 1", "IndexError: index is out of bounds"),
        ("inputs[np.array([0, 7])] = 1", "IndexError"),
        ("inputs[0] = game.ghosts[4].position[0]", "IndexError: index out of range"),
        ("inputs[0] = 1 / (game.tick - 3)", "ZeroDivisionError"),
        ("inputs[0] = game.distance(game.pacman, (1, 1))", "ValueError: that is not a position in the maze"),
        ("while game.tick < 9: inputs[0] += 1", "this loop has not ended"),
        ("inputs[0] = game.scor", "unknown member 'scor'. Did you mean 'score'"),
        ("inputs[0] = game.random.random()", "unknown member 'random'"),
        ("inputs[0] = np.random.random()", "Draw from game.random"),
        ("inputs[0] = self.reech", "Did you mean 'reach'"),
        ("inputs[0] = reach", "unknown name 'reach'"),
        ("inputs[0] = game.ghosts[0].mode == 'huntng'", "is never 'huntng'. Choose from: "),
        ("inputs[0] = 'north' in game.legal_moves", "legal_moves is never 'north'"),
        ("if game.tick > 9: far = 5\n        inputs[0] = far", "UnboundLocalError: far has not been set"),
        ("for _ in range(game.tick): far = 5\n        far += 1", "UnboundLocalError: far has not been set"),
        ("return [1.0, 2.0]", "must fill `inputs` in place"),
        ("inputs = np.ones(2)", "must fill `inputs` in place"),
        ("inputs[0] = len(self.pair * 2)", "`mul` does not work on a tuple"),
        ("self.pair.append(1)", "self.pair cannot grow"),
        ("self.last = 1", "self.last changes, so it must begin as"),
        ("inputs[0] = game.pacman + 1", "`add` does not work on a tuple and a whole number"),
        ("inputs[0] = game.distance(game.pacman, game.ghosts[0])", "`distance` does not work on a tuple and a ghost"),
        ("inputs[0] = game.pacman.mode", "a tuple has no `mode`"),
        (
            "scores = [0, 0]; scores[1] += 0.5; inputs[0] = scores[1]",
            "began as a whole number, so it cannot hold a float",
        ),
        ("self.reach += 1", "must depend on the game alone"),
        ("game.score = 5", "game.score is read-only"),
        ("print(f'{game.tick}')", "an f-string cannot be compiled"),
        ("self.encode(game, inputs)", "calls itself"),
    ],
)
def test_a_mistake_gets_one_line_with_the_users_own(paclab, line, message):
    source = "import numpy as np\nclass Mine:\n    size = 2\n    reach, pair, last = 3, [1, 2], None\n"
    Path("mine.py").write_text(f"{source}    def encode(self, game, inputs):\n        inputs[1] = 1\n        {line}\n")
    env, number = None, 7 + line.count("\n")
    with pytest.raises(InputError, match=rf"^mine\.py, line {number}: [^\n]{{10,150}}$") as caught:
        env = PacManEnv(ai="mine.py:Mine", ghosts="aipac")
        env.reset(seed=0)
        for _ in range(5):
            env.step(2)
    assert message in str(caught.value)
    if env:
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(2)


@pytest.mark.parametrize(
    ("group", "body", "message"),
    [
        ("ai", "size = 1", "needs a method `encode` or `encode_move`"),
        ("ai", "def encode(self, game, inputs): pass", "needs an attribute `size`"),
        ("ai", "size = 1\n    def encode(self, game): pass", "line 3: encode must take (self, game, inputs)"),
        (
            "ai",
            "size = 1\n    def encode(self, game, inputs): inputs[0] = 1e99",
            "line 3: ValueError: it has set an input to",
        ),
        ("ghosts", "def __init__(self, speed=1): pass", "ghosts.speed is paclab's own setting"),
        (
            "ghosts",
            "def choose(self, game, index, moves):\n        return 'up'",
            "line 3: ValueError: a ghost's move must",
        ),
        ("ghosts", "def choose(self, game, index, moves):\n        moves[0]", "it must return a move"),
        (
            "agent",
            "compiled = True\n    def choose(self, game):\n        return 'west'",
            "line 4: ValueError: a move must be",
        ),
        ("agent", "compiled = True\n    def choose(self, game):\n        return game.tick", "it must return a move"),
    ],
)
def test_a_run_names_a_mistake_in_one_line(paclab, group, body, message):
    Path("mine.py").write_text(f"class Mine:\n    {body}\n")
    agent = "agent=greedy" if group == "ghosts" else ""
    code, printed = paclab(QUICK, agent, f"ghosts=aipac rules.release_ticks=1 {group}=mine.py:Mine")
    assert code and message in printed and "numba" not in printed.lower() and "Traceback" not in printed
