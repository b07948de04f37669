"""All that can be said about a wrong answer, as one report."""

import ast
import dis
import inspect

import numpy as np

from bpcore.checking import findings
from bpcore.checking.answers import flat
from bpcore.checking.attempts import Attempt
from bpcore.checking.exercise import Function, Objection
from bpcore.checking.locating import MOST_LINES, Fault, locate, texts_of
from bpcore.checking.naming import named_mistakes, pairs_for
from bpcore.checking.report import Report, explanations, ids
from bpcore.checking.their_code import Line, functions_reached, tree_of
from bpcore.checking.watching import EDITED_SECONDS, TooLong, Watch, line_of, their_frames
from bpcore.language import say


def examine(name: str, attempts: list[Attempt], deadline: float, innocent: list[str]) -> Report:
    exercise = attempts[0].exercise
    wrong = [tried for tried in attempts if not tried.right]
    if objections := [t.watch.error for t in wrong if isinstance(t.watch.error, Objection)]:
        mistakes = [str(objections[0])]
        return Report(explanations(mistakes), mistakes=mistakes)
    if isinstance(error := wrong[-1].watch.error, TooLong):
        return about_an_endless_loop(error, wrong[-1].watch)

    differing = next((tried for tried in wrong if findings.comparable(tried)), None)
    broken = next((tried for tried in wrong if not findings.comparable(tried)), None)
    shown = differing or wrong[0]
    leftovers = reads_from_other_cells(shown.function)
    fault = fault_in(shown, attempts, deadline, innocent) or fault_by_a_typo(leftovers)
    mistakes = named_mistakes(exercise, attempts, exercise.guesses)
    if not mistakes and not (fault and fault.repaired):
        mistakes = named_mistakes(exercise, attempts, pairs_for(shown))
    plain = findings.plain_things(attempts) if exercise.parameters else []

    parts = plain + evidence(name, differing, broken, fault)
    parts += [say("leftover", name=leftover) for leftover in leftovers]
    if is_right_only_on_squares(wrong):
        parts.append(say("only_square"))
    parts += explanations(mistakes)
    if differing and exercise.parameters and not (mistakes or fault or plain):
        parts.append(say("cause_unknown"))
    return Report(parts, mistakes=ids(mistakes), lines=texts_of(fault))


def evidence(
    name: str, differing: Attempt | None, broken: Attempt | None, fault: Fault | None
) -> list[str]:
    """A case with other numbers, a case with none to compare, and the faulty line."""
    parts = []
    if differing:
        parts += findings.first_difference(differing, line_is_known=bool(fault))
    if broken:
        parts += findings.breakdown(name, broken)
    if fault and findings.quoted(fault.lines) not in "".join(parts):
        parts += findings.about_the_fault(fault)
    return parts


def is_right_only_on_squares(wrong: list[Attempt]) -> bool:
    is_square = wrong[0].exercise.is_square
    if not is_square or any(findings.is_ragged(tried.watch.error) for tried in wrong):
        return False
    return not any(is_square(tried.case) for tried in wrong)


def fault_in(
    shown: Attempt, attempts: list[Attempt], deadline: float, innocent: list[str]
) -> Fault | None:
    exercise = shown.exercise
    if not exercise.parameters:  # the numbers were worked out on paper
        return None
    in_turn = sorted(attempts, key=lambda tried: (tried is not shown, tried.right))

    def passes_now(tried: Attempt) -> bool:
        """An edit may make a loop endless, so each run gets only so many lines."""
        most_lines = 5 * tried.watch.lines_run + 20 * tried.expected_size + 1000
        return tried.passes(Watch(EDITED_SECONDS, most_lines))

    def is_right() -> bool:
        return all(map(passes_now, in_turn))

    def run(watch: Watch) -> list[float]:
        answer = shown.run(watch)
        return [] if answer is None else flat(answer).tolist()

    values = exercise.values(*shown.case) if exercise.values else None
    return locate(functions_reached(shown.function), run, is_right, values, deadline, innocent)


def fault_by_a_typo(leftovers: dict[str, Line]) -> Fault | None:
    lines = list(leftovers.values())
    return Fault(lines) if len(lines) == 1 and lines[0].text else None


def about_an_endless_loop(error: TooLong, watch: Watch) -> Report:
    lines = [line for line in endless_loop(error) if line.text]
    parts = [say("too_long", seconds=watch.seconds)]
    parts += findings.about_the_fault(Fault(lines)) if lines else []
    return Report(parts + findings.their_prints(watch), lines=[line.text for line in lines])


def endless_loop(error: TooLong) -> list[Line]:
    """The `while` that it was stopped in and the lines that steer it, or else the line itself."""
    lines = [*(line_of(*frame) for frame in their_frames(error)), *error.args]
    for line in reversed(lines):
        loops = [node for node in ast.walk(tree_of(line.file)) if isinstance(node, ast.While)]
        for loop in loops:
            if loop.lineno <= line.number <= (loop.end_lineno or 0):
                numbers = dict.fromkeys([loop.lineno, *steering_lines(loop)])
                return [line._replace(number=number) for number in numbers][:MOST_LINES]
    return lines[-1:]


def steering_lines(loop: ast.While) -> list[int]:
    """Where it sets the variables of its condition."""
    tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    return sorted(n.lineno for n in names if n.id in tested and isinstance(n.ctx, ast.Store))


def reads_from_other_cells(function: Function) -> dict[str, Line]:
    """Variables that their code reads but does not own, perhaps by a typo."""
    found = {}
    for helper in functions_reached(function):
        codes = [helper.__code__]
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            for step in dis.get_instructions(code):
                name = step.argval if step.opname == "LOAD_GLOBAL" else ""
                is_data = isinstance(helper.__globals__.get(name), int | float | list | np.ndarray)
                if is_data and name.islower() and name not in ("e", "pi") and step.positions:
                    number = step.positions.lineno or 0
                    found[name] = Line(code.co_filename, number, helper.__qualname__)
    return found
