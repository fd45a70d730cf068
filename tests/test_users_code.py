"""A run plays exactly the code and data that its identity names, and depends on nothing that ran before it."""

import os
import subprocess
import textwrap
from pathlib import Path

import pytest
from helpers import QUICK, assert_same_logs, finish, logs, only_tests, run_folders, start_pipeline, wait_for

from pipeline.users import process, snapshots

CORRIDOR = "%%%%%%%%%%\n%..P.....%\n%%%%%%%%%%\n"
LEFT, RIGHT = 20, 50  # the scores for going one way
ONCE = "maze.path=corridor.lay episodes=1"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text))


def write_agent(name, move, top=""):
    """An agent whose `choose` returns that expression."""
    imports = "import importlib, json, os, pathlib, runpy, sys\nHERE = pathlib.Path(__file__).parent\n"
    write(name, f"{imports}{top}\nclass Bot:\n    def choose(self, game):\n        return {move}\n")


@pytest.fixture
def play(paclab):
    """Plays a sweep, and gives the scores of the runs that were not finished before."""
    write("corridor.lay", CORRIDOR)

    def run(*arguments):
        before = logs()
        code, printed = paclab(ONCE, *arguments)
        assert code == 0, printed
        return sorted(score for name, log in logs().items() if name not in before for score in log.score)

    return run


def test_two_agents_modules_of_one_name_never_mix(play):
    for folder, move in (("west", "left"), ("east", "right")):
        write_agent(f"{folder}/bot.py", "way.MOVE", "import way")
        write(f"{folder}/way.py", f"MOVE = {move!r}")
    assert play("agent=west/bot.py:Bot,east/bot.py:Bot launcher.workers=1 -m") == [LEFT, RIGHT]


@pytest.mark.parametrize(
    ("module", "file"),
    [
        ("way", "way.py"),
        ("analysis", "analysis.py"),
        ("sim", "sim.py"),
        ("pipeline", "pipeline/__init__.py"),
        ("analysis.tables", "analysis/tables.py"),
        ("yaml", "yaml.py"),
    ],
)
def test_no_other_module_stands_in_for_one_beside_the_file(play, monkeypatch, module, file):
    write("way.py", "MOVE = 'left'")
    monkeypatch.setenv("PYTHONPATH", f"{Path.cwd()}{os.pathsep}{os.environ.get('PYTHONPATH', '')}")
    write_agent("own/bot.py", "game.food_distance(game.pacman) >= 0 and MOVE", f"from {module} import MOVE")
    write(f"own/{file}", "MOVE = 'right'")
    assert play("agent=own/bot.py:Bot") == [RIGHT]


LATE = "'up' if game.tick < 5 else "  # past the trial before the sweep
READ_FOLDER = """import pyarrow.fs as fs
def read(folder):
    found = fs.LocalFileSystem().get_file_info(fs.FileSelector(str(folder), recursive=True))
    [part] = (each for each in found if each.is_file)
    return fs.LocalFileSystem().open_input_file(part.path).read().decode()"""
READS = {
    "a package": ("lib.deep.way.MOVE", "import lib.deep.way", "own/lib/deep/way.py"),
    "a computed import": (LATE + "importlib.import_module('yaw'[::-1]).MOVE", "", "own/way.py"),
    "another folder": ("way.MOVE", "sys.path.append(str(HERE / '..' / 'lib')); import way", "lib/way.py"),
    "runpy": ("runpy.run_path(str(HERE / 'way.py'))['MOVE']", "", "own/way.py"),
    "a named file": ("(HERE / 'data' / 'way.txt').read_text()", "", "own/data/way.txt"),
    "a computed name": (LATE + "open(HERE / f'level{game.level}.txt').read()", "", "own/level1.txt"),
    "the working folder": ("open('way.txt').read()", "", "way.txt"),
    "a folder elsewhere": ("open(os.environ['ELSEWHERE'] + '/way.txt').read()", "", "../elsewhere/way.txt"),
    "a C library's folder": ("read(HERE / 'model')", READ_FOLDER, "own/model/parts/0.bin"),
    "a descriptor": ("os.read(os.open(HERE / 'txt.yaw'[::-1], os.O_RDONLY), 9).decode()", "", "own/way.txt"),
    "a C library": (
        "pyarrow.OSFile(str(HERE / f'{game.level}.bin')).read().decode()",
        "import pyarrow",
        "own/1.bin",
    ),
}


