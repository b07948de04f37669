"""A pytest plugin, so that the notebooks are tested alike from whichever folder pytest starts."""

from pathlib import Path

import matplotlib.font_manager  # noqa: F401  (builds the font cache, whose warning would fail nbval)

from bpcore.editions import LESSON


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(Path(__file__).with_name("nbval.cfg"))


def pytest_ignore_collect(collection_path):
    is_stray = collection_path.suffix == ".ipynb" and not LESSON.fullmatch(collection_path.name)
    return True if is_stray else None
