import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    if not os.environ.get("PACLAB_REFERENCE"):
        pytest.skip("PACLAB_REFERENCE does not name the folder of reference data")
    return Path(os.environ["PACLAB_REFERENCE"]).resolve()


@pytest.fixture
def paclab(tmp_path, monkeypatch, capsys):
    """Runs the pipeline's entry point in an empty folder, and gives its exit code and all that it printed."""
    from pipeline.__main__ import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main(
            [word for argument in arguments for word in (argument if isinstance(argument, list) else argument.split())]
        )
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return run