@pytest.mark.parametrize("way", READS)
def test_after_an_edit_to_whatever_it_reads_the_same_command_gives_the_new_result(play, monkeypatch, way):
    move, top, file = READS[way]
    monkeypatch.setenv("ELSEWHERE", str(Path.cwd().with_name("elsewhere")))
    write_agent("own/bot.py", move, top)
    content = "MOVE = '{}'" if file.endswith(".py") else "{}"
    write(file, content.format("left"))
    assert play("agent=own/bot.py:Bot") == [LEFT]
    write("own/notes.txt", "of no concern to the agent")
    assert play("agent=own/bot.py:Bot") == []
    write(file, content.format("right"))
    assert play("agent=own/bot.py:Bot") == [RIGHT]


def test_like_code_with_other_data_is_another_agent(play):
    for folder, move in (("west", "left"), ("east", "right")):
        write_agent(f"{folder}/bot.py", READS["a computed name"][0])
        write(f"{folder}/level1.txt", move)
    assert play("agent=west/bot.py:Bot,east/bot.py:Bot -m") == [LEFT, RIGHT]
    assert len(run_folders()) == 2


def test_runs_that_read_different_files_are_one_set_up(play):
    write_agent("bot.py", LATE + "open(f'{self.way}.txt').read()")
    with Path("bot.py").open("a") as file:
        file.write("    def __init__(self):\n        self.way = __import__('random').randrange(2)\n")
    write("0.txt", "left")
    write("1.txt", "right")
    scores = play("agent=bot.py:Bot seed=0-5 -m")
    assert (len(scores), set(scores)) == (6, {LEFT, RIGHT})
    assert len({folder.name.rpartition("_")[0] for folder in run_folders()}) == 1


@pytest.mark.parametrize("move", ["'right' if {}.exists() else 'left'", "{0}.read_text() if {0}.is_file() else 'left'"])
def test_a_file_that_it_looks_for_counts_once_it_is_there(play, move):
    write_agent("bot.py", LATE + move.format("(HERE / f'level{game.level}.txt')"))
    assert play("agent=bot.py:Bot") == [LEFT]
    write("level1.txt", "right")
    assert play("agent=bot.py:Bot") == [RIGHT]
    assert play("agent=bot.py:Bot out=fresh") == []
    assert set(logs("fresh")) < set(logs())
    Path("level1.txt").unlink()
    assert play("agent=bot.py:Bot") == []


def test_a_cache_that_it_writes_may_be_deleted(play):
    top = "CACHE = HERE / 'cache'\nif not CACHE.exists(): CACHE.write_text('left')"
    write_agent("bot.py", "CACHE.read_text()", top)
    for _ in range(2):
        play("agent=bot.py:Bot episodes=2")
        play("agent=bot.py:Bot episodes=2 seed=1")
        Path("cache").unlink()
    assert only_tests().score.tolist() == [LEFT] * 4


def test_code_that_rewrites_what_it_reads_is_told_so(paclab):
    write("count", "0")
    write_agent("bot.py", "'left'", "N = open('count').read(); pathlib.Path('count').write_text(N + '0')")
    code, printed = paclab("agent=bot.py:Bot episodes=1")
    assert (code, f"has changed {Path.cwd()}/count, which it also reads" in printed) == (0, True)


def test_a_file_too_large_to_copy_still_counts(play, monkeypatch):
    monkeypatch.setattr(snapshots, "COPIED_BYTES", 1000)
    monkeypatch.setattr(snapshots, "RESERVE_BYTES", 1000)
    write_agent("bot.py", "open('way.txt').read().strip()")
    for move, scores in (("left", [LEFT]), ("right", [RIGHT])):
        write("way.txt", move.ljust(2000))
        assert [play("agent=bot.py:Bot"), play("agent=bot.py:Bot")] == [scores, []]


def test_text_for_a_switch_gets_a_warning(paclab):
    write("bot.py", "class Bot:\n    def __init__(self, bold=False): pass\n    def choose(self, game): return 'left'")
    assert "agent.bold gets the text 'no'" in paclab.succeeds("agent=bot.py:Bot agent.bold=no episodes=1")


def test_a_new_file_in_a_folder_that_it_lists_counts(play):
    write_agent("bot.py", "max(os.listdir(HERE / 'ways'))")
    write("ways/left", "")
    assert play("agent=bot.py:Bot") == [LEFT]
    write("ways/right", "")
    assert play("agent=bot.py:Bot") == [RIGHT]


