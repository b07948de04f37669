"""nbgrader on a class of 120, with an endless loop and a syntax error among them."""

import tempfile
import time
from pathlib import Path

from commands import run, submit

NAME = "03_gradient_task"
DELTA = "return 2 * (y - target) * y * (1 - y)"
SPECIAL = ["while True: pass", "return (2 *"]
USUAL = [DELTA, DELTA, "return (y - target) * y * (1 - y)", "return 2 * (y - target)"]


def main():
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        run("bpcore-teach", "marking", course, check=True)
        run("nbgrader", "generate_assignment", NAME, cwd=course, check=True)
        for number, line in enumerate((SPECIAL + USUAL * 30)[:120]):
            submit(
                course, f"s{number:03}", 3, (DELTA, line), language=["en", "de", "ru"][number % 3]
            )
        start = time.perf_counter()
        run("nbgrader", "autograde", NAME, cwd=course, check=True)
        print(f"autograde: {time.perf_counter() - start:.0f} s")
        print(run("bpcore-teach", "mistakes", "03", course, check=True).stdout)
