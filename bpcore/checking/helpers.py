"""Is the mistake in the function of an earlier exercise, which this one calls?"""

import inspect
from types import FunctionType

from bpcore.checking.attempts import Attempt, attempts_of
from bpcore.checking.exercise import Function
from bpcore.checking.their_code import functions_reached
from bpcore.checking.watching import TooLong, Watch
from bpcore.exercises import EXERCISES


def judge_helpers(name: str, attempts: list[Attempt]) -> tuple[FunctionType | None, list[str]]:
    """The helper that is to blame, if any, and the names of those that are not."""
    innocent: list[str] = []
    if isinstance(attempts[-1].watch.error, TooLong):
        return None, innocent
    for helper in reversed(functions_reached(attempts[0].function)):
        exercise = EXERCISES.get(helper.__name__)
        is_global = helper.__globals__.get(helper.__name__) is helper
        if not exercise or not is_global or helper.__name__ == name:
            continue
        is_of_this_lesson = exercise.right.__module__ == attempts[0].exercise.right.__module__
        has_our_signature = list(inspect.signature(helper).parameters) == exercise.parameters
        if not (is_of_this_lesson if exercise.call else has_our_signature):
            continue
        own = attempts_of(helper, exercise)
        # Another lesson may ask less of it, such as a sigmoid for single numbers.
        judged = [tried for tried in own if is_of_this_lesson or not tried.watch.error]
        if judged and all(tried.right for tried in judged):
            innocent.append(helper.__name__)
        elif judged == own and (exercise.call or passes_with(exercise.right, helper, attempts)):
            return helper, innocent
    return None, innocent


def passes_with(ours: Function, helper: FunctionType, attempts: list[Attempt]) -> bool:
    """Is every case right once our function stands in for their helper?"""
    try:
        helper.__globals__[helper.__name__] = ours
        return all(tried.passes(Watch()) for tried in attempts)
    finally:
        helper.__globals__[helper.__name__] = helper
