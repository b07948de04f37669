"""The mistakes in backpropagation that the checker can name, each as a change to one step.

In a change, `v` is the right value for layer `k`, and `c` is the computation so far. To add a
kind, add a line here and its `mistake_<id>` text to the message files.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bpcore.checking.computation import SIGMOID, Mistake, already_updated
from bpcore.maths.arguments import Array

ANYWHERE = "all hidden output"


def kind(
    id: str, steps: str, change: Callable[[Any, Any, int], Any], layers: str = "all"
) -> list[Mistake]:
    return [Mistake(id, steps, change, choice) for choice in layers.split()]


def turned(v: Array, c: Any, k: int) -> Array:
    return v.T


def by_neuron(v: Array, deltas: Array, signal: Array) -> Array:
    """Gradients in which all weights of neuron j meet signal j."""
    return np.broadcast_to((deltas * signal[:, : len(v)]).sum(axis=0)[:, None], v.shape)


def padded(v: Array, c: Any, filler: float) -> Array:
    missing = max(w.shape[1] for w in c.weights) + 1 - v.shape[1]
    return np.hstack([v, np.full((len(v), max(missing, 0)), filler)])


def sigmoid_slope(z: Array) -> Array:
    return SIGMOID.slope(SIGMOID.apply(z))


# fmt: off
IN_DELTAS = [
    *kind("output_slope_missing", "slopes", lambda v, c, k: v * 0 + 1, "output"),
    *kind("hidden_slope_missing", "slopes", lambda v, c, k: v * 0 + 1, "hidden"),
    *kind("slope_of_activation", "slopes",
          lambda v, c, k: sigmoid_slope(c.signals[k + 1]), ANYWHERE),
    *kind("slope_from_sum", "slopes", lambda v, c, k: SIGMOID.slope(c.sums(k)), ANYWHERE),
    *kind("raw_error_propagated", "deltas", lambda v, c, k: c.deltas_without(k, slice(None))),
    *kind("raw_error_propagated", "deltas", lambda v, c, k: c.deltas_without(k, slice(-1, None))),
    *kind("sign", "deltas", lambda v, c, k: -v, ANYWHERE),
]

IN_GRADIENTS = [
    *kind("wrong_layer_signal", "entering", lambda v, c, k: c.signals[k + 1], "all hidden"),
    *kind("wrong_layer_signal", "entering", lambda v, c, k: c.sums(k), "all hidden"),
    *kind("wrong_layer_signal", "entering", lambda v, c, k: c.sums(k - 1) if k else v),
    *kind("wrong_layer_signal", "gradients",
          lambda v, c, k: by_neuron(v, c.deltas[k], c.signals[k + 1]), ANYWHERE),
    *kind("wrong_layer_signal", "gradients",
          lambda v, c, k: by_neuron(v, c.deltas[k], c.sums(k)), ANYWHERE),
    *kind("wrong_index", "gradients", lambda v, c, k: by_neuron(v, c.deltas[k], c.signals[k])),
]

IN_GRADIENT_TASK = [
    *kind("bias_left_out", "biases", lambda v, c, k: v * 0, ANYWHERE),
    *kind("wrong_layer_slope", "slopes", lambda v, c, k: SIGMOID.slope(c.signals[-1]), "hidden"),
    *kind("outgoing_weight_missing", "back_weights", lambda v, c, k: v * 0 + 1),
    *kind("shared_outgoing_weight", "back_weights", lambda v, c, k: v * 0 + v[0, 0]),
    *kind("shared_outgoing_weight", "back_weights", lambda v, c, k: v * 0 + v[0, -1]),
    *kind("shared_outgoing_weight", "back_weights", lambda v, c, k: v * 0 + v.sum()),
    *kind("raw_error_propagated", "deltas",  # y − target itself, without the loss's 2
          lambda v, c, k: c.deltas_without(k, slice(None)) / 2, "hidden"),
    *IN_DELTAS,
    *kind("factor_two", "deltas", lambda v, c, k: v / 2, ANYWHERE),
    *IN_GRADIENTS,
    *kind("transposed", "forward_weights", turned, "hidden"),
    *kind("transposed", "gradients", turned, "hidden"),
    *kind("transposed", "forward_weights gradients", turned, "hidden"),
    *kind("transposed", "rows", turned, "hidden"),
    *kind("bias_gradient", "bias_gradients", lambda v, c, k: v * 0, ANYWHERE),
    *kind("bias_gradient", "bias_gradients", lambda v, c, k: v * c.biases[k][:, None], ANYWHERE),
    *kind("aliased_rows", "gradients", lambda v, c, k: v * 0 + v[-1], "hidden"),
    *kind("aliased_rows", "rows", lambda v, c, k: v * 0 + v[-1], "hidden"),
    *kind("aliased_rows", "rows", lambda v, c, k: v * 0 + v.sum(axis=0), "hidden"),
    *kind("aliased_rows", "rows",  # each bias appended to the one shared row
          lambda v, c, k: np.tile(np.append(v[-1, :-1], v[:, -1]), (len(v), 1)), "hidden"),
    *kind("layout", "rows", lambda v, c, k: np.roll(v, 1, axis=1), ANYWHERE),
    *kind("layout", "rows", lambda v, c, k: v[:, :-1], ANYWHERE),
    *kind("layout", "rows", lambda v, c, k: padded(v, c, 0.0)),
    *kind("layout", "rows", lambda v, c, k: padded(v, c, np.nan)),
    *kind("layout", "order", lambda v, c, k: c.blocks[1 - k]),
]

# Together with a mistake that shrinks them, whole numbers are all 0, as in any unfinished answer.
ONLY_ALONE = [
    *kind("integer_array", "rows", lambda v, c, k: np.trunc(v), "all hidden"),
    *kind("integer_array", "gradients", lambda v, c, k: np.trunc(v), "all hidden"),
]

IN_LAYER_DELTAS = [
    *kind("first_output_only", "back_weights", lambda v, c, k: v * np.eye(len(v), 1), "all output"),
    *kind("transposed", "back_weights", turned, ANYWHERE),
    *IN_DELTAS,
    *kind("factor_two", "deltas", lambda v, c, k: v * 2),
]

IN_TRAIN_STEP = [
    *kind("updated_too_early", "back_weights", already_updated),
    *IN_LAYER_DELTAS,
    *IN_GRADIENTS,
    *kind("transposed", "forward_weights", turned),
    *kind("transposed", "gradients", turned, ANYWHERE),
    *kind("transposed", "forward_weights back_weights", turned),
    *kind("transposed", "forward_weights back_weights gradients", turned),
    *kind("batch_sum", "pushed", lambda v, c, k: v * len(c.y)),
    *kind("mean_over_outputs", "pushed", lambda v, c, k: v / c.y.shape[1]),
    *kind("momentum_missing", "carried", lambda v, c, k: v * 0),
    *kind("momentum_scaled", "carried", lambda v, c, k: v * c.rate),
    *kind("momentum_scaled", "pushed", lambda v, c, k: v * (1 - c.momentum)),
    *kind("momentum_not_accumulated", "returned", lambda v, c, k: c.pushed[k]),
    *kind("return_order", "order", lambda v, c, k: c.pair[1 - k]),
    *kind("sign", "applied", lambda v, c, k: -v),
    *kind("sign", "pushed applied", lambda v, c, k: -v),
]
# fmt: on
