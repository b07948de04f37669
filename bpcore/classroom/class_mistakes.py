"""After marking: which mistakes the class made, and how often."""

from collections import Counter
from pathlib import Path

from bpcore.checking.check import MISTAKES_LINE
from bpcore.classroom.intake import PREPARED, REMARKS, is_test, read_notebook
from bpcore.language import messages


def causes_of(error: dict[str, str]) -> list[str]:
    report, found, ids = error["evalue"].rpartition(f"\n{MISTAKES_LINE}")
    if error["ename"] == "NameError":
        return ["(missing, or a syntax error)"]
    if report.startswith("○"):
        return ["(blank, or waits for another exercise)"]
    return ids.split(", ") if found and ids != "-" else ["(other)"]


def mistakes_table(course: Path, assignment: str) -> str:
    notebooks = sorted(course.glob(f"autograded/*/{assignment}/*.ipynb"))
    if not notebooks:
        raise ValueError(
            f"Nothing is marked yet. In {course.resolve()}, run: nbgrader autograde {assignment}"
        )
    counts: Counter[tuple[str, str]] = Counter()
    for cell in (cell for path in notebooks for cell in read_notebook(path).cells):
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and is_test(cell):
            exercise = cell.metadata.nbgrader.grade_id.removeprefix("test-")
            counts.update((exercise, cause) for cause in causes_of(errors[0]))

    lines = [
        f"{assignment}: {len(notebooks)} submissions marked",
        "",
        f"students  {'exercise':26}mistake",
    ]
    for (exercise, cause), count in counts.most_common():
        meaning = messages("en").get(f"mistake_{cause}", "").partition(". ")[0]
        lines.append(f"{count:8}  {exercise:26}{cause:26}{meaning}".rstrip())
    return "\n".join([*lines, "", *remarks_on(course, assignment)]).strip()


def remarks_on(course: Path, assignment: str) -> list[str]:
    path = course / PREPARED / REMARKS
    remarks = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    remarks = [line for line in remarks if f"/{assignment}:" in line or "must lie in" in line]
    for folder in sorted(course.glob(f"{PREPARED}/*/{assignment}")):
        place = folder.relative_to(course / PREPARED)
        if not (course / "autograded" / place).exists():
            reason = "autograde has not run on it, or its kernel died"
            remarks.append(f"{place.as_posix()}: NOT MARKED: {reason}")
    return remarks
