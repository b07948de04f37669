"""Naming a mistake: which known way of going wrong gives exactly the student's numbers?"""

import numpy as np

from bpcore.checking.attempts import Attempt
from bpcore.checking.exercise import Exercise, Guess, agree, as_answer, flat

ENOUGH_CASES = 3  # on fewer, a match may be chance


def explains(guess: Guess, exercise: Exercise, attempts: list[Attempt]) -> bool:
    try:
        return all(
            agree(tried.answer, as_answer(guess.function(*tried.case), exercise.nesting))
            for tried in attempts
        )
    except (ValueError, IndexError):  # this mistake cannot be made on these shapes
        return False


def common_ids(guesses: list[Guess]) -> list[str]:
    """Where several guesses fit, only what all of them say is certain."""
    return [id for id in dict.fromkeys(guesses[0].ids) if all(id in g.ids for g in guesses)]


def diagnose(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    answered = [tried for tried in attempts if tried.answer is not None]
    if len(answered) < ENOUGH_CASES or all(tried.right for tried in answered):
        return []
    square = [tried for tried in answered if exercise.is_square(tried.case)]
    square.sort(key=lambda tried: tried.right)  # a wrong answer rules out more guesses, sooner
    others = [tried for tried in answered if not exercise.is_square(tried.case)]
    fit_squares = []
    for guesses in exercise.guesses:
        fit_squares.append([guess for guess in guesses if explains(guess, exercise, square)])
        if fitting := [guess for guess in fit_squares[-1] if explains(guess, exercise, others)]:
            return common_ids(fitting)
    # Code that confuses the two sizes does unforeseeable things wherever they differ.
    # The square cases alone are less evidence, so they must name one mistake, or that confusion.
    if len(square) >= ENOUGH_CASES and not square[0].right and any(fit_squares):
        ids = common_ids(next(filter(None, fit_squares)))
        return ids if len(ids) == 1 or "transposed" in ids else []
    if exercise.shuffled and all(
        agree(np.sort(flat(tried.answer)), np.sort(flat(tried.expected))) for tried in answered
    ):
        return [exercise.shuffled]
    return []
