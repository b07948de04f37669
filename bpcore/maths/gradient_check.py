"""Gradients measured by nudging each weight: slow, but independent of the backward pass."""

import numpy as np
from numpy.typing import ArrayLike

from bpcore.maths.arguments import Array, require_positive
from bpcore.maths.network import Gradients, Network


def numerical_gradients(net: Network, x: ArrayLike, y: ArrayLike, nudge: float = 1e-5) -> Gradients:
    """Central differences of the loss, shaped like `net.gradients(x, y)`."""
    require_positive("nudge", nudge)
    probe = Network(net.weights, net.biases, net.activation)

    def measure(parameters: Array) -> Array:
        slopes = np.empty_like(parameters)
        for index, value in np.ndenumerate(parameters.copy()):
            parameters[index] = value + nudge
            above = probe.loss(x, y)
            parameters[index] = value - nudge
            slopes[index] = (above - probe.loss(x, y)) / (2 * nudge)
            parameters[index] = value
        return slopes

    biases = None if probe.biases is None else [measure(b) for b in probe.biases]
    return Gradients([measure(w) for w in probe.weights], biases)


def gradient_check(net: Network, x: ArrayLike, y: ArrayLike) -> float:
    """The largest gap between a backpropagated and a measured gradient."""
    ours, measured = net.gradients(x, y), numerical_gradients(net, x, y)
    pairs = zip(ours.weights + (ours.biases or []), measured.weights + (measured.biases or []))
    return max(float(np.abs(a - b).max()) for a, b in pairs)
