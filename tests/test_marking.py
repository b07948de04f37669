import csv
import re
import shutil
from importlib.util import find_spec

import nbformat
import pytest
from commands import run, submit
from nbclient import NotebookClient

from bpcore.editions import lessons

WRONG_SIGN = "2 * (y - target) * y * (1 - y)", "2 * (target - y) * y * (1 - y)"
ALIASES = "\n".join(
    f"{name} = bpcore.backprop_gradients"
    for name in ["output_delta", "hidden_deltas", "backprop_gradients", "repaired_gradients"]
)
SOLVED_BY_BPCORE = """trained = NeuralNetwork([3, 3, 2])
trained.weights = lab.solve(lab_x, lab_y).weights"""


@pytest.fixture
def course(tmp_path, needs):
    needs(find_spec("nbgrader"), 'nbgrader, from the "teach" extra')
    run("bpcore-teach", "marking", tmp_path, check=True)
    return tmp_path


def exported(course, *options):
    run("nbgrader", "export", *options, cwd=course, check=True)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def marks(course, assignment):
    run("nbgrader", "generate_assignment", assignment, cwd=course, check=True)
    said = run("nbgrader", "autograde", assignment, cwd=course, check=True).stderr
    rows = exported(course)
    return {name: float(row["score"]) for name, row in rows.items() if row["score"]}, said


def submit_its_file(course, student, lesson, *edits):
    folder = submit(course, student, lesson, *edits)
    (path,) = folder.iterdir()
    notebook = nbformat.read(path, 4)
    (call,) = re.findall(r"bpcore\.hand_in\(.*\)", "\n".join(c.source for c in notebook.cells))
    notebook.cells.append(nbformat.v4.new_code_cell(call))
    NotebookClient(notebook).execute(cwd=folder)
    path.unlink()


def test_the_gradient_task_from_any_copy(course):
    name = "03_gradient_task"
    submit(course, "renamed", 3, language="de", name=f"{name} (1).ipynb")
    submit(course, "renamed", 3, solved=False)
    submit(course, "wrong", 3, WRONG_SIGN)
    submit(course, "alias", 3, ("bpcore.check(repaired_gradients)", ALIASES), solved=False)
    submit_its_file(course, "script", 3)
    (submit(course, "broken", 3) / f"{name}.ipynb").write_text("{")
    submit(course, "twice", 3, name="a.ipynb")
    submit(course, "Müller, Anna", 2)
    submit(course, "twice", 3, WRONG_SIGN, name="b.ipynb")

    scores, said = marks(course, name)
    assert scores == {"renamed": 14, "wrong": 1, "alias": 0, "script": 12}
    assert "SOLUTION" not in (course / "release" / name / f"{name}.ipynb").read_text("utf-8")
    assert re.search(r"broken.*NOT MARKED.*cannot be read", said) and "several versions" in said
    table = run("bpcore-teach", "mistakes", "03", course, check=True).stdout
    assert re.search(r"1  output_delta +sign +Reversed sign", table) and "NOT MARKED" in table
    shutil.rmtree(course / "autograded" / "alias")  # as nbgrader does when a kernel dies
    assert f"alias/{name}: NOT MARKED" in run("bpcore-teach", "mistakes", "03", course).stdout
    rows = exported(course, "--student", "['alias', 'broken', 'Müller, Anna']")
    assert [row["score"] for row in rows.values()] == ["", "", ""]
    assert "cannot be read" in rows["broken"]["not_marked"]
    assert "seen no work" in rows["Müller, Anna"]["not_marked"]
    run("nbgrader", "generate_feedback", name, "--student", "wrong", cwd=course, check=True)
    page = (course / "feedback" / "wrong" / name / f"{name}.html").read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml;base64") >= 4 and "widget-view" not in page


def test_the_labs_result_is_marked_on_the_students_own_variant(course):
    run("bpcore-teach", "variants", 1, course, "--secret", "winter", check=True)
    (course / "variants.csv").write_text("student;variant\nown;1\nidle;1\nother;1\nfake;1\n")
    theirs = 'choose("samples")', f"choose({str(course / 'data' / 'variant_01.csv')!r})"
    submit_its_file(course, "own", 4, theirs)
    submit(course, "idle", 4, ("trained = training_run()", "pass"))
    submit(course, "other", 4)
    submit(course, "unlisted", 4)
    submit(course, "fake", 4, theirs, ("trained = None", SOLVED_BY_BPCORE), solved=False)
    scores, said = marks(course, "04_lab")
    # The script holds neither the nudging nor the bug hunt.
    assert scores == {"own": 30, "idle": 22, "other": 22, "fake": 0}
    assert "unlisted/04_lab: NOT MARKED: variants.csv" in said


def test_a_course_of_the_first_release_is_marked_as_before(course, request):
    """Its source notebook has the old exercises, each with a one-argument test."""
    name = "03_gradient_task"
    (course / "nbgrader_config.py").unlink()
    old = request.path.parent / "released" / "nbgrader" / f"{name}.json"
    shutil.copy(old, course / "source" / name / f"{name}.ipynb")
    shutil.copy(old, submit(course, "right", 3) / lessons("en", True)[3].name)
    assert marks(course, name)[0] == {"right": 5}
