"""The contract of a part, and what a player is never handed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from helpers import ROOT, logs, only_tests, run_folders

from pipeline.parts import KINDS
from pipeline.users.process import UserProcess
from sim.conf import options_of
from sim.errors import InputError
from sim.pacman.episodes import Agent
from sim.parts import find_part, implements, part_names


@pytest.mark.parametrize("group", ["agent", "team", "ai", "ghosts"])
def test_every_part_has_a_yaml_file_and_every_file_a_part(group):
    named = {file.get("module") or file["name"] for file in options_of(group).values()}
    assert named == set(part_names(KINDS[group]))
    assert all(find_part(KINDS[group], name).version >= 1 for name in named)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({}, "needs a method `choose`"),
        ({"choose": lambda self, game: 0}, r"choose must take \(self, world, game\)"),
        (
            {"choose": lambda self, world, game: 0, "rest": lambda self: 0},
            "'rest'. Did you mean 'reset'",
        ),
    ],
)
def test_a_class_that_breaks_its_protocol_is_refused(methods, message):
    with pytest.raises(InputError, match=message):
        implements(Agent)(type("Mine", (tuple,), methods))


def test_a_part_must_build_what_its_kind_asks_for(monkeypatch):
    class Unmarked(NamedTuple):
        size: int = 1

    part = find_part(KINDS["agent"], "random")
    monkeypatch.setattr(part.module, "build", lambda options, world: Unmarked())
    with pytest.raises(InputError, match=r"@implements\(Agent\)"):
        part.build(None, None)


@pytest.mark.parametrize(
    ("reads", "message"), [(("inputs.normalise",), "Did you mean 'inputs.normalize'"), ("inputs.normalize", "a tuple")]
)
def test_a_slip_in_what_a_part_reads_is_refused(paclab, monkeypatch, reads, message):
    monkeypatch.setattr(find_part(KINDS["ai"], "vector").module, "READS", reads)
    assert message in paclab.refuses("ai=vector")


def test_a_method_without_all_of_its_protocol_is_refused(paclab, monkeypatch):
    monkeypatch.delattr(find_part(KINDS["agent"], "neat").method, "estimate")
    assert "Population needs `estimate`" in paclab.refuses("maze=small")


def interpreted(code, *arguments, root=ROOT):
    """Run Python without the compiler, and give what it printed."""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(root)}
    done = subprocess.run([sys.executable, "-c", code, *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


ENCODING = """
from typing import NamedTuple
from sim.pacman.inputs.options import Encoding
from sim.pacman.inputs.signals import Encoder
from sim.parts import implements

VERSION = 1

class Options(Encoding, frozen=True):
    slots: int

@implements(Encoder)
class Blank(NamedTuple):
    size: int

def build(options, world, inputs, frame):
    return Blank(options.slots)
"""
GHOSTS = """
from typing import NamedTuple
from sim.directions import COUNT, MEMBERS
from sim.pacman.world import Brain, Ghosts
from sim.parts import implements

VERSION = 1

class Options(Ghosts, frozen=True):
    last: bool = False

@implements(Brain)
class Stubborn(NamedTuple):
    last: bool

    def choose_way(self, world, game, index, ways):
        return MEMBERS[ways, COUNT[ways] - 1 if self.last else 0]

def build(options, maze):
    return Stubborn(options.last)
"""
PIPELINE = "import sys; from pipeline.__main__ import main; sys.exit(main(' '.join(sys.argv[1:]).split()))"


@pytest.fixture
def root(tmp_path):
    """A copy of paclab's source, to add parts to."""
    for package in ("sim", "pipeline", "conf"):
        shutil.copytree(ROOT / package, tmp_path / "copy" / package)
    return tmp_path / "copy"


def test_the_documented_agent_plays(paclab, root):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/code.md").read_text(), re.DOTALL)
    (root / "pipeline/agents/stubborn.py").write_text(code)
    (root / "conf/agent/stubborn.yaml").write_text("name: stubborn\ndirection: 2\n")
    interpreted(PIPELINE, "agent=stubborn maze=small episodes=1 agent.direction=3", root=root)
    assert set(only_tests().actions.item()) == {"R"}


def test_an_encoding_and_ghosts_have_settings_and_versions_of_their_own(paclab, root):
    (root / "sim/pacman/inputs/blank.py").write_text(ENCODING)
    (root / "conf/ai/blank.yaml").write_text("name: blank\nslots: 3\n")
    (root / "sim/pacman/ghosts/stubborn.py").write_text(GHOSTS)
    (root / "conf/ghosts/stubborn.yaml").write_text("name: stubborn\ncount: 4\nlast: false\n")
    game = "maze=small episodes=1 rules.max_ticks=30 rules.release_ticks=1 ghosts=stubborn ghosts.last=true"
    brief = "evolution={generations:1,population:4,replicates:1,validation_episodes:1,initial_links:null}"
    sweep = f"{game} {brief} ai=blank ai.slots=2,5 launcher.workers=1 -m"
    assert "2 played" in interpreted(PIPELINE, sweep, root=root)
    champions = [json.loads((folder / "champion.json").read_text()) for folder in run_folders()]
    assert {(each["ai_settings"]["slots"], len(each["links"])) for each in champions} == {(2, 4 * 3), (5, 4 * 6)}
    assert "1 played" in interpreted(PIPELINE, f"{game} agent=saved agent.run={run_folders()[0]} out=saved", root=root)
    environment = """
from sim.envs import PacManEnv
env = PacManEnv("small", ai={"name": "blank", "slots": 7}, ghosts={"name": "stubborn", "last": True})
print(env.observation_space.shape, env._driver.world.brain)
"""
    assert interpreted(environment, root=root).strip() == "(7,) Stubborn(last=True)"
    for path in ("sim/pacman/inputs/blank.py", "sim/pacman/ghosts/stubborn.py"):
        (root / path).write_text((root / path).read_text().replace("VERSION = 1", "VERSION = 20"))
        assert "2 played" in interpreted(PIPELINE, sweep, root=root)


