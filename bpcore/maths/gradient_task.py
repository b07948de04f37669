"""The German gradient task: one hidden layer, one output, and the loss (y − target)²."""

import numpy as np
from numpy.typing import ArrayLike

from bpcore.maths import passes
from bpcore.maths.activations import ACTIVATIONS
from bpcore.maths.arguments import Array, as_array
from bpcore.maths.passes import Layers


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
    hidden = as_array("hidden_weights", hidden_weights, ("h", len(x)))
    weights = [hidden, as_array("output_weights", output_weights, (len(hidden),))[None]]
    biases = [
        as_array("hidden_biases", hidden_biases, (len(hidden),)),
        as_array("output_bias", output_bias, ())[None],
    ]
    return weights, biases, x[None], as_array("target", target, ())[None, None]


def backprop_gradients(
    inputs: ArrayLike,
    hidden_weights: ArrayLike,
    hidden_biases: ArrayLike,
    output_weights: ArrayLike,
    output_bias: float,
    target: float,
) -> list[list[float]]:
    """A row per neuron, the output neuron last: its weights' gradients, then its bias's."""
    weights, biases, x, y = task_layers(
        inputs, hidden_weights, hidden_biases, output_weights, output_bias, target
    )
    activations = [ACTIVATIONS["sigmoid"]] * 2
    signals = passes.forward(weights, biases, activations, x)
    deltas = passes.backward(weights, passes.slopes_at(signals, activations), 2 * (signals[-1] - y))
    layers = zip(passes.weight_gradients(deltas, signals), deltas)
    return [row for w, delta in layers for row in np.concatenate([w, delta.T], axis=1).tolist()]
