"""Putting what went wrong into words and small tables."""

import re
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from bpcore.checking.answers import Answer, agree, as_answer, close, flat, shape_of
from bpcore.checking.attempts import Attempt
from bpcore.checking.exercise import Exercise, Places
from bpcore.checking.locating import Fault
from bpcore.checking.report import Block
from bpcore.checking.their_code import Line
from bpcore.checking.tracing import RESULT
from bpcore.checking.watching import TooLong, Watch, line_of, their_frames
from bpcore.core import Array
from bpcore.language import say

SHOWN = 4  # rows and columns of a table


def comparable(tried: Attempt) -> bool:
    if tried.answer is None or shape_of(tried.answer) != shape_of(tried.expected):
        return False
    return bool(np.isfinite(flat(tried.answer)).all())


def quoted(lines: list[Line]) -> Block:
    places = [say("line_in", line=line.number, function=line.function) for line in lines]
    return Block(
        "\n".join(f"{p}:  {line.text[:200]}" for p, line in zip(places, lines, strict=True))
    )


def about_the_fault(fault: Fault) -> list[str]:
    parts = [say("one_line" if len(fault.lines) == 1 else "several_lines"), quoted(fault.lines)]
    if fault.right_before:
        parts.append(say("right_so_far", places=", ".join(fault.right_before)))
    if fault.wrong:
        name = fault.wrong.name
        if name == RESULT:
            name = f"{fault.wrong.lines[0].function}(…)"
        rows = [say("it_gave", name=name, numbers=first_numbers(fault.wrong.numbers))]
        right = first_numbers(fault.should_be)
        if fault.never_reached:
            what, layer = fault.never_reached
            where = say("in_output_layer" if layer < 0 else "in_hidden_layer", number=layer + 1)
            rows.append(say("never_reached", what=say(f"of_{what}"), where=where, numbers=right))
        elif right:
            rows.append(say("should_give", numbers=right))
        parts.append(Block("\n".join(rows)))
    return parts


def first_numbers(numbers: list[float]) -> str:
    return ", ".join(f"{number:z.6g}" for number in numbers[:6]) + (", …" if numbers[6:] else "")


def plain_things(attempts: list[Attempt]) -> list[str]:
    """What a teacher would notice at a glance, if it holds in every case."""
    if all(map(is_reversed, attempts)):
        return [say("reversed_list")]
    if not all(map(comparable, attempts)):
        return []
    got = flat([tried.answer for tried in attempts])
    expected = flat([tried.expected for tried in attempts])
    for digits in range(2, 7):
        if (got == got.round(digits)).all() and np.abs(got - expected).max() < 3 * 10**-digits:
            return [say("rounded", digits=digits)]
    if all(map(left_the_weights, attempts)):
        return [say("weights_unchanged")]
    factor = float(got @ expected / (expected @ expected))
    if len(got) > 2 and factor and close(got / factor, expected).all():
        if np.isclose(factor, -1):
            return [say("always_negated")]
        if factor > 0:
            key = "always_too_large" if factor > 1 else "always_too_small"
            return [say(key, factor=f"{max(factor, 1 / factor):.4g}")]
    return []


def is_reversed(tried: Attempt) -> bool:
    return isinstance(tried.answer, list) and tried.accepts(tried.answer[::-1])


def left_the_weights(tried: Attempt) -> bool:
    if "weights" not in (given := arguments(tried)):
        return False
    weights = flat(given["weights"])
    return np.array_equal(flat(tried.answer)[: len(weights)], weights)


def places_in(exercise: Exercise, answer: Answer) -> Places:
    if exercise.places:
        return exercise.places(answer)
    if exercise.nesting:
        return [(f"{say('place_result')} [{i}]", part) for i, part in enumerate(answer)]
    return [(say("place_result"), answer)]


def first_difference(tried: Attempt, line_is_known: bool) -> list[str]:
    exercise, parts = tried.exercise, []
    theirs, ours = places_in(exercise, tried.answer), places_in(exercise, tried.expected)
    agreeing: list[str] = []
    for (place, got), (_, expected) in zip(theirs, ours, strict=True):
        if not agree(got, expected, exercise.tolerance):
            break
        agreeing.append(place)
    if case := "\n".join(f"{name} = {written(v)}" for name, v in arguments(tried).items()):
        parts += [say("smallest_case"), Block(case)]
    if agreeing and not line_is_known:
        parts.append(say("right_so_far", places="; ".join(agreeing)))
    if len(ours) > 1:
        parts.append(say("first_difference", place=place))
    return [*parts, table(expected, got), *their_prints(tried.watch)]