# Notes every number that a part's `reset` and `choose` are handed, and the seeds and streams of the games.
SPY = """
import json, sys
import numpy as np
from pipeline.__main__ import main
from sim import chance, parts

handed, secrets, spied = set(), set(), set()

def numbers(value):
    if isinstance(value, int | np.integer):
        yield int(value)
    elif hasattr(value, "memory"):
        yield from np.asarray(value.memory)[: len(value.memory) // 8 * 8].view(np.uint64).tolist()
    elif isinstance(value, tuple) and not hasattr(value, "rules"):
        for each in value:
            yield from numbers(each)

def spying(method, name):
    def spy(self, *arguments):
        spied.add(name)
        handed.update(numbers(arguments))
        return method(self, *arguments)
    return spy

def build(part, *arguments, build=parts.Part.build, known={}):
    built = build(part, *arguments)
    if part.kind.name in ("agent", "team"):
        for name in ("reset", "choose"):
            method = known.setdefault((type(built), name), getattr(type(built), name))
            setattr(type(built), name, spying(method, part.module.__name__.rpartition(".")[2]))
    return built

def seed_game(stream, seed, seed_game=chance.seed_game):
    seed_game(stream, seed)
    golden = 0x9E3779B97F4A7C15
    secrets.update((int(stream.random) + draws * golden) % 2**64 for draws in range(300))
    secrets.update(multiple * int(seed) + offset for multiple in (1, 2) for offset in range(2))

parts.Part.build = build
import sim.capture.rules, sim.pacman.rules
sim.capture.rules.seed_game = sim.pacman.rules.seed_game = seed_game
for command in sys.argv[1:]:
    assert main([*command.split(), "launcher.workers=1"]) == 0
print(json.dumps([sorted(spied), len(secrets), len(handed & secrets)]))
"""


def test_no_built_in_player_is_handed_the_games_stream_or_seed(paclab):
    Path("map.lay").write_text("%%%%%%%%%%\n%1 ..  .2%\n% %%  %% %\n%3.  .. 4%\n%%%%%%%%%%\n")
    pacman = "maze=small ghosts=aipac episodes=1 rules.max_ticks=3 rules.release_ticks=1"
    learning = "evolution={generations:1,population:4,replicates:1,validation_episodes:1}"
    paclab.succeeds(pacman, learning, "out=trained")
    commands = []
    for group in ("agent", "team"):
        for name, file in options_of(group).items():
            cheap = {key: 1 for key in file if key.endswith(("simulations", "playouts", "horizon", "depth"))}
            cheap |= {"training_matches": 0} if "training_matches" in file else {}
            cheap |= {"run": run_folders("trained")[0]} if "run" in file else {}
            game = f"{pacman} {learning}" if group == "agent" else "game=capture maze=map.lay rules=hidden"
            game += "" if group == "agent" else " episodes=1 rules.max_moves=4"
            commands.append(
                f"{game} {group}={name} " + " ".join(f"{group}.{key}={each}" for key, each in cheap.items())
            )
    spied, secrets, leaks = json.loads(interpreted(SPY, *commands).splitlines()[-1])
    assert set(spied) == {*part_names(KINDS["agent"]), *part_names(KINDS["team"])}
    assert secrets > 300
    assert leaks == 0


NOSY = """
class Agent:
    def choose(self, game):
        assert not game._game.status["random"], "the view has the game's stream"
        return "left"

class Team:
    def choose(self, match):
        return "stop"
"""


def test_no_users_player_is_handed_the_games_stream_or_seed(paclab, monkeypatch):
    Path("nosy.py").write_text(NOSY)
    paclab.succeeds("agent=nosy.py:Agent ghosts=aipac episodes=1 maze=small out=pacman")
    assert only_tests("pacman").ticks.item() > 1
    sent, ask = [], UserProcess.ask

    def noting(self, *arguments, **options):
        sent.append(repr(arguments))
        return ask(self, *arguments, **options)

    monkeypatch.setattr(UserProcess, "ask", noting)
    paclab.succeeds("game=capture team=nosy.py rules=hidden episodes=2 rules.max_moves=8")
    [seed] = set(logs(name="matches").popitem()[1].match_seed)
    assert sum("'reset'" in message for message in sent) == 2
    assert not any(str(number) in message for message in sent for number in (seed, 2 * seed, 2 * seed + 1))
