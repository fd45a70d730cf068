"""The commands and code in the manual run, on small budgets."""

import re
import shlex

import pytest
from helpers import ROOT, documented_file, documented_files

import analysis.__main__
from pipeline.config.compose import compose_sweep
from sim.mazes.files import parse_text

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SMALL = "evolution.generations=2 evolution.population=8 evolution.validation_episodes=2 episodes=2"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
def test_a_pages_commands_and_code_run(paclab, page):
    for name in documented_files():
        documented_file(name)
    commands = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    for _, _, module, *words in (words for words in commands if words[:2] == ["python", "-m"]):
        if module == "analysis":
            assert analysis.__main__.main(words) == 0
        else:
            budget = "episodes=2" if "game=capture" in words else SMALL
            code, printed = paclab(words, budget, "episodes=20" if "test_maze.count=20" in words else "")
            assert code == 0, printed
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)


def test_the_documented_maze_loads():
    [text] = blocks(ROOT / "docs/rules.md", "text")
    assert parse_text(text).ceiling == 820


def test_the_documented_preset_is_a_sweep(tmp_path):
    [text] = blocks(ROOT / "docs/settings.md", "yaml")
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/mine.yaml").write_text(text)
    configs = compose_sweep(["experiment=mine"], multirun=False, config_dir=tmp_path)
    found = {
        (each.ai.name, each.control.moves, each.evolution.population, each.inputs.window_radius) for each in configs
    }
    assert (len(configs), found) == (20, {("windowed", "any", 50, 2), ("windowed", "any", 50, 4)})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_help_fits_a_screen(paclab, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match=r"^0$"):
        paclab.succeeds("--help")
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert any("seed=0-9" in line for line in lines)
