import os

import pytest
from hypothesis import settings

import bpcore

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    yield
    bpcore.set_language("en")


@pytest.fixture(scope="session")
def needs():
    """Skip where something optional is missing, except in CI, which installs everything."""

    def require(present, what):
        if not present:
            (pytest.fail if os.environ.get("BPCORE_NO_SKIPS") else pytest.skip)(f"needs {what}")

    return require
