"""What students and graders call."""

import dis
import inspect
import time
from dataclasses import replace
from difflib import get_close_matches
from types import FunctionType

import numpy as np

from bpcore.arguments import require
from bpcore.checking import findings
from bpcore.checking.answers import flat
from bpcore.checking.attempts import Attempt, attempts_of
from bpcore.checking.exercise import Exercise, Function, Objection
from bpcore.checking.lesson_cells import cell_that_defines
from bpcore.checking.locating import Fault, locate
from bpcore.checking.naming import named_mistakes, pairs_for
from bpcore.checking.report import Block, Report, explanations, ids
from bpcore.checking.their_code import functions_reached
from bpcore.checking.tracing import Trace
from bpcore.checking.watching import TooLong, Watch, line_of, their_frames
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
        return Report([say("passed", name=name, cases=right)], passed=True)

    headline = say("failed", name=name, right=right, cases=len(exercise.cases))
    if helper := faulty_helper(name, attempts):
        report = check(helper)
        blame = say("helper_at_fault", name=name, helper=helper.__name__)
        return replace(report, parts=[headline, blame, *report.parts[1:]])
    report = examine(name, attempts, deadline)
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


def nudges(function: Function, exercise: Exercise) -> bool:
    """Code that nudges meets many outputs that are almost, but not quite, the true one."""
    tried = Attempt(function, exercise, exercise.cases[3])
    if tried.answer is None or exercise.values is None:
        return False
    tried.run(trace := Trace())
    seen = np.array(list(trace.seen))
    milestones = exercise.values(*tried.case).milestones
    y = [numbers for what, _, numbers in milestones if what == "activations"][-1].item()
    loss = (y - tried.case[-1]) ** 2
    gaps = np.abs(seen[:, None] / [y, loss, loss / 2] - 1)
    return bool(np.sum((gaps > 1e-13) & (gaps < 1e-2)) >= len(flat(tried.expected)) - 2)


def faulty_helper(name: str, attempts: list[Attempt]) -> FunctionType | None:
    """An earlier exercise's function that fails its own check, and makes this one fail."""
    if isinstance(attempts[-1].watch.error, TooLong):
        return None
    for helper in reversed(functions_reached(attempts[0].function)):
        own_name, namespace = helper.__name__, helper.__globals__
        if own_name == name or own_name not in EXERCISES or namespace.get(own_name) is not helper:
            continue
        exercise = EXERCISES[own_name]
        is_of_this_lesson = exercise.right.__module__ == attempts[0].exercise.right.__module__
        if exercise.call:  # our function cannot stand in for theirs
            is_to_blame = is_of_this_lesson
        else:
            is_to_blame = passes_with(helper, exercise, attempts)
        own = attempts_of(helper, exercise) if is_to_blame else []
        # Another lesson may ask less of it, such as a sigmoid for single numbers.
        is_fair = is_of_this_lesson or not any(tried.watch.error for tried in own)
        if is_fair and not all(tried.right for tried in own):
            return helper
    return None


def passes_with(helper: FunctionType, exercise: Exercise, attempts: list[Attempt]) -> bool:
    """Is every case right once our function stands in for their helper?"""
    if list(inspect.signature(helper).parameters) != exercise.parameters:
        return False
    try:
        helper.__globals__[helper.__name__] = exercise.right
        return all(tried.passes(Watch()) for tried in attempts)
    finally:
        helper.__globals__[helper.__name__] = helper


def examine(name: str, attempts: list[Attempt], deadline: float) -> Report:
    exercise = attempts[0].exercise
    wrong = [tried for tried in attempts if not tried.right]
    if objections := [t.watch.error for t in wrong if isinstance(t.watch.error, Objection)]:
        mistakes = [str(objections[0])]
        return Report(explanations(mistakes), mistakes=mistakes)
    if isinstance(error := wrong[-1].watch.error, TooLong):
        lines = [line_of(*frame).text for frame in their_frames(error)[-1:]]
        return Report(findings.breakdown(name, wrong[-1]), lines=[*filter(None, lines)])

    differing = next((tried for tried in wrong if findings.comparable(tried)), None)
    broken = next((tried for tried in wrong if not findings.comparable(tried)), None)
    fault = fault_in(differing or wrong[0], attempts, deadline)
    mistakes = named_mistakes(exercise, attempts, exercise.guesses)
    if not mistakes and not (fault and fault.repaired):
        mistakes = named_mistakes(exercise, attempts, pairs_for(differing or wrong[0]))

    plain = findings.plain_things(attempts) if exercise.parameters else []
    parts = list(plain)
    if differing:
        parts += findings.first_difference(differing, line_is_known=bool(fault))
    if broken:
        parts += findings.breakdown(name, broken)
    if fault and findings.quoted(fault.lines) not in "".join(parts):
        parts += findings.about_the_fault(fault)
    parts += [say("leftover", name=leftover) for leftover in leftovers(attempts[0].function)]
    is_square, ragged = exercise.is_square, any(findings.is_ragged(t.watch.error) for t in wrong)
    if is_square and not ragged and not any(is_square(tried.case) for tried in wrong):
        parts.append(say("only_square"))
    parts += explanations(mistakes)
    if differing and exercise.parameters and not (mistakes or fault or plain):
        parts.append(say("cause_unknown"))
    lines = [line.text for line in fault.lines] if fault else []
    return Report(parts, mistakes=ids(mistakes), lines=lines)


def fault_in(shown: Attempt, attempts: list[Attempt], deadline: float) -> Fault | None:
    exercise = shown.exercise
    if not exercise.parameters:  # the numbers were worked out on paper
        return None
    in_turn = sorted(attempts, key=lambda tried: (tried is not shown, tried.right))

    def is_right() -> bool:
        """An edit may make a loop endless, so each run gets only so many lines."""
        return all(
            t.passes(Watch(most_lines=5 * t.watch.lines_run + 20 * t.expected_size + 1000))
            for t in in_turn
        )

    def run(watch: Watch) -> list[float]:
        answer = shown.run(watch)
        return [] if answer is None else flat(answer).tolist()

    values = exercise.values(*shown.case) if exercise.values else None
    fault = locate(functions_reached(shown.function), run, is_right, values, deadline)
    return fault if fault and all(line.text for line in fault.lines) else None


def leftovers(function: Function) -> list[str]:
    """Variables of other cells that their code reads, perhaps by a typo."""
    names = []
    for helper in functions_reached(function):
        codes = [helper.__code__]
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            read = [i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"]
            for name in filter(str.islower, read):
                value = helper.__globals__.get(name)
                if isinstance(value, int | float | list | np.ndarray) and name not in ("e", "pi"):
                    names.append(name)
    return list(dict.fromkeys(names))


def assert_correct(function: Function, name: str | None = None) -> None:
    """For graders: raise an AssertionError that carries the report, unless the check passes."""
    if not (report := check(function, name)).passed:
        raise AssertionError(f"{report}\n{MISTAKES_LINE}{', '.join(report.mistakes) or '-'}")


def ready(function: Function) -> bool:
    """For a cell that builds on an exercise: does it pass? If not, tell the student."""
    is_function = callable(function) and hasattr(function, "__name__")
    require(is_function, "function", repr(function), "the function itself, as in ready(average)")
    passed = check(function).passed
    if not passed:
        print(say("waiting_for", name=function.__name__))
    return passed
