"""Checks on what callers pass in, so that the other files can be plain mathematics."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


def require(holds: object, name: str, got: object, expected: str) -> None:
    if not holds:
        raise ValueError(f"{name}: got {got}, expected {expected}")


def as_array(name: str, value: Any, shape: tuple[int | str, ...] | None = None) -> Array:
    """A copy as finite floats. A word in `shape` stands for a size that is free."""
    try:
        array = np.asarray(value).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        expected = "real numbers, in rows of equal length"
        raise ValueError(f"{name}: got {value!r:.60}, expected {expected}") from None
    require(array.size, name, "an empty set", "at least one number")
    require(np.isfinite(array).all(), name, "NaN or infinity", "finite numbers")
    return array if shape is None else shaped(name, array, shape)


def shaped(name: str, array: Array, shape: tuple[int | str, ...]) -> Array:
    if array.shape != shape:
        sizes_fit = all(isinstance(b, str) or a == b for a, b in zip(array.shape, shape))
        expected = f"shape {shape}".replace("'", "")
        require(array.ndim == len(shape) and sizes_fit, name, f"shape {array.shape}", expected)
    return array


def as_batch(name: str, value: Any, width: int, samples: int | str = "samples") -> Array:
    """One row per sample. A flat list is a single sample."""
    array = as_array(name, value)
    if array.ndim < 2 and samples in (1, "samples") and array.size == width:
        array = array.reshape(1, -1)
    return shaped(name, array, (samples, width))


def require_count(name: str, value: Any, least: int = 1) -> None:
    holds = isinstance(value, Integral) and int(value) >= least
    require(holds, name, repr(value), f"a whole number, {least} or more")


def require_positive(name: str, value: Any) -> None:
    holds = isinstance(value, Real) and 0 < float(value) < np.inf
    require(holds, name, repr(value), "a finite number above 0")
