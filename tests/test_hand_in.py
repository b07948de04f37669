import re
import runpy
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import bpcore
from bpcore.editions import lessons

ANSWER = """
import math as m
from functools import reduce
from numpy import array
import bpcore

Vector = list[float]
START = array([0.0])
times = lambda a, b: a * b

def unused():
    pass

def add(a, b):
    return m.fsum([a, b])

plus = add

def dot(a: Vector, b):
    return reduce(plus, [times(p, q) for p, q in zip(a, b)], START[0])

def sigmoid(z):
    return bpcore.sigmoid(z)

def average(numbers):
    return 0
"""


@pytest.fixture
def student(tmp_path):
    (tmp_path / "work.py").write_text(ANSWER)
    return runpy.run_path(tmp_path / "work.py")


def test_the_file_holds_what_the_code_uses_and_no_more(student, tmp_path):
    bpcore.hand_in(student["dot"], tmp_path / "out.py")
    assert runpy.run_path(tmp_path / "out.py")["dot"]([1, 2], [3, 4]) == 11
    assert not re.search("unused|bpcore", (tmp_path / "out.py").read_text())


def test_it_overwrites_only_on_request(student, tmp_path):
    (path := tmp_path / "out.py").write_text("mine")
    with pytest.raises(FileExistsError):
        bpcore.hand_in(student["dot"], path)
    assert path.read_text() == "mine"
    bpcore.hand_in(student["dot"], path, overwrite=True)
    assert "def dot" in path.read_text()


@pytest.mark.parametrize(
    ("name", "why"), [("sigmoid", "uses bpcore"), ("average", "does not pass")]
)
def test_code_that_would_not_work_is_not_written(student, tmp_path, name, why):
    with pytest.raises(ValueError, match=why):
        bpcore.hand_in(student[name], tmp_path / "out.py")
    assert not (tmp_path / "out.py").exists()


@pytest.mark.parametrize(("lesson", "printed"), [(3, ""), (4, "5.0")])
def test_the_call_that_a_lesson_shows_works_in_that_lesson(lesson, printed, tmp_path):
    notebook = nbformat.read(lessons("en", solved=True)[lesson], 4)
    (call,) = re.findall(r"bpcore\.hand_in\(.*\)", "\n".join(c.source for c in notebook.cells))
    notebook.cells.append(nbformat.v4.new_code_cell(call))
    NotebookClient(notebook).execute(cwd=tmp_path)
    (script,) = tmp_path.glob("*.py")
    assert not re.search("bpcore|SOLUTION", script.read_text(encoding="utf-8"))
    assert printed in subprocess.check_output([sys.executable, script], text=True)
