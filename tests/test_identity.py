"""What counts in a run's identity, and what does not."""

import msgspec
import pytest
from helpers import QUICK, logs, run_folders
from msgspec.structs import asdict, replace

from pipeline.agents import greedy
from pipeline.config.compose import compose_sweep
from pipeline.config.schema import Config
from pipeline.games import identify
from pipeline.learning import policy
from pipeline.sweep.plan import plan_sweep
from pipeline.teams import chokepoint
from sim.capture import maps
from sim.mazes.files import BUNDLED
from sim.pacman.inputs import vector

PACMAN, CAPTURE = "ghosts=aipac test_maze=small", "game=capture opponent=roles"


def setup_of(overrides):
    return plan_sweep(compose_sweep(overrides.split())).runs[0].setup


def with_new_setting(settings, value):
    """The same settings in a schema that has one more, whose default is 7."""
    schema = msgspec.defstruct("Later", [("novelty", int, 7)], bases=(type(settings),), frozen=True, kw_only=True)
    return schema(**asdict(settings), novelty=value)


@pytest.mark.parametrize("overrides", [PACMAN, "agent=fsm ghosts=astar", "agent=mcts", CAPTURE])
def test_a_new_setting_at_its_default_leaves_the_identity_alone_in_every_group(overrides, monkeypatch):
    monkeypatch.setattr(vector, "READS", (*vector.READS, "inputs.novelty"))
    monkeypatch.setattr("pipeline.games.pacman.check_reads", lambda config: None)  # only one config has that setting
    [config] = compose_sweep(overrides.split())
    run = identify(config)
    counted = {key.partition(".")[0] for key in run.settings}
    groups = [name for name in Config.__struct_fields__ if isinstance(getattr(config, name), msgspec.Struct)]
    for group in groups:
        neutral, other = (replace(config, **{group: with_new_setting(getattr(config, group), n)}) for n in (7, 8))
        assert identify(neutral).setup == run.setup, group
        assert (identify(other).setup != run.setup) == (group in counted), group
    assert [identify(with_new_setting(config, value)).setup == run.setup for value in (7, 8)] == [True, False]


@pytest.mark.parametrize(
    ("base", "overrides"),
    [
        (greedy, "agent=fsm"),
        (chokepoint, "game=capture team=alphabeta"),
        (chokepoint, "game=capture opponent=champion"),
        (maps, "game=capture team=qlearning"),
    ],
)
def test_a_part_takes_on_the_version_of_what_it_is_built_on(monkeypatch, base, overrides):
    before = setup_of(overrides)
    monkeypatch.setattr(base, "VERSION", base.VERSION + 1)
    assert setup_of(overrides) != before


def test_raising_the_networks_version_plays_a_saved_champion_again(paclab, monkeypatch):
    assert paclab(QUICK, "out=trained")[0] == 0
    command = f"agent=saved agent.run={run_folders('trained')[0]} episodes=1"
    assert ["1 played" in paclab.succeeds(command) for _ in range(2)] == [True, False]
    monkeypatch.setattr(policy, "VERSION", policy.VERSION + 1)
    assert "1 played" in paclab.succeeds(command)


THREE = "[" + ",".join(str(BUNDLED / f"levels/level{number}.txt") for number in (1, 2, 3)) + "]"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"maze={THREE} episodes=2", "maze has 3 mazes, but episodes=2"),
        (f"test_maze={THREE} episodes=2", "test_maze has 3 mazes, but episodes=2"),
        ("maze=random maze.count=5 episodes=4", "maze has 5 mazes"),
        (f"maze={THREE} rules.levels=2", "would play only the first 2"),
        ("maze=small +maze.width=41", "only for maze=random"),
        ("test_maze=small +test_maze.count=2", "only for test_maze=random"),
        ("game=capture +maze.height=20", "only for maze=random"),
    ],
)
def test_a_maze_or_a_size_that_would_not_be_played_is_refused(paclab, arguments, message):
    code, printed = paclab("agent=greedy" if "capture" not in arguments else "", arguments)
    assert (code, message in printed, run_folders()) == (2, True, [])


@pytest.mark.parametrize(
    ("switch", "idle"),
    [
        ("ghosts=aipac", "rules.blue_decay=0.1"),
        ("inputs.dots_walls_only=1", "inputs.window_radius=2"),
        ("evolution.random_search=true", "evolution.add_link=1 evolution.elitism=1 evolution.restart_after=1"),
        ("evolution.mutation_rate=0", "evolution.weight_perturbation=9 evolution.mutation_spread=2"),
        ("evolution.species=1", "evolution.compatibility_threshold=0.01 evolution.max_stagnation=1"),
        ("ghosts=aipac evolution.replicates=1", "evolution.scoring_method=minimum"),
        ("agent=fsm", "agent.sight=99"),
        ("agent=mcts agent.simulations=9", "agent.held_pellets=1 agent.haul_share=1 agent.hunt_horizon=1"),
        ("agent=greedy test_maze=small", "maze=default"),
    ],
)
def test_a_setting_that_another_switches_off_is_named_and_changes_no_game(paclab, switch, idle):
    assert paclab(QUICK, switch, "out=without")[0] == 0
    code, printed = paclab(QUICK, switch, idle)
    [notice] = [line for line in printed.splitlines() if "no effect" in line.lower()]
    assert all(setting.partition("=")[0] in notice for setting in idle.split())
    [one], [other] = logs("without").values(), logs().values()
    assert (code, one.actions.tolist()) == (0, other.actions.tolist())
