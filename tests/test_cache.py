"""The cache of compiled code, tried on a copy of paclab's `sim` with one small kernel."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

KERNEL = "from sim.jit import kernel\nfrom sim.plain import NUMBER\n@kernel\ndef answer():\n    return NUMBER\n"
ASK = "from sim.probe import answer; print(answer(), 'loaded' if answer.stats.cache_hits else 'compiled')"


class Installation:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        shutil.copytree(ROOT / "sim/jit", folder / "sim/jit", ignore=shutil.ignore_patterns("__pycache__"))
        (folder / "sim/__init__.py").touch()
        (folder / "sim/probe.py").write_text(KERNEL)
        self.edit(1)

    def edit(self, number):
        """The file has no sign of being part of a kernel."""
        (self.folder / "sim/plain.py").write_text(f"NUMBER = {number}\n")

    def ask(self, code=ASK):
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.cache)}
        done = subprocess.run(
            [sys.executable, "-B", "-c", code], cwd=self.folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return (done.stderr + done.stdout).strip()


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)


def test_any_edit_is_compiled_afresh_and_old_folders_go(installation):
    for age in range(6):
        (other := installation.cache / f"{age:016x}").mkdir(parents=True)
        os.utime(other, (0, 1000 - age))
    (installation.cache / "users_own").mkdir()
    assert [installation.ask(), installation.ask()] == ["1 compiled", "1 loaded"]
    installation.edit(2)
    assert installation.ask() == "2 compiled"
    left = {path.name for path in installation.cache.iterdir()}
    assert len(left - {"users_own", *(f"{age:016x}" for age in range(4))}) == 1 and len(left) == 6


def test_an_edit_while_a_process_runs_leaves_nothing_stale(installation):
    assert installation.ask(f"import sim.jit; open('sim/plain.py', 'w').write('NUMBER = 2'); {ASK}") == "2 compiled"
    installation.edit(1)
    assert installation.ask() == "1 compiled"


def test_a_damaged_file_is_compiled_afresh(installation):
    installation.ask()
    [index], [data] = (installation.cache.glob(f"*/*/*.{suffix}") for suffix in ("nbi", "nbc"))
    index.write_bytes(index.read_bytes()[:40])
    assert installation.ask() == "1 compiled"
    content = bytearray(data.read_bytes())
    content[len(content) // 4] ^= 1
    data.write_bytes(content)
    assert [installation.ask(), installation.ask()] == ["1 compiled", "1 loaded"]


def test_a_folder_that_cannot_be_written_is_named_and_hides_no_edit(installation):
    installation.cache.touch()
    assert f"cannot write to {installation.cache}" in installation.ask()
    installation.edit(2)
    assert installation.ask().endswith("2 compiled")
    assert not list(installation.folder.rglob("*.nb?"))
