"""What a Hydra user types or puts in a file works, or gets a message with paclab's way."""

from pathlib import Path

import pytest
import yaml
from helpers import only_tests, run_folders
from msgspec.structs import replace

from pipeline.config import compose
from pipeline.config.compose import compose_sweep, read_sweep
from pipeline.sweep.idle import idle_keys, idle_keys_in_play
from pipeline.sweep.plan import plan_sweep

GLOBAL = "# @package _global_\n"


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()


def write(name, text):
    path = Path("own", f"{name}.yaml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def configs(line):
    return compose_sweep(line.split(), config_dir=Path("own"))


@pytest.mark.parametrize(
    ("hydras", "plain"),
    [
        ("+experiment=paper_ghosts", "experiment=paper_ghosts"),
        ("++episodes=3 +agent=fsm.yaml", "episodes=3 agent=fsm"),
        ("experiment=aipac test_maze=small ~experiment ~test_maze", ""),
        ("+maze@test_maze=small", "test_maze=small"),
        ("game=capture team@opponent=roles", "game=capture opponent=roles"),
        ("game=capture team=roles opponent=${team}", "game=capture team=roles opponent=roles"),
        ("hydra.run.dir=a hydra.job.chdir=false hydra/sweeper=basic", "out=a"),
        ("hydra.sweep.dir=a hydra/launcher=submitit_slurm", "out=a launcher=slurm"),
        ("+hydra.sweeper.params.episodes=1,2", "episodes=1,2"),
        ("agent=sort(greedy,fsm) seed=sort(2,1)", "agent=fsm,greedy seed=1,2"),
        ("evolution={population:9} evolution={elitism:2}", "evolution.population=9 evolution.elitism=2"),
        ("PopSize=8,9 evolution.population=7", "evolution.population=7"),
        ("maze=[a.lay,b.lay],[c.lay]", "maze.path=['a.lay','b.lay'],['c.lay']"),
        ("seed=${oc.env:UNSET,3} agent=${oc.env:AGENT} AIType=${oc.env:UNSET,Global}", "seed=3 agent=fsm ai=global"),
        ("episodes=4 seed=${episodes} maze=${oc.env:UNSET,m}/${seed}.lay", "episodes=4 seed=4 maze.path=m/4.lay"),
        ("agent=fsm out=${hydra:runtime.choices.agent}", "agent=fsm out=fsm"),
    ],
)
def test_hydras_spelling_gives_the_same_runs(monkeypatch, hydras, plain):
    monkeypatch.setenv("AGENT", "fsm")
    assert configs(hydras) == configs(plain)


@pytest.mark.parametrize(
    ("preset", "typed", "plain"),
    [
        ("hydra:\n  mode: MULTIRUN\n  sweeper:\n    params:\n      seed: 1,2,3", "", "seed=1-3"),
        ("hydra.sweeper.params: {agent: 'fsm,tour', +episodes: 'range(1,3)'}", "agent=fsm", "agent=fsm episodes=1,2"),
        ("agent: fsm\nagent.flash: 3\nPopSize: 9", "", "agent=fsm agent.flash=3 evolution.population=9"),
        ("rules: {name: mspacman}", "", "rules=mspacman"),
        ("game: capture\nseed: [4, 2]", "", "game=capture seed=4,2"),
        ("defaults:\n  - override /hydra/launcher: submitit_slurm\nhydra: {run: {dir: a}}", "", "launcher=slurm out=a"),
        ("defaults: [base, {override /agent: tour}]\nepisodes: 2", "", "agent=tour episodes=2 seed=5"),
        ("defaults: [_self_, base]\nepisodes: 2", "", "agent=fsm episodes=7 seed=5"),
        ("# @package evolution\npopulation: 9", "", "evolution.population=9"),
        ("maze: {path: a.lay}", "maze=small", "maze=small"),
        ("agent: {name: mcts, stride: 2}", "agent=fsm", "agent=fsm"),
        ("episodes: 2\nsweeps: [agent=fsm, agent=tour]", "seed=3", "agent=fsm,tour episodes=2 seed=3"),
    ],
)
def test_a_preset_is_a_saved_command_line(preset, typed, plain):
    write("experiment/base", "agent: fsm\nepisodes: 7\nseed: 5")
    write("experiment/mine", preset)
    unlabelled = [replace(config, experiment=None) for config in configs(f"experiment=mine {typed}")]
    assert unlabelled == configs(plain)


def test_an_agents_argument_named_run_is_no_path():
    Path("bot.py").write_text("class Bot:\n    def __init__(self, run=0):\n        pass\n")
    assert [config.agent.arguments["run"] for config in configs("agent=bot.py:Bot agent.run=1,2")] == [1, 2]
    Path("7").mkdir()
    assert configs("agent=saved agent.run=7")[0].agent.run == "7"


def test_a_presets_sweep_is_played(paclab):
    write("experiment/team/three", GLOBAL + "agent: greedy\nhydra:\n  sweeper:\n    params:\n      seed: 1,2,3")
    assert paclab("-cd own +experiment=team/three maze=small episodes=1 launcher.workers=1 -m")[0] == 0
    assert only_tests()[["agent", "seed"]].to_numpy().tolist() == [["greedy", 1], ["greedy", 2], ["greedy", 3]]


def test_hydras_options(paclab):
    assert paclab("-r -c job --resolve -p ghosts ghosts=astar") == (0, "name: astar\ncount: 4\nspeed: 1.0\n")
    assert list(yaml.safe_load_all(paclab.succeeds("hydra.mode=MULTIRUN seed=1,2 -c job -p seed"))) == [1, 2]


def test_now_is_one_moment_for_a_whole_sweep():
    write("experiment/mine", "sweeps: ['agent=fsm,tour', agent=greedy]")
    runs = configs("experiment=mine seed=0-2 out=${hydra:runtime.cwd}/${now:%H-%M-%S-%f}")
    [out] = {config.out for config in runs}
    assert (len(runs), Path(out).parent) == (9, Path.cwd())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-cn mine", "--config-dir DIR experiment=NAME"),
        ("--config-path own", "--config-dir DIR experiment=NAME"),
        ("--info", "--cfg job"),
        ("--cfg hydra", "--cfg job"),
        ("--resolve", "--cfg job"),
        ("-c job -p gosts", "Did you mean 'ghosts'?"),
        ("--run -m", "Leave one out"),
        ("-cd own -cd .", "one folder"),
        ("~ghosts", "ghosts=none"),
        ("~evolution.fitness", "evolution.fitness=null"),
        ("agent@team=fsm", "Write agent="),
        ("hydra/sweeper=optuna -m", "key=a,b"),
        ("hydra/launcher=ray", "launcher=slurm"),
        ("hydra.launcher.n_jobs=2", "launcher.workers"),
        ("hydra.sweep.subdir=x", "out=FOLDER"),
        ("hydra.searchpath=[a]", "--config-dir"),
        ("hydra.verbose=true", "Leave it out"),
        ("hydra.mode=RUN seed=0,1", "single run"),
        ("hydra.run.dir=a hydra.sweep.dir=b", "out=FOLDER"),
        ("out=${hydra:job.num}", "${seed}"),
        ("agent=${nothing}", "opponent=${team}"),
        ("seed=${oc.env:UNSET}", "'UNSET' not found"),
        ("out=???", "needs a value"),
        ("experiment=aipac,random_search", "Add -m"),
        ("evolution.add_link=interval(0,1) -m", "range(start,stop,step)"),
        ("episodes=tag(log,choice(1,2)) -m", "range(start,stop,step)"),
        ("episodes=range(1,5,0) -m", "cannot read"),
        ("episodes=shuffle(range(1,99999999999)) -m", "limit of 100,000 runs"),
        ("launcher=slurm launcher.sbatch={account:2024_001}", "launcher.sbatch.account=... by itself"),
        ("episodes=1,2 launcher.workers=${episodes} -m", "launcher.workers=1 and launcher.workers=2"),
        ("watch=false,true seed=0,1 -m", "watch=true shows a single run"),
    ],
)
def test_what_cannot_work_names_paclabs_way(paclab, arguments, message):
    code, printed = paclab(arguments)
    assert (code, printed.count("\n")) == (2, 1)
    assert message in printed


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("experiment/mine", "defaults:\n  - override /hydra/sweeper: optuna", "key=a,b"),
        ("experiment/mine", "hydra: {sweeper: {n_trials: 9, params: {seed: '1,2'}}}", "hydra.sweeper.n_trials"),
        ("experiment/mine", "sweeps: [+experiment=mine]", "names itself"),
        ("experiment/mine", "defaults: [mine]", "names itself"),
        ("experiment/mine", "sweeps: agent=fsm", "list of command lines"),
        ("experiment/mine", "evolution: {populaton: 3}", "mine.yaml: unknown setting 'evolution.populaton'"),
        ("experiment/mine", "episodes: 1\nepisodes: 2", "duplicate key episodes"),
        ("experiment/mine", "episodes: 1\n  seed: 2", "mine.yaml, line 2"),
        ("experiment/mine", "- agent=fsm", "key: value"),
        ("agent/mine", "name: greedy\nhydra: {mode: MULTIRUN}", "only from a preset"),
        ("agent/mine", "defaults: [mine]", "names itself"),
        ("agent/mine", GLOBAL + "agent: fsm", "`agent` is left without its settings"),
        ("agent/mine", GLOBAL + "agent.name: greedy\nrules.lives: 3", "would overwrite its rules.lives"),
    ],
)
def test_a_file_that_cannot_work_is_refused(paclab, name, text, message):
    write(name, text)
    code, printed = paclab("--config-dir own", name.replace("/", "="))
    assert (code, printed.count("\n")) == (2, 1)
    assert message in printed