def test_what_it_only_writes_is_written_and_makes_no_new_run(play):
    write_agent("bot.py", "'left' if game.tick != 5 else LOG.write('x') and 'left'", "LOG = open('log.txt', 'a')")
    write("log.txt", "old")
    assert play("agent=bot.py:Bot episodes=2") == [LEFT, LEFT]
    assert play("agent=bot.py:Bot episodes=2") == []
    assert Path("log.txt").read_text() == "oldxx"


def test_it_reads_what_it_has_just_written_itself_or_through_a_program(play):
    write("plan.txt", "left")
    write_agent("bot.py", "open('plan.txt').read()", "os.system('printf right > plan.txt')")
    write_agent("own.py", "open('plan.txt').read()", "pathlib.Path('plan.txt').write_text('left')")
    assert [play(f"agent={name}.py:Bot") for name in ("bot", "own", "bot", "own")] == [[RIGHT], [LEFT], [], []]


@pytest.mark.parametrize("top", ["", "import time; time.sleep(0.25); open('sdaol'[::-1], 'a').write('x')"])
def test_no_state_outlives_an_episode_whether_loading_is_quick_or_slow(play, top):
    write("memory.py", "SEEN = []")
    move = "'right' if len(memory.SEEN.append(0) or memory.SEEN) < 150 else 'left'"
    write_agent("bot.py", move, f"import memory\n{top}")
    assert play("agent=bot.py:Bot seed=0-1 episodes=5 launcher.workers=1 -m") == [RIGHT] * 10
    if top:
        assert len(Path("loads").read_text()) == 4, "for its settings, for the trial, and once for each run"


def test_not_even_a_library_carries_state_to_the_next_run(play):
    write_agent(
        "bot.py",
        "'right' if json.loads_so_far == 1 else 'left'",
        "json.loads_so_far = getattr(json, 'loads_so_far', 0) + 1",
    )
    assert play("agent=bot.py:Bot seed=0-2 launcher.workers=1 -m") == [RIGHT] * 3


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("run", "1,2"),
        ("module", "1,true"),
        ("arguments", "inf,null"),
        ("path", "inf,'inf'"),
        ("order", "{a:1,b:2},{b:2,a:1}"),
    ],
)
def test_any_argument_makes_another_run(play, name, values):
    write("bot.py", f"class Bot:\n    def __init__(self, {name}=0): pass\n    def choose(self, game): return 'left'")
    assert play(f"agent=bot.py:Bot agent.{name}={values} -m") == [LEFT, LEFT]


def test_a_file_that_an_argument_names_counts_wherever_it_lies(play, tmp_path_factory):
    file = tmp_path_factory.mktemp("elsewhere") / "way"
    write("bot.py", "class Bot:\n    def __init__(self, file=''): self.choose = lambda game: open(file).read()")
    for move, score in (("left", LEFT), ("right", RIGHT)):
        file.write_text(move)
        assert play(f"agent=bot.py:Bot agent.file={file}") == [score]


def paused_sweep(move, top=""):
    """A sweep of three runs, the first of which waits in its sixth tick until the file `go` exists."""
    wait = "import time\ndef wait():\n    open('waits', 'w').close()\n"
    wait += "    while not os.access('go', os.F_OK): time.sleep(0.01)"  # paclab does not see this question
    write_agent("own/bot.py", f"'up' if game.tick < 5 else wait() or {move}", f"{top}\n{wait}")
    sweep = start_pipeline(ONCE, "agent=own/bot.py:Bot seed=0-2 episodes=2 launcher.workers=1 -m")
    wait_for(lambda: Path("waits").exists() or sweep.poll() is not None)
    return sweep


@pytest.mark.parametrize(
    ("move", "top"),
    [(READS["a computed name"][0], ""), ("(HERE / 'level1.txt').read_text()", "os.system('sleep 0.25')")],
    ids=["the source does not name it", "a program ran during a slow load"],
)
def test_an_edit_to_data_during_a_sweep_is_not_seen_even_if(play, move, top):
    write("own/level1.txt", "right")
    sweep = paused_sweep(move, top)
    write("own/level1.txt", "left")
    Path("go").touch()
    printed = sweep.communicate()[0]
    assert (sweep.returncode, only_tests().score.tolist()) == (0, [RIGHT] * 6), printed


