"""Numbers as text, the same on every machine and with every numpy version."""

from typing import Any

import numpy as np

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: Any, digits: int = 4) -> str:
    """A number, or lists of numbers to any depth, with fixed digits and never a negative zero."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(fixed(item, digits) for item in value) + "]"
    if isinstance(value, float):
        return f"{value:z.{digits}f}" if abs(value) < 1e6 else f"{value:.1e}"
    return str(value)


def show(*values: Any, digits: int = 4) -> None:
    """Like `print`, with fixed digits."""
    print(*(fixed(value, digits) for value in values))


def typeset(value: float, form: str) -> str:
    """For pictures and their captions: with a real minus sign, and 3·10⁻⁹ for 3e-09."""
    number, _, exponent = f"{value:z{form}}".partition("e")
    if exponent:
        number = f"{number}·10{str(int(exponent)).translate(SUPERSCRIPTS)}".removeprefix("1·")
    return number.replace("-", "−")


def brief(value: float, digits: int = 3) -> str:
    """With fixed digits, but a value that would round to zero keeps its size."""
    is_extreme = 0 < abs(value) < 0.5 * 10**-digits or abs(value) >= 1e5
    return typeset(value, ".0e" if is_extreme else f".{digits}f")


def short(value: float) -> str:
    """With three digits that count."""
    return typeset(value, ".1e" if 0 < abs(value) < 1e-3 else ".3g")


def indexed(symbol: str, *indices: int) -> str:
    """The symbol as the lessons write it, counting from one: indexed("w", 0, 1) is w₁₂."""
    return symbol + "".join(str(index + 1) for index in indices).translate(SUBSCRIPTS)