def written(value: Any) -> str:
    if isinstance(value, list):
        text = "[" + ", ".join(map(written, value)) + "]"
    elif isinstance(value, np.ndarray):
        text = written(value.tolist())
    elif isinstance(value, float):
        text = f"{value:.6g}"
    else:
        text = getattr(value, "__name__", str(value))
    return text if len(text) < 160 else say("of_shape", shape=size_of(value))


def size_of(value: Any) -> str:
    """A value's shape if it has one, and a number itself."""
    if isinstance(value, int | float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray):
        return "[" + ", ".join(size_of(item) for item in value[:5]) + "]"
    if isinstance(value, np.ndarray | list | tuple):
        with suppress(ValueError, TypeError):
            kind = "" if isinstance(value, np.ndarray) else f"{type(value).__name__} "
            return f"{kind}{as_answer(value, 0).shape}"
        return f"({len(value)}, …)"
    return value[:80] if isinstance(value, str) else type(value).__name__


def arguments(tried: Attempt) -> dict[str, Any]:
    return dict(zip(tried.exercise.parameters, tried.case, strict=True))


def table(expected: Array, got: Array) -> Block:
    """Expected beside got, cut to a few rows and columns around the first difference."""
    expected, got = np.atleast_2d(expected, got)
    differs = ~close(got, expected)
    first_row, first_column = np.maximum(np.argwhere(differs)[0] + 1 - SHOWN, 0)
    rows = range(len(got))[first_row : first_row + SHOWN]
    columns = range(got.shape[1])[first_column : first_column + SHOWN]
    largest = max(abs(got[place] - expected[place]) for place in product(rows, columns))
    digits = 4 if largest > 1e-3 else 8

    def cell(value: float, marked: bool = False) -> str:
        return f"{value:z{digits + 6}.{digits}g}{'◂' if marked else ' '}"

    width = len(columns) * (digits + 7) - 1
    lines = [f"{say('expected'):>{width}}  │{say('got'):>{width}}"]
    for row in rows:
        left = "".join(cell(expected[row, column]) for column in columns)
        right = "".join(cell(got[row, column], differs[row, column]) for column in columns)
        lines.append(f"{left} │{right}")
    if len(rows) * len(columns) < expected.size:
        lines.append("…")
    return Block("\n".join(lines))


def their_prints(watch: Watch) -> list[str]:
    lines = [line[:100] for line in watch.output.getvalue().splitlines()[:3]]
    return [say("you_printed"), Block("\n".join(lines))] if lines else []


def about_the_error(watch: Watch) -> list[str]:
    error = watch.error
    assert error is not None
    if isinstance(error, TooLong):
        parts = [say("too_long", seconds=watch.seconds)]
    else:
        parts = [say("raised", error=f"{type(error).__name__}: {error}"[:300])]
    if frames := their_frames(error):
        frame, number = frames[-1]
        line = line_of(frame, number)
        names = [name for name in re.findall(r"\w+", line.text) if name in frame.f_locals]
        sizes = ", ".join(f"{n}: {size_of(frame.f_locals[n])}" for n in dict.fromkeys(names))
        parts += [say("at_line"), Block(f"{quoted([line])}\n{sizes[:200]}".strip())]
    if is_ragged(error):
        parts.append(say("ragged"))
    return parts + their_prints(watch)


def is_ragged(error: BaseException | None) -> bool:
    return isinstance(error, ValueError) and "inhomogeneous" in str(error)


def breakdown(name: str, tried: Attempt) -> list[str]:
    """Why this case gave nothing to compare."""
    sizes = ", ".join(f"{name}: {size_of(value)}" for name, value in arguments(tried).items())
    case = [say("shapes_of_case"), Block(sizes)] if sizes else []
    watch, expected = tried.watch, shape_text(tried.expected)
    if watch.error is not None:
        return about_the_error(watch) + case
    if watch.result is None:
        return [say("printed_instead" if watch.output.tell() else "returned_none")]
    if tried.answer is None:
        return [say("not_numbers", got=type(watch.result).__name__, expected=expected), *case]
    if shape_of(tried.answer) != shape_of(tried.expected):
        got = shape_text(tried.answer)
        return [say("wrong_shape", name=name, got=got, expected=expected), *case]
    return [say("not_finite"), *case]


def shape_text(answer: Answer) -> str:
    return str(shape_of(answer)).replace("()", say("one_number"))[:150]
