"""From whatever a student handed in to a notebook that nbgrader can mark.

`submitted/` is never changed. The notebooks go to `prepared/`, with a list of what could not.
"""

import ast
import re
import shutil
import sys
import tokenize
from functools import cache
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from bpcore import lab
from bpcore.classroom.marking import RESULT, grading
from bpcore.files import write_new
from bpcore.tables.reading import text_of

PREPARED, REMARKS = "prepared", "remarks.txt"


class Unmarkable(Exception):
    pass


class Work(NamedTuple):
    path: Path
    cells: list[NotebookNode]
    attempted: list[str]


def read_notebook(path: Path) -> NotebookNode:
    return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade"))


def cells_of(path: Path) -> list[NotebookNode]:
    if path.suffix.lower() != ".py":
        return read_notebook(path).cells
    with tokenize.open(path) as file:
        code = file.read()
    ast.parse(code)  # one syntax error would fail every test in the file
    # As for an import, its main part does not run. Its data lies beside `__file__`.
    before = new_code_cell(f"__file__, __name__ = {path.name!r}, 'handed_in'")
    training = [new_code_cell("trained = training_run()")] if "def training_run" in code else []
    return [before, new_code_cell(code), *training]


def work_in(path: Path, names: list[str]) -> Work | None:
    """None if it defines none of the exercises."""
    cells = cells_of(path)
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    defined, attempted = False, []
    for name in names:
        own = [s for s in sources if re.search(rf"(?m)^(def {name}\(|class {name}\b|{name} *=)", s)]
        defined = defined or bool(own)
        if any("raise NotImplementedError" not in source for source in own):
            attempted.append(name)
    return Work(path, cells, attempted) if defined else None


def chosen_work(folder: Path, names: list[str]) -> tuple[Work, list[str]]:
    """The file with the most exercises attempted, and why other files could not be read."""
    works: list[Work] = []
    failures = []
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if re.search(r"(?i)\.(py|ipynb(\.\w+)?)$", path.name) and not is_hidden:
            try:
                if work := work_in(path, names):
                    works.append(work)
            except Exception as error:  # nbformat has many kinds of error for a broken file
                failures.append(
                    f"{path.name} cannot be read ({type(error).__name__}: {error!s:.80})"
                )
    if not works:
        files = ", ".join(path.name for path in sorted(folder.iterdir())) or "nothing"
        raise Unmarkable(
            "; ".join(failures) or f"no notebook or .py file of this lesson in: {files}"
        )

    def rank(work: Work) -> tuple[int, bool]:
        return len(work.attempted), work.path.suffix != ".py"

    best = [work for work in works if rank(work) == max(map(rank, works))]
    if len({"".join(c.source for c in work.cells if c.cell_type == "code") for work in best}) > 1:
        raise Unmarkable(
            f"several versions: {', '.join(work.path.name for work in best)}. Keep one"
        )
    return best[0], failures


def keys_for(course: Path, student: str, work: Work) -> list[list[list[list[float]]]]:
    """The weights that count: this student's variant, or without a list any that was issued."""

    def key_in(path: Path) -> list[list[list[float]]]:
        rows = [ast.literal_eval(row) for row in re.findall(r"\[.*\]", text_of(path))]
        return [rows[:3], rows[3:]]

    if (course / "variants.csv").exists():
        numbers = dict(
            re.findall(r'(?m)^"?(.*?)"? *[,;\t] *"?(\d+)"?\s*$', text_of(course / "variants.csv"))
        )
        if student not in numbers:
            raise Unmarkable("variants.csv has no line for this student")
        if not (path := course / "keys" / f"variant_{int(numbers[student]):02}.txt").exists():
            raise Unmarkable(f"the key keys/{path.name} is missing")
        return [key_in(path)]
    code = "\n".join(cell.source for cell in work.cells if cell.cell_type == "code")
    public = re.findall(r"""lab\.choose\((?:["'].*variant_)?0*([1-9]\d*)""", code)
    networks = [lab.TARGET, *(lab.variant(int(number))[0] for number in public[:1])]
    issued = map(key_in, sorted(course.glob("keys/variant_*.txt")))
    return [*([matrix.tolist() for matrix in net.weights] for net in networks), *issued]


def prepare(course: Path, folder: Path, source: Path) -> list[str]:
    """Their cells in their order, and then the tests. Returns remarks for the instructor."""
    template = read_notebook(source)
    tests = [cell for cell in template.cells if is_test(cell)]
    marked = [test.metadata.nbgrader.grade_id.removeprefix("test-") for test in tests]
    names = [name for name in marked if name != RESULT]
    work, remarks = chosen_work(folder, names)
    if work.path.suffix == ".py" and (missing := [n for n in names if n not in work.attempted]):
        remarks.append(f"marked from {work.path.name}, which does not hold {', '.join(missing)}")

    cells = [cell for cell in work.cells if not is_test(cell)]
    for cell in cells:
        cell.metadata = {"nbgrader": grading(cell.id)} if cell.get("id") in names else {}
    if RESULT in marked:
        cells.append(new_code_cell(f"marking_keys = {keys_for(course, folder.parent.name, work)}"))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook = new_notebook(cells=cells + tests, metadata=template.metadata)

    prepared = course / PREPARED / folder.parent.name / folder.name
    # nbgrader's own files, then their data. Other notebooks would only confuse it.
    no_notebooks = shutil.ignore_patterns("*.ipynb", ".*")
    shutil.copytree(work.path.parent, prepared, ignore=no_notebooks)
    for extra in [*folder.glob("timestamp.txt"), *course.glob("data/variant_*.csv")]:
        is_needed = extra.suffix == ".txt" or any(extra.name in cell.source for cell in cells)
        if is_needed and not (prepared / extra.name).exists():
            shutil.copy(extra, prepared)
    write_new({prepared / source.name: nbformat.writes(notebook)})
    return remarks


@cache  # nbgrader reads its configuration more than once
def prepare_all(course: Path) -> None:
    shutil.rmtree(course / PREPARED, ignore_errors=True)
    lines = []
    for path in sorted(course.glob("submitted/*")) + sorted(course.glob("submitted/*/*")):
        place, source = path.relative_to(course / "submitted"), course / "source" / path.name
        is_an_assignment = len(place.parts) == 2 and path.is_dir() and source.is_dir()
        is_a_student = len(place.parts) == 1 and path.is_dir() and any(path.iterdir())
        if is_a_student or path.name.startswith("."):
            continue
        try:
            if not is_an_assignment:
                raise Unmarkable("work must lie in submitted/STUDENT/ASSIGNMENT/")
            remarks = prepare(course, path, source / f"{path.name}.ipynb")
            lines += [f"{place.as_posix()}: {remark}" for remark in remarks]
        except (Unmarkable, OSError, ValueError) as reason:
            lines.append(f"{place.as_posix()}: NOT MARKED: {reason}")
    text = "".join(f"{line}\n" for line in lines)
    write_new({course / PREPARED / REMARKS: text})
    print(text, end="", file=sys.stderr)
