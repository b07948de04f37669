"""What students and graders call."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import numpy as np

from bpcore.checking.attempts import attempt, students_line
from bpcore.checking.diagnosis import diagnose
from bpcore.checking.findings import findings
from bpcore.checking.report import Report
from bpcore.language import say


@np.errstate(all="ignore")
def check(function: Callable[..., Any]) -> Report:
    """Try a function on its exercise, which is found by the function's name."""
    from bpcore.checking.exercises import EXERCISES  # drawing the cases would slow every import

    name = getattr(function, "__name__", None)
    if not callable(function) or name is None:
        return Report([say("not_a_function", got=type(function).__name__)], attempted=False)
    if name not in EXERCISES:
        nearest = ", ".join(get_close_matches(name, EXERCISES, n=2, cutoff=0))
        return Report([say("unknown_name", name=name, nearest=nearest)], attempted=False)
    exercise = EXERCISES[name]
    attempts = [attempt(function, exercise, case) for case in exercise.cases]

    error = attempts[0].error
    if error and all(isinstance(tried.error, NotImplementedError) for tried in attempts):
        unfinished = (students_line(error) or [name])[0]
        advice = [say("needs_first", name=unfinished)] if unfinished != name else []
        return Report([say("not_attempted", name=name), *advice], attempted=False)
    right = sum(tried.right for tried in attempts)
    if right == len(attempts):
        return Report([say("passed", name=name, cases=right)], passed=True)

    mistakes = diagnose(exercise, attempts)
    parts = [say("failed", name=name, right=right, cases=len(attempts))]
    parts += findings(exercise, attempts)
    parts += [f"➜ {say(f'mistake_{id}')}" for id in mistakes]
    if not mistakes and any(tried.answer is not None and not tried.right for tried in attempts):
        parts.append(say("cause_unknown"))
    return Report(parts, mistakes=mistakes)


def assert_correct(function: Callable[..., Any]) -> None:
    """For graders: raise an AssertionError that carries the report, unless the check passes."""
    if not (report := check(function)).passed:
        raise AssertionError(str(report))


def ready(function: Callable[..., Any]) -> bool:
    """For a cell that builds on an exercise: does it pass? If not, tell the student."""
    passed = check(function).passed
    if not passed:
        print(say("waiting_for", name=function.__name__))
    return passed
