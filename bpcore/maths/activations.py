"""The activation functions, each beside its derivative."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bpcore.maths.arguments import Array


@np.errstate(over="ignore", under="ignore")  # at worst exp gives ∞ or 0, and we give 0 or 1
def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + e^−z), worked out in one array: new arrays cost more than the arithmetic does."""
    a = np.asarray(np.negative(z, dtype=float))
    np.exp(a, out=a)
    a += 1.0
    return np.divide(1.0, a, out=a)[()]  # [()] gives a number back as a number


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # the derivative, written in terms of the output a
    low: float  # the range of the output
    high: float


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1.0 - a), 0, 1),
    "tanh": Activation(np.tanh, lambda a: 1.0 - a * a, -1, 1),
    "relu": Activation(lambda z: np.maximum(z, 0.0), lambda a: (a > 0) * 1.0, 0, np.inf),
    "linear": Activation(lambda z: z, np.ones_like, -np.inf, np.inf),
}
