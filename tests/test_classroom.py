import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import nbformat

from bpcore.classroom.saving import before_saving
from bpcore.editions import NOTEBOOKS, lessons


def run(program, *arguments, folder=Path(sys.executable).parent, **options):
    command = [shutil.which(program, path=folder), *map(str, arguments)]
    activated = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "PYTHONUTF8": "1"}
    options["env"] = os.environ | activated | options.get("env", {})
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_starting_again_keeps_the_students_work(tmp_path):
    folder = tmp_path / "мой курс"
    run("bpcore", folder, "--no-launch", check=True)
    (folder / "04_lab.ipynb").write_text("my answers")
    (folder / "00_start.ipynb").unlink()
    said = run("bpcore", folder, "--no-launch", "--solutions", check=True).stdout
    assert (folder / "04_lab.ipynb").read_text() == "my answers"
    assert "kept your 04_lab.ipynb" in said and "copied 00_start.ipynb" in said
    refused = run("bpcore", folder / "04_lab.ipynb", "--no-launch")
    assert refused.returncode == 1 and "cannot be copied" in refused.stderr


def test_a_wheel_works_away_from_the_checkout(tmp_path, needs):
    needs(find_spec("hatchling"), 'hatchling, from the "dev" extra')
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    site = tmp_path / "site"
    subprocess.run([*pip, "--target", site, NOTEBOOKS.parent], check=True, capture_output=True)
    away = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)}, "check": True}
    run("bpcore", "--lang", "ru", "--solutions", "--no-launch", folder=site / "bin", **away)
    copied = sorted((tmp_path / "bpcore-ru-solutions").iterdir())
    assert [p.read_bytes() for p in copied] == [p.read_bytes() for p in lessons("ru", True)]
    code = "import bpcore; print(bpcore.editions.NOTEBOOKS); bpcore.solution('dot')"
    said = run("python", "-c", code, **away).stdout
    assert str(site) in said and "def dot" in said
    assert (site / "etc/jupyter/jupyter_server_config.d/bpcore.json").exists()


def test_saving_leaves_other_peoples_widgets_alone():
    view = "application/vnd.jupyter.widget-view+json"
    ours, theirs = {view: {}, "text/html": '<div class="bpcore-still">'}, {view: {}}
    cells = [{"outputs": [{"data": ours}, {"data": theirs}, {"text": ""}]}, {}]
    before_saving({"type": "notebook", "content": {"cells": cells}})
    assert view not in ours and view in theirs


def test_a_handout_has_its_pictures_and_formulas_and_needs_no_network(tmp_path, needs):
    needs(find_spec("latex2mathml"), 'latex2mathml, from the "teach" extra')
    run("bpcore-teach", "handout", "05", tmp_path, "--lang", "de", check=True)
    page = (tmp_path / "05_lab_investigations-de.html").read_text(encoding="utf-8")
    body = page.partition("<body")[2]
    assert len(re.findall(r'<img[^>]* src="data:image', body)) == 5
    assert "<math" in body and "$" not in body
    assert not re.search(r'<script|(src|href)="http', page)
    assert "No lesson '9'" in run("bpcore-teach", "handout", "9", tmp_path).stderr


def test_nbgrader_marks_a_right_a_wrong_and_a_blank_submission(tmp_path, needs):
    needs(find_spec("nbgrader"), 'nbgrader, from the "teach" extra')
    from nbgrader.api import Gradebook

    name = "03_gradient_task"
    run("bpcore-teach", "marking", tmp_path, check=True)
    run("nbgrader", "generate_assignment", name, cwd=tmp_path, check=True)
    released = (tmp_path / "release" / name / f"{name}.ipynb").read_text(encoding="utf-8")
    assert "SOLUTION" not in released
    solved = {cell.id: cell.source for cell in nbformat.read(lessons("en", True)[3], 4).cells}
    for student in ("right", "wrong", "blank"):
        notebook = json.loads(released)
        for cell in notebook["cells"]:
            if student != "blank" and cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = solved[cell["id"]]
                if student == "wrong":
                    cell["source"] = cell["source"].replace(
                        "output_weights[j] * a[j] * (1", "a[j] * (1"
                    )
        (folder := tmp_path / "submitted" / student / name).mkdir(parents=True)
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook))
    run("nbgrader", "autograde", name, cwd=tmp_path, check=True)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        scores = {work.student_id: work.score for work in book.assignment_submissions(name)}
    assert scores == {"right": 5, "wrong": 3, "blank": 0}