def test_presets_with_different_launchers_are_refused(paclab):
    write("experiment/here", "episodes: 1")
    write("experiment/away", "defaults:\n  - override /launcher: slurm\nepisodes: 2")
    code, printed = paclab("--config-dir own experiment=here,away agent=greedy -m")
    assert (code, "launcher=local and launcher=slurm" in printed, run_folders()) == (2, True, [])


def test_a_package_line_counts_below_a_comment():
    write("ai/mine", "# Mine.\n" + GLOBAL + "ai.name: global\nevolution.population: 9")
    assert configs("ai=mine") == configs("ai=global evolution.population=9")


def test_files_that_are_never_read_are_named(paclab):
    for name in ("experiment/read", "top", "experiments/typo", "hydra/launcher/mine"):
        write(name, "episodes: 1")
    code, printed = paclab("--config-dir own --cfg job")
    assert code == 0
    assert "Not read: own/experiments/typo.yaml, own/hydra/launcher/mine.yaml, own/top.yaml." in printed


SLURM = {
    "partition": "a,b",
    "time": "1:30:00",
    "memory": "2048",
    "sbatch.account": "2024_001",
    "sbatch.dependency": "afterok:1:2",
    "sbatch.mail-user": "me@example.org",
    "sbatch.kill-on-invalid-dep": "yes",
    "sbatch.exclusive": "true",
    "sbatch.comment": "n${episodes}",
}


