import os
from pathlib import Path

import pytest
from helpers import Command, stop_pipelines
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
    """The pipeline's entry point, in an empty folder."""
    from pipeline.__main__ import main

    monkeypatch.chdir(tmp_path)
    return Command(main, capsys)


@pytest.fixture(autouse=True)
def no_pipeline_outlives_its_test():
    yield
    stop_pipelines()
