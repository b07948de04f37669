"""The German gradient task: one hidden layer, one output, and the loss (y − target)²."""

import numpy as np
from numpy.typing import ArrayLike

from bpcore import core
from bpcore.arguments import as_array
from bpcore.core import Array, Layers
from bpcore.network import quietly

SIGMOIDS = [core.ACTIVATIONS["sigmoid"]] * 2


def task_layers(
    inputs: ArrayLike,
    hidden_weights: ArrayLike,
    hidden_biases: ArrayLike,
    output_weights: ArrayLike,
    output_bias: float,
    target: float,
) -> tuple[Layers, Layers, Array, Array]:
    """The task's six arguments as weights, biases and a batch of one sample."""
    x = as_array("inputs", inputs, ("n",))
    w = as_array("hidden_weights", hidden_weights, ("h", len(x)))
    b = as_array("hidden_biases", hidden_biases, (len(w),))
    u = as_array("output_weights", output_weights, (len(w),))
    c = as_array("output_bias", output_bias, ())
    t = as_array("target", target, ())
    return [w, u.reshape(1, -1)], [b, c.reshape(1)], x.reshape(1, -1), t.reshape(1, 1)


@quietly
def backprop_gradients(
    inputs: ArrayLike,
    hidden_weights: ArrayLike,
    hidden_biases: ArrayLike,
    output_weights: ArrayLike,
    output_bias: float,
    target: float,
) -> list[list[float]]:
    """A row per neuron, the output neuron last: its weights' gradients, then its bias's."""
    weights, biases, x, t = task_layers(
        inputs, hidden_weights, hidden_biases, output_weights, output_bias, target
    )
    passes = core.backpropagate(weights, biases, SIGMOIDS, x, t)
    rows = []
    for of_weights, of_biases in zip(passes.weight_gradients, passes.bias_gradients, strict=True):
        block = np.column_stack([of_weights, of_biases])
        rows += (2 * block).tolist()  # the task's loss is twice the core's
    return rows
