"""Putting what went wrong into words and small tables."""

from typing import Any

import numpy as np

from bpcore.checking.attempts import Attempt, size_of, students_line
from bpcore.checking.exercise import Answer, Exercise, Places, agree, close, flat, shape_of
from bpcore.checking.report import Block
from bpcore.language import say
from bpcore.maths.arguments import Array

SHOWN = 4  # rows and columns of a table


def findings(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    """The first difference in the numbers, and the first case that gave nothing to compare."""
    parts = first_difference(exercise, [tried for tried in attempts if comparable(tried)])
    if broken := next((tried for tried in attempts if not comparable(tried)), None):
        sizes = ", ".join(f"{name}: {size_of(v)}" for name, v in arguments(exercise, broken))
        parts += [*breakdown(broken), say("shapes_of_case"), Block(sizes)]
    if {tried.right for tried in attempts if exercise.is_square(tried.case)} == {True}:
        parts.append(say("only_square"))
    return parts


def comparable(tried: Attempt) -> bool:
    if tried.answer is None or shape_of(tried.answer) != shape_of(tried.expected):
        return False
    return bool(np.isfinite(flat(tried.answer)).all())


def places_in(exercise: Exercise, answer: Answer) -> Places:
    if exercise.places:
        return exercise.places(answer)
    if exercise.nesting:
        return [(f"{say('place_result')} [{i}]", part) for i, part in enumerate(answer)]
    return [(say("place_result"), answer)]


def first_difference(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    by_place: dict[str, list[tuple[Attempt, Array, Array]]] = {}
    for tried in attempts:
        pairs = zip(places_in(exercise, tried.answer), places_in(exercise, tried.expected))
        for (place, got), (_, expected) in pairs:
            by_place.setdefault(place, [])
            if not agree(got, expected):
                by_place[place].append((tried, got, expected))
    for count, (place, differences) in enumerate(by_place.items()):
        if differences:
            tried, got, expected = differences[0]
            parts = [say("right_so_far", places="; ".join([*by_place][:count]))] if count else []
            parts += [say("first_difference", place=place)] if len(by_place) > 1 else []
            case = "\n".join(f"{name} = {written(v)}" for name, v in arguments(exercise, tried))
            parts += [say("smallest_case"), Block(case)]
            return [*parts, table(expected, got), *their_prints(tried)]
    return []


def written(value: Any) -> str:
    if isinstance(value, list):
        text = "[" + ", ".join(map(written, value)) + "]"
    elif isinstance(value, np.ndarray):
        text = written(value.tolist())
    else:
        text = (
            f"{value:.6g}" if isinstance(value, float) else getattr(value, "__name__", str(value))
        )
    return text if len(text) < 160 else say("of_shape", shape=size_of(value))


def arguments(exercise: Exercise, tried: Attempt) -> list[tuple[str, Any]]:
    return list(zip(exercise.parameters.split(), tried.case))


def table(expected: Array, got: Array) -> Block:
    """Expected beside got, cut to a few rows and columns around the first difference."""
    expected, got = np.atleast_2d(expected, got)
    differs = ~close(got, expected)
    row, column = (max(0, index + 1 - SHOWN) for index in np.argwhere(differs)[0])
    window = np.s_[row : row + SHOWN, column : column + SHOWN]
    digits = 4 if np.abs(got - expected)[window].max() > 1e-3 else 8

    def lines(title: str, values: Array, marks: Any) -> list[str]:
        rows = [
            "".join(f"{value:z{digits + 6}.{digits}g}{'◂' if mark else ' '}" for value, mark in row)
            for row in map(zip, values[window], marks[window])
        ]
        return [f"{title:>{len(rows[0]) - 1}} ", *rows]

    sides = lines(say("expected"), expected, differs & False), lines(say("got"), got, differs)
    text = "\n".join(f"{left:>{len(sides[0][0])}} │{right}" for left, right in zip(*sides))
    return Block(text + ("\n…" if expected[window].size < expected.size else ""))


def their_prints(tried: Attempt) -> list[str]:
    lines = [line[:100] for line in tried.printed.splitlines()[:3]]
    return [say("you_printed"), Block("\n".join(lines))] if lines else []


def breakdown(tried: Attempt) -> list[str]:
    if tried.error is not None:
        parts = [say("raised", error=f"{type(tried.error).__name__}: {tried.error}"[:300])]
        if where := students_line(tried.error):
            function, number, source, variables = where
            sizes = ", ".join(f"{name}: {size_of(value)}" for name, value in variables.items())
            code = Block(f"{source[:200]}\n{sizes[:200]}".strip())
            parts += [say("at_line", function=function, line=number), code]
        return parts + their_prints(tried)
    if tried.result is None:
        return [say("printed_instead" if tried.printed else "returned_none")]
    expected = shape_text(tried.expected)
    if tried.answer is None:
        return [say("not_numbers", got=type(tried.result).__name__, expected=expected)]
    if shape_of(tried.answer) != shape_of(tried.expected):
        return [say("wrong_shape", got=shape_text(tried.answer), expected=expected)]
    return [say("not_finite")]


def shape_text(answer: Answer) -> str:
    return str(shape_of(answer)).replace("()", say("one_number"))[:150]
