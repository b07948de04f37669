"""Numbers as text, the same on every machine and with every numpy version."""

from typing import Any

import numpy as np

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def fixed(value: Any, digits: int = 4) -> str:
    """A number, or lists of numbers to any depth, with fixed digits and never a negative zero."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(fixed(item, digits) for item in value) + "]"
    if isinstance(value, float):
        return f"{value:z.{digits}f}" if abs(value) < 1e6 else f"{value:.1e}"
    return str(value)


def brief(value: float, digits: int = 3) -> str:
    """Like `fixed`, but a value that would round to zero keeps its size, as in 3e-09."""
    return f"{value:.0e}" if 0 < abs(value) < 0.5 * 10**-digits else fixed(float(value), digits)


def indexed(symbol: str, *indices: int) -> str:
    """The symbol as the lessons write it, counting from one: indexed("w", 0, 1) is w₁₂."""
    return symbol + "".join(str(index + 1) for index in indices).translate(SUBSCRIPTS)


def show(*values: Any, digits: int = 4) -> None:
    """Like `print`, with fixed digits."""
    print(*(fixed(value, digits) for value in values))
