"""Running the environment's programs, and handing in work as a student would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from bpcore.editions import lessons


def run(program, *arguments, folder=Path(sys.executable).parent, **options):
    command = [shutil.which(program, path=folder), *map(str, arguments)]
    activated = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "PYTHONUTF8": "1"}
    options["env"] = os.environ | activated | options.get("env", {})
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def submit(course, student, lesson, *edits, language="en", solved=True, name=None):
    """An ordinary copy of a lesson, with some of its text replaced."""
    path = lessons(language, solved)[lesson]
    notebook = nbformat.read(path, 4)
    for old, new in edits:
        assert any(old in cell.source for cell in notebook.cells), old
        for cell in notebook.cells:
            cell.source = cell.source.replace(old, new)
    folder = course / "submitted" / student / path.stem
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / (name or path.name))
    return folder
