"""The two things that pyproject.toml cannot say."""

import sys

from setuptools import Distribution, setup

# An old Python comes with an old pip, which would give a puzzling error.
if sys.version_info < (3, 11):  # noqa: UP036 (this must run on older ones)
    sys.exit(
        f"bpcore needs Python 3.11 or later, and this is {sys.version.split()[0]}. Install a newer "
        "one from python.org, delete the folder .venv, and try again in a new terminal."
    )


class WithData(Distribution):
    """An editable install asks for `has_data`, and otherwise leaves out the server extension."""

    has_data = Distribution.has_data_files


setup(distclass=WithData)
