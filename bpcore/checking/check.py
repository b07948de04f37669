"""What students and graders call."""

import time
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from bpcore.arguments import require_value
from bpcore.checking import findings
from bpcore.checking.attempts import Attempt, attempts_of
from bpcore.checking.examining import examine
from bpcore.checking.exercise import Function
from bpcore.checking.helpers import judge_helpers
from bpcore.checking.lesson_cells import cell_that_defines
from bpcore.checking.method import loops_over_inputs, nudges
from bpcore.checking.report import Block, Report, explanations
from bpcore.checking.watching import their_frames
from bpcore.exercises import EXERCISES
from bpcore.language import say

MISTAKES_LINE = "ids: "  # for the table of a class's mistakes
SEARCH_SECONDS = 0.17  # of computing, after which a check stops looking for the line


@np.errstate(all="ignore")
def check(function: Function, name: str | None = None) -> Report:
    """Try a function on an exercise, which is found by the function's name unless one is given."""
    name = name or getattr(function, "__name__", None)
    if not callable(function) or name is None:
        return Report([say("not_a_function", got=type(function).__name__)], attempted=False)
    if name not in EXERCISES:
        nearest = ", ".join(get_close_matches(name, EXERCISES, n=2, cutoff=0))
        return Report([say("unknown_name", name=name, nearest=nearest)], attempted=False)
    exercise, deadline = EXERCISES[name], time.process_time() + SEARCH_SECONDS
    if exercise.forbids_nudging and nudges(function, exercise):
        return refused(name, "nudged")
    attempts = attempts_of(function, exercise)
    for obstacle in (not_ready, borrowing):
        if (report := obstacle(name, attempts)) is not None:
            return report
    right = sum(tried.right for tried in attempts)
    if right == len(exercise.cases):
        if exercise.forbids_loops and loops_over_inputs(attempts):
            return refused(name, "loop_over_inputs")
        return Report([say("passed", name=name, cases=right)], passed=True)

    headline = say("failed", name=name, right=right, cases=len(exercise.cases))
    helper, innocent = judge_helpers(name, attempts)
    if helper:
        report = check(helper)
        blame = say("helper_at_fault", name=name, helper=helper.__name__)
        return replace(report, parts=[headline, blame, *report.parts[1:]])
    report = examine(name, attempts, deadline, innocent)
    return replace(report, parts=[headline, *report.parts])


def refused(name: str, mistake: str, *more: str) -> Report:
    return Report([say("refused", name=name), *more, *explanations([mistake])], mistakes=[mistake])


def not_ready(name: str, attempts: list[Attempt]) -> Report | None:
    """A blank, or a cell that has not run, is no failure."""
    error = attempts[0].watch.error
    if error and all(isinstance(tried.watch.error, NotImplementedError) for tried in attempts):
        frames = their_frames(error)
        blank = frames[-1][0].f_code.co_name if frames else name
        advice = [say("needs_first", name=blank)] if blank != name else []
        return Report([say("not_attempted", name=name), *advice], attempted=False)
    is_missing = isinstance(error, NameError) and not isinstance(error, UnboundLocalError)
    missing = getattr(error, "name", "") if is_missing else ""
    if missing and (line := cell_that_defines(missing, name)):
        parts = [say("not_checked", name=name), say("cell_not_run", name=missing), Block(line)]
        return Report([*parts, say("run_all_above")], attempted=False)
    return None


def borrowing(name: str, attempts: list[Attempt]) -> Report | None:
    function = attempts[0].function
    module = getattr(getattr(function, "func", function), "__module__", None) or ""
    if module.partition(".")[0] == "bpcore":
        return refused(name, "borrowed")
    for tried in attempts:
        for called, line in tried.watch.bpcore_calls.items():
            if called not in tried.exercise.may_call:
                report = refused(name, "borrowed", findings.quoted([line]))
                return replace(report, lines=[line.text] if line.text else [])
    return None


def assert_correct(function: Function, name: str | None = None) -> None:
    """For graders: raise an AssertionError that carries the report, unless the check passes."""
    if not (report := check(function, name)).passed:
        raise AssertionError(f"{report}\n{MISTAKES_LINE}{', '.join(report.mistakes) or '-'}")


def ready(function: Function) -> bool:
    """For a cell that builds on an exercise: does it pass? If not, tell the student."""
    is_function = callable(function) and hasattr(function, "__name__")
    require_value(is_function, "function", function, "the function itself, as in ready(average)")
    passed = check(function).passed
    if not passed:
        print(say("waiting_for", name=function.__name__))
    return passed
