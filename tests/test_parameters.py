"""AIPac's parameter files."""

import contextlib
import shutil
from pathlib import Path

import pytest
from helpers import load_maze, only_tests
from hypothesis import given
from hypothesis import strategies as st

from pipeline.config.aipac_names import AIPAC_NAMES
from pipeline.config.compose import compose_sweep
from sim.errors import InputError

FILE = "# mine\nAIType\tWindowed\nPopSize   40 # small\nNumberOfGhosts 2\nSurvivalRate 0.5\nNumBest 4\nVisDelay 3\n"


def composed(tmp_path, text, *overrides):
    path = tmp_path / "a=b (é).param"
    path.write_bytes(text.encode())
    return compose_sweep([f"params={path}", *overrides])[0]


def test_the_original_file_runs_as_shipped_with_its_maze(paclab, reference):
    shutil.copytree(reference / "aipac", "My AIPac (2017)")
    code, printed = paclab(["params=My AIPac (2017)/AIPac.param"], "evolution.generations=2 PopSize=8 episodes=2")
    assert code == 0
    [remark] = [line for line in printed.splitlines() if "no counterpart" in line]
    assert "YoungFitnessBonus" in remark
    assert only_tests()[["ai", "ghosts", "ceiling"]].to_numpy().tolist() == [["console", "aipac", 3040]] * 2
    assert load_maze(Path("My AIPac (2017)/AIPac.param")) == load_maze(reference / "aipac")
    [config] = compose_sweep([f"params={reference}/aipac/AIPac.param", "maze=small"])
    assert (config.maze.path, config.evolution.penalize_links, config.control.moves) == (None, True, "any")


@pytest.mark.parametrize("saved", ["\ufeff" + FILE, FILE.replace("\n", " \t\r\n\r\n"), FILE.upper(), FILE.lower()])
def test_a_file_as_people_save_it_gives_the_same_settings(tmp_path, saved):
    config = composed(tmp_path, saved)
    assert config == composed(tmp_path, FILE)
    assert (config.ai.name, config.evolution.population, config.ghosts.count, config.evolution.survival_rate) == (
        "windowed",
        40,
        2,
        0.5,
    )


def test_what_aipac_ignores_takes_effect_and_is_named(tmp_path, capsys):
    evolution = composed(tmp_path, "MutationRate 0.3\nChanceAddNode 0.2").evolution
    assert (evolution.mutation_rate, evolution.add_neuron, evolution.remove_link) == (0.3, 0.2, 0)
    assert "ignores or misapplies them: MutationRate, ChanceAddNode." in capsys.readouterr().err
    assert composed(tmp_path, FILE).evolution.remove_link == 0.05
    assert "misapplies" not in capsys.readouterr().err


def test_what_is_typed_wins(tmp_path):
    config = composed(tmp_path, FILE, "ai=global", "ghosts=none", "evolution.population=9")
    assert (config.ai.name, config.ghosts.count, config.evolution.population) == ("global", 0, 9)
    assert composed(tmp_path, FILE, "ghosts=astar").ghosts.count == 2
    assert compose_sweep(["ai=global", f"params={next(tmp_path.iterdir())}"])[0].ai.name == "global"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("PopSze 3", "line 8: unknown parameter 'PopSze'. Did you mean 'PopSize'"),
        ("popsize 50", "line 8: popsize is repeated from line 3"),
        ("Replicates", "line 8: Replicates has no value"),
        ("Replicates -2", r"line 8 \(Replicates\): evolution.replicates=-2 is not valid"),
        ("MutationRate 0,25", r"line 8 \(MutationRate\)"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        composed(tmp_path, FILE + line)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*AIPAC_NAMES, "x", "#"]),
            st.sampled_from(["0", "1", "-1", "4.5", "Vector", ""]) | st.text(max_size=4),
        ),
        max_size=4,
    )
)
def test_any_file_gives_settings_or_a_clear_error(tmp_path_factory, lines):
    with contextlib.suppress(InputError):
        assert composed(tmp_path_factory.mktemp("any"), "\n".join(map(" ".join, lines))).experiment == "aipac"
