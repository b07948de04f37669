"""A solved lesson as a source notebook for nbgrader, and the test of the lab's result."""

from pathlib import Path
from typing import Any

import nbformat

from bpcore.checking.check import check
from bpcore.lab import TARGET, align, gap
from bpcore.language import say
from bpcore.network import Network

RESULT = "result"  # the cell of lesson 04 that trains
# A lesson's main task carries most of its points. Every other exercise has one.
POINTS = {
    "03_gradient_task": {"backprop_gradients": 10},
    "04_lab": {"train_step": 6, "NeuralNetwork": 6, RESULT: 10},
    "07_autograd": {"backward": 7},
    "08_digits": {"digit_gradients": 6},
}
RESULT_TEST = """from bpcore.classroom.marking import assert_reached

assert_reached(globals())"""
CONFIG = '''"""Lets nbgrader mark any copy of a lesson, under any name, and .py files too."""

import sys
from pathlib import Path

from bpcore.classroom import intake

c = get_config()  # noqa: F821
c.ExportApp.plugin_class = "bpcore.classroom.grades.Grades"
if "autograde" in sys.argv:
    c.CourseDirectory.submitted_directory = intake.PREPARED
    intake.prepare_all(Path(__file__).parent)
'''


def grading(grade_id: str, points: int = 0) -> dict[str, object]:
    """A cell with points is a test, and one without is the student's to fill in."""
    fields = {"schema_version": 3, "grade_id": grade_id, "task": False}
    if points:
        return fields | {"grade": True, "locked": True, "solution": False, "points": points}
    return fields | {"grade": False, "locked": False, "solution": True}


def source_notebook(lesson: Path) -> str:
    notebook = nbformat.reads(lesson.read_text(encoding="utf-8"), as_version=4)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "spoiler" in tags:
            cell.metadata.jupyter = {"source_hidden": True}
        if "exercise" in tags:
            cell.metadata.nbgrader = grading(cell.id)
            code = f'import bpcore\n\nbpcore.assert_correct({cell.id}, "{cell.id}")'
        elif cell.id == RESULT:
            code = RESULT_TEST
        else:
            continue
        test = nbformat.v4.new_code_cell(code, id=f"test-{cell.id}")
        test.metadata.nbgrader = grading(test.id, POINTS.get(lesson.stem, {}).get(cell.id, 1))
        cells.append(test)
    notebook.cells = cells
    return nbformat.writes(notebook) + "\n"


def assert_reached(notebook: dict[str, Any]) -> None:
    """`marking_keys` is set while marking. Until then, the student's own choice of data counts."""
    trained = notebook.get("trained")
    if type(trained).__name__ != "NeuralNetwork":
        raise AssertionError(say("result_missing"))
    if not check(type(trained)):  # the weights may have been put in from anywhere
        raise AssertionError(say("result_not_own"))
    keys = [Network(weights) for weights in notebook.get("marking_keys", [])]
    keys = keys or [notebook.get("required_network", TARGET)]
    nearest = min(gap(align(trained, key), key) for key in keys)
    if nearest > 0.01:
        raise AssertionError(say("result_other", gap=nearest))
