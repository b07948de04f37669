"""Calling a student's function on one case, whatever it does."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from bpcore.checking.answers import Answer, agree, as_answer, flat
from bpcore.checking.exercise import Case, Exercise, Function
from bpcore.checking.watching import TooLong, Watch


class Attempt:
    def __init__(self, function: Function, exercise: Exercise, case: Case) -> None:
        self.function, self.exercise, self.case = function, exercise, case
        results = exercise.all_right(*case) if exercise.all_right else [exercise.right(*case)]
        self.accepted = [as_answer(result, exercise.nesting) for result in results]
        self.expected = self.accepted[0]
        self.expected_size = len(flat(self.expected))
        self.watch = Watch()
        self.answer = self.run(self.watch)  # None if the result cannot be read as arrays
        self.right = self.accepts(self.answer)

    def run(self, watch: Watch) -> Answer:
        arguments = deepcopy(self.case)

        def call() -> Any:
            if self.exercise.call:
                return self.exercise.call(self.function, *arguments)
            return self.function(*arguments)

        watch.run(call)
        if watch.result is not None:
            with suppress(TypeError, ValueError):
                return as_answer(watch.result, self.exercise.nesting)
        return None

    def accepts(self, answer: Answer) -> bool:
        tolerance = self.exercise.tolerance
        return answer is not None and any(agree(answer, a, tolerance) for a in self.accepted)

    def passes(self, watch: Watch) -> bool:
        """Once more, with their code as it is now."""
        return self.accepts(self.run(watch))


def attempts_of(function: Function, exercise: Exercise) -> list[Attempt]:
    """One for each case, but none after an endless loop."""
    attempts = []
    for case in exercise.cases:
        attempts.append(Attempt(function, exercise, case))
        if isinstance(attempts[-1].watch.error, TooLong):
            break
    return attempts
