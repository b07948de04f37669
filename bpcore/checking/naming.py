"""Naming a mistake: which known way of going wrong gives exactly the student's numbers?"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations
from typing import Any, cast

import numpy as np

from bpcore.checking.answers import agree, as_answer, flat
from bpcore.checking.attempts import Attempt
from bpcore.checking.exercise import Exercise, Guess

ENOUGH_CASES = 3  # on fewer, a match may be chance


def explains(guess: Guess, attempts: list[Attempt]) -> bool:
    try:
        for tried in attempts:
            if (result := guess.function(*tried.case)) is None:  # it says nothing about this case
                continue
            guessed = as_answer(result, tried.exercise.nesting)
            if not agree(tried.answer, guessed, tried.exercise.tolerance):
                return False
    except (ValueError, IndexError):  # this mistake cannot be made on these shapes
        return False
    return True


def pairs_for(tried: Attempt) -> list[Guess]:
    """Two mistakes at once. To keep them few, the first place of the result must fit already."""
    exercise = tried.exercise

    def first_place(result: Any) -> Any:
        assert exercise.places
        return exercise.places(as_answer(result, exercise.nesting))[0][1]

    harmless, fitting = set(), set()
    for guess in exercise.combinable:
        with suppress(ValueError, IndexError, TypeError):
            place = first_place(guess.function(*tried.case))
            if agree(place, first_place(tried.expected)):
                harmless.add(guess)
            if agree(place, first_place(tried.answer)):
                fitting.add(guess)
    fitting |= {guess for guess in exercise.combinable if exercise.shuffled in guess.mistakes}

    pairs = []
    for first, second in combinations(exercise.combinable, 2):
        is_ruled_out = any(
            one in harmless and other not in fitting for one, other in permutations([first, second])
        )
        if first.mistakes != second.mistakes and not is_ruled_out:
            a, b = cast(partial[Any], first.function), cast(partial[Any], second.function)
            both = partial(a.func, a.args[0] + b.args[0])
            pairs.append(Guess(first.mistakes + second.mistakes, both))
    return pairs


def in_common(fitting: Sequence[tuple[str, ...]]) -> list[str]:
    """Where several guesses fit, only what all of them say is certain."""
    candidates = dict.fromkeys(fitting[0]) if fitting else {}
    return [mistake for mistake in candidates if all(mistake in other for other in fitting)]


def named_mistakes(
    exercise: Exercise, attempts: list[Attempt], guesses: Sequence[Guess]
) -> list[str]:
    answered = [tried for tried in attempts if tried.answer is not None]
    if len(answered) < ENOUGH_CASES or all(tried.right for tried in answered):
        return []
    answered.sort(key=lambda tried: tried.right)  # a wrong answer rules out more guesses, sooner
    square = [t for t in answered if not exercise.is_square or exercise.is_square(t.case)]
    others = [tried for tried in answered if tried not in square]
    fit_squares = [guess for guess in guesses if explains(guess, square)]
    if fitting := [guess.mistakes for guess in fit_squares if explains(guess, others)]:
        return in_common(fitting)

    # Code that confuses the two sizes does unforeseeable things wherever they differ.
    if len(square) >= ENOUGH_CASES and not square[0].right:
        mistakes = in_common([guess.mistakes for guess in fit_squares])
        mixes_up_sizes = any(tried.watch.error for tried in attempts) and len(mistakes) == 1
        if "transposed" in mistakes or mixes_up_sizes:
            return mistakes
    if exercise.shuffled and all(
        agree(np.sort(flat(tried.answer)), np.sort(flat(tried.expected))) for tried in answered
    ):
        return [exercise.shuffled]
    return []