@pytest.mark.parametrize("source", ["typed", "preset", "sweeper", "launcher"])
def test_slurms_values_stay_as_written(monkeypatch, source):
    trees, typed_config = [], compose.typed_config
    local = {"launcher": {"name": "local", "workers": None}}
    monkeypatch.setattr(compose, "typed_config", lambda tree: trees.append(tree) or typed_config(tree | local))
    lines = [f"{key}: {text}\n" for key, text in SLURM.items()]
    write("experiment/preset", "launcher:\n" + "".join(f"  {line}" for line in ["name: slurm\n", *lines]))
    write("experiment/sweeper", "hydra.sweeper.params:\n" + "".join(f"  +launcher.{line}" for line in lines))
    write("launcher/mine", "defaults: [slurm, _self_]\n" + "".join(lines))
    commands = {
        "typed": "launcher=slurm " + " ".join(f"launcher.{key}={text}" for key, text in SLURM.items()),
        "preset": "experiment=preset",
        "sweeper": "experiment=sweeper launcher=slurm",
        "launcher": "launcher=mine",
    }
    configs(commands[source])
    [launcher] = [tree["launcher"] for tree in trees]
    found = launcher | {f"sbatch.{key}": value for key, value in launcher["sbatch"].items()}
    assert {key: found[key] for key in SLURM} == SLURM | {"sbatch.exclusive": True, "sbatch.comment": "n100"}


@pytest.mark.parametrize(
    ("line", "idle"),
    [
        ("agent=fsm ai=global", "ai"),
        ("agent=neat,fsm ai=global", ""),
        ("agent=greedy PopSize=50 rules.lives=9", "evolution.population rules.lives"),
        ("ghosts=none,aipac rules.lives=9", ""),
        ("ai=global inputs.window_radius=4", "inputs.window_radius"),
        ("game=capture referee.move_seconds=2", "referee.move_seconds"),
        ("ai.generations=5 evolution.generations=9", "ai.generations"),
        ("ai.generations=5 ai.generations_with_ghosts=5", "ai.generations_with_ghosts"),
        ("agent=fsm PopSize=5 episodes=${evolution.population}", ""),
        ("out=a seed=1 watch=false launcher=slurm launcher.cpus=2 maze=random maze.count=1", ""),
        ("+launcher.cpus=2 launcher.workers=1", "launcher.cpus"),
        ("agent=fsm experiment=aipac", "experiment"),
        ("agent=fsm,neat experiment=aipac", ""),
        ("experiment=paper_transfer seed=0 ai=vector maze=small", "maze"),
        ("experiment=search agent=fsm", "agent.stride evolution.population experiment"),
        ("experiment=search agent=neat,mcts", ""),
        ("rules=long", "rules.lives"),
        ("ai=few", ""),
        ("ai=few experiment=aipac", "evolution.population"),
    ],
)
def test_settings_without_effect_are_found(line, idle):
    write("experiment/search", "defaults: [aipac]\nagent: {name: mcts, stride: 2}\nevolution: {population: 9}")
    write("rules/long", "defaults: [aipac, _self_]\nlives: 9\nmax_ticks: 2000")
    write("ai/few", GLOBAL + "ai.name: global\nevolution.population: 9")
    sweep = read_sweep(line.split(), config_dir=Path("own"))
    assert idle_keys(sweep.written, plan_sweep(sweep.configs).runs) == idle.split()


def test_one_line_names_the_idle_settings(paclab):
    Path("row.lay").write_text("%%%%%%%\n%P....%\n%%%%%%%\n")
    plain = "agent=greedy maze.path=row.lay episodes=1"
    code, printed = paclab(plain, "ai=global ai.generations=3 rules.lives=9")
    assert (code, printed.count("no effect")) == (0, 1)
    assert "These settings have no effect on any run: ai, rules.lives.\n" in printed
    assert "no effect" not in paclab.succeeds(plain)


def test_play_has_no_use_for_an_agent():
    [config], written = read_sweep(["agent=fsm", "ai=global", "episodes=3", "ghosts=astar", "seed=2"])
    assert idle_keys_in_play(written, config) == ["agent", "ai", "episodes"]