@pytest.mark.parametrize("edit", [lambda path: path.write_text("broken ("), Path.unlink], ids=["edited", "deleted"])
def test_an_edit_during_a_sweep_reaches_none_of_its_runs(play, edit):
    write("own/first.py", "MOVE = 'ri'")
    write("own/rest.txt", "ght")
    sweep = paused_sweep("__import__('first').MOVE + (HERE / 'rest.txt').read_text()")
    for name in ("bot.py", "first.py", "rest.txt"):
        edit(Path("own", name))
    Path("go").touch()
    printed = sweep.communicate()[0]
    assert (sweep.returncode, only_tests().score.tolist()) == (0, [RIGHT] * 6), printed


def test_an_edit_that_a_c_library_may_have_read_fails_the_run(play):
    write("own/way.bin", "left")
    sweep = paused_sweep("pyarrow.OSFile(str(HERE / 'way.bin')).read().decode()", "import pyarrow")
    write("own/way.bin", "right")
    Path("go").touch()
    printed = finish(sweep, 1)
    assert "way.bin has changed since the sweep was planned" in printed and "3 failed" in printed, printed
    assert not logs()


def test_teams_and_fitness_functions_follow_their_data_and_keep_no_state(paclab):
    reading = "import pathlib\nCALLS = []\ndef read(n):\n    CALLS.append(n)\n"
    reading += "    return pathlib.Path(__file__).with_name(f'data{n}').read_text()\n"
    write("own/data.py", reading)
    write(
        "own/code.py",
        """
        import data
        class Team:
            def choose(self, match):
                return data.read(1) if len(data.CALLS) < 10 else None
        def fitness(results):
            return float(data.read(2)) * len(data.CALLS) + 0 * results.links
        """,
    )
    for move, value, forfeits in (("stop", "3", 0), ("up", "4", 4)):
        write("own/data1", move)
        write("own/data2", value)
        assert paclab(f"game=capture team=own/code.py rules.max_moves=20 episodes=4 out=team{value}")[0] == 0
        assert [log.forfeit.count() for log in logs(f"team{value}", "matches").values()] == [forfeits]
        assert paclab(QUICK, "evolution.fitness=own/code.py:fitness")[0] == 0
    assert sorted(log.best_fitness.tolist() for log in logs(name="generations").values()) == [[3] * 4, [4] * 4]


def test_a_fitness_function_that_draws_numbers_repeats(paclab):
    write("noisy.py", "import numpy\ndef fitness(results):\n    return numpy.random.random(len(results.links))")
    for out in ("one", "other"):
        assert paclab(QUICK, f"evolution.fitness=noisy.py:fitness out={out}")[0] == 0
    assert_same_logs("one", "other")
    assert [log.best_fitness.nunique() for log in logs("one", "generations").values()] == [4]


@pytest.mark.parametrize(
    ("settings", "line"),
    [("agent=slow.py:Bot", 3), ("agent=slow.py:Late", 6), (f"{QUICK} evolution.fitness=slow.py:fitness", 8)],
)
def test_code_that_never_answers_is_named_with_its_line(paclab, monkeypatch, settings, line):
    monkeypatch.setattr(process, "NOTICE_SECONDS", 0.5)
    write(
        "slow.py",
        """\
        class Bot:
            def choose(self, game):
                while True: pass
        class Late:
            def choose(self, game):
                return 'left' if game.tick < 9 else __import__('re').match('(a*)*b', 'a' * 99)
        def fitness(results):
            __import__('time').sleep(999)
        """,
    )
    code, printed = paclab(settings, "answer_seconds=1")
    assert code != 0
    assert f"It is at {Path.cwd()}/slow.py, line {line}." in printed
    assert f"slow.py, line {line}: no answer within 1 s. If it needs longer, raise answer_seconds." in printed


def test_the_limit_is_for_one_answer_and_not_for_an_episode(play):
    write_agent("bot.py", "(game.tick < 30 and time.sleep(0.05)) or 'left'", "import time")
    assert play("agent=bot.py:Bot answer_seconds=1") == [LEFT]


def test_a_sweep_leaves_no_copy_and_no_process_behind(play, tmp_path):
    write_agent("bot.py", "open('pid', 'w').write(str(os.getsid(0))) and 'left'")
    Path("temporary").mkdir()
    sweep = start_pipeline(ONCE, "agent=bot.py:Bot", env=os.environ | {"TMPDIR": str(tmp_path / "temporary")})
    assert (sweep.communicate() and sweep.returncode, list(Path("temporary").iterdir())) == (0, [])
    listing = ["ps", "-o", "stat=", "-s", Path("pid").read_text()]
    wait_for(lambda: set(subprocess.run(listing, capture_output=True, text=True).stdout.split()) <= {"Z", "Zs"})
