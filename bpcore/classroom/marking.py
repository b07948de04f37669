"""A solved lesson as a source notebook for nbgrader: one point for each exercise."""

from pathlib import Path

import nbformat


def grading(grade_id: str, is_test: bool) -> dict[str, object]:
    fields = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
    return {"schema_version": 3, "grade_id": grade_id, **fields} | (
        {"points": 1} if is_test else {}
    )


def source_notebook(lesson: Path) -> str:
    notebook = nbformat.reads(lesson.read_text(encoding="utf-8"), as_version=4)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "exercise" in cell.metadata.get("tags", []):
            cell.metadata.nbgrader = grading(cell.id, is_test=False)
            test = nbformat.v4.new_code_cell(
                f"bpcore.assert_correct({cell.id})", id=f"test-{cell.id}"
            )
            test.metadata.nbgrader = grading(test.id, is_test=True)
            cells.append(test)
    notebook.cells = cells
    return nbformat.writes(notebook) + "\n"
