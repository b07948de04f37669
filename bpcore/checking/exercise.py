"""What an exercise consists of, and what it means for two answers to agree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bpcore.maths.arguments import Array

Case = tuple[Any, ...]
Answer = Any  # an array, or lists of arrays nested as deep as the exercise says
Places = list[tuple[str, Array]]


class Guess(NamedTuple):
    """A way to go wrong: the ids of its mistakes, and a function that makes them."""

    ids: tuple[str, ...]
    function: Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    parameters: str
    cases: Sequence[Case]  # the smallest first
    right: Callable[..., Any]
    guesses: Sequence[Sequence[Guess]]  # in rounds, the simplest explanations first
    nesting: int = 0
    places: Callable[[Answer], Places] | None = None  # named parts, in the order of computing
    is_square: Callable[[Case], bool] = lambda case: True
    call: Callable[..., Any] = lambda function, *case: function(*case)
    shuffled: str = ""  # the id for right numbers in any wrong order


def as_answer(result: Any, nesting: int) -> Answer:
    """Lists, tuples and arrays alike. Raises TypeError or ValueError for anything else."""
    if nesting:
        return [as_answer(part, nesting - 1) for part in result]
    array = np.asarray(result)
    if array.dtype.kind not in "biufO":
        raise TypeError(array.dtype)
    return array.astype(float)


def shape_of(answer: Answer) -> Any:
    return [shape_of(part) for part in answer] if isinstance(answer, list) else answer.shape


def arrays_in(answer: Answer) -> Iterator[Array]:
    if isinstance(answer, list):
        for part in answer:
            yield from arrays_in(part)
    else:
        yield answer


def flat(answer: Answer) -> Array:
    return np.concatenate([[], *(array.ravel() for array in arrays_in(answer))])


def close(got: Array, expected: Array) -> Any:
    """Wide enough for a clipped sigmoid or another order of summing, and for little else."""
    near = np.abs(got - expected) <= 1e-7 + 1e-6 * np.abs(expected)
    return near | (np.isnan(got) & np.isnan(expected))


def agree(got: Answer, expected: Answer) -> bool:
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(agree, got, expected))
    return got.shape == expected.shape and bool(close(got, expected).all())
