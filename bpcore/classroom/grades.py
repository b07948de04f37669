"""grades.csv with nbgrader's columns. Where nothing was marked, it has a reason and no zero."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, MissingEntry, Student
from nbgrader.plugins import ExportPlugin

from bpcore.classroom.class_mistakes import remarks_on

HEADER = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
    "raw_score,late_submission_penalty,score,max_score,not_marked"
)


class Grades(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        for folder in Path("submitted").glob("[!.]*/"):  # nbgrader knows only those that it marked
            gradebook.update_or_create_student(folder.name)
        rows = []
        for assignment in chosen(gradebook.assignments, "name", self.assignment):
            remarks = remarks_on(Path(), assignment.name)
            for student in chosen(gradebook.students, "id", self.student):
                marks = marks_of(gradebook, assignment.name, student.id, remarks)
                rows.append(particulars(assignment, student) | marks)
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, HEADER.split(","))
            writer.writeheader()
            writer.writerows(rows)


def chosen(entries: list[Any], key: str, wanted: list[Any]) -> list[Any]:
    """Those that --student or --assignment names, or else all."""
    return [entry for entry in entries if not wanted or getattr(entry, key) in map(str, wanted)]


def particulars(assignment: Assignment, student: Student) -> dict[str, Any]:
    return {
        "assignment": assignment.name,
        "duedate": assignment.duedate,
        "max_score": assignment.max_score,
        "student_id": student.id,
        "last_name": student.last_name,
        "first_name": student.first_name,
        "email": student.email,
    }


def marks_of(
    gradebook: Gradebook, assignment: str, student: str, remarks: list[str]
) -> dict[str, Any]:
    for remark in remarks:  # first, since the gradebook may hold a zero from a run that broke off
        if remark.startswith(f"{student}/{assignment}: NOT MARKED"):
            return {"not_marked": remark.partition(": ")[2]}
    try:
        work = gradebook.find_submission(assignment, student)
    except MissingEntry:
        return {"not_marked": f"autograde has seen no work in submitted/{student}/{assignment}"}
    return {
        "timestamp": work.timestamp,
        "raw_score": work.score,
        "late_submission_penalty": work.late_submission_penalty,
        "score": max(0.0, work.score - work.late_submission_penalty),
    }
