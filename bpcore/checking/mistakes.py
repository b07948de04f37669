"""The mistakes in backpropagation that the checker can name, each as a change to one step.

A change takes `right`, the right value for layer `k`, and `c`, the computation so far. To add a
kind, add it to a list below, and its `mistake_<id>` text to the message files.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bpcore.checking.computation import ALL, HIDDEN, OUTPUT, Mistake, Step, TrainStep
from bpcore.core import Array

Change = Callable[[Array, Any, int], Any]
ANYWHERE = ALL, HIDDEN, OUTPUT


def kind(id: str, change: Change, *steps: Step, at: Sequence[slice] = (ALL,)) -> list[Mistake]:
    return [Mistake(id, steps, change, layers) for layers in at]


def times(factor: float) -> Change:
    return lambda right, c, k: factor * right


def ones(right: Array, c: Any, k: int) -> Array:
    return np.ones_like(right)


def turned(right: Array, c: Any, k: int) -> Array:
    return right.T


def other_part(right: Array, c: Any, k: int) -> Array:
    return c.parts[1 - k]


# Slopes and deltas


def activated_twice(right: Array, c: Any, k: int) -> Array:
    return c.activations[k].slope(c.activations[k].apply(c.signals[k + 1]))


def slope_from_sum(right: Array, c: Any, k: int) -> Array:
    return c.activations[k].slope(c.sums[k])


def output_slope(right: Array, c: Any, k: int) -> Array:
    return c.activations[k].slope(c.signals[-1])


def past_all_slopes(right: Array, c: Any, k: int) -> Array:
    """Only the layer's own slope is used."""
    return c.sent_back([1.0] * len(c.slopes))[k] * c.slopes[k]


def past_output_slope(right: Array, c: Any, k: int) -> Array:
    return c.sent_back([*c.slopes[:-1], 1.0])[k]


def bare_miss(right: Array, c: Any, k: int) -> Array:
    """y − target itself is sent back, without the task's 2."""
    return past_all_slopes(right, c, k) / 2


# The weights on the way back


def shared_weight(index: int) -> Change:
    return lambda right, c, k: np.ones_like(right) * right[:, [index]]


def sum_of_weights(right: Array, c: Any, k: int) -> Array:
    return np.ones_like(right) * right.sum(axis=1, keepdims=True)


def first_row_only(right: Array, c: Any, k: int) -> Array:
    return right * np.eye(len(right), 1)


def already_updated(right: Array, c: Any, k: int) -> Array:
    """Layer k's new weights: those of the first layer of the network that begins at k."""
    if k == 0:
        return right
    case = c.weights[k:], c.velocities[k:], c.signals[k], c.y, c.rate, c.momentum
    new_weights, _ = TrainStep(c.mistakes, *case).parts
    return new_weights[0]


# The signals that meet the deltas


def own_outputs(right: Array, c: Any, k: int) -> Array:
    return c.signals[k + 1]


def own_sums(right: Array, c: Any, k: int) -> Array:
    return c.sums[k]


def sums_below(right: Array, c: Any, k: int) -> Array:
    return c.sums[k - 1] if k else right


def entering(right: Array, c: Any, k: int) -> Array:
    return c.signals[k]


def by_neuron(signals_of: Change) -> Change:
    """Gradients in which all weights of neuron j meet signal j."""

    def change(right: Array, c: Any, k: int) -> Array:
        products = c.deltas[k] * signals_of(right, c, k)[:, : len(right)]
        return np.broadcast_to(products.sum(axis=0)[:, None], right.shape)

    return change


def times_bias(right: Array, c: Any, k: int) -> Array:
    return right * c.biases[k]


# The rows of the gradient task


def all_the_last_row(right: Array, c: Any, k: int) -> Array:
    return np.tile(right[-1], (len(right), 1))


def all_rows_added(right: Array, c: Any, k: int) -> Array:
    return np.tile(right.sum(axis=0), (len(right), 1))


def biases_appended_to_one_row(right: Array, c: Any, k: int) -> Array:
    return np.tile(np.append(right[-1, :-1], right[:, -1]), (len(right), 1))


def bias_first(right: Array, c: Any, k: int) -> Array:
    return np.roll(right, 1, axis=1)


def bias_dropped(right: Array, c: Any, k: int) -> Array:
    return right[:, :-1]


def padded_with(filler: float) -> Change:
    def change(right: Array, c: Any, k: int) -> Array:
        missing = max(w.shape[1] for w in c.weights) + 1 - right.shape[1]
        return np.hstack([right, np.full((len(right), max(missing, 0)), filler)])

    return change


def whole_numbers(right: Array, c: Any, k: int) -> Array:
    return np.trunc(right)


# The training step


def times_samples(right: Array, c: Any, k: int) -> Array:
    return right * len(c.y)


def per_output(right: Array, c: Any, k: int) -> Array:
    return right / c.y.shape[1]


def times_rate(right: Array, c: Any, k: int) -> Array:
    return right * c.rate


def times_rest_of_momentum(right: Array, c: Any, k: int) -> Array:
    return right * (1 - c.momentum)


def push_alone(right: Array, c: Any, k: int) -> Array:
    return c.pushed[k]


IN_DELTAS = [
    *kind("output_slope_missing", ones, Step.SLOPES, at=[OUTPUT]),
    *kind("hidden_slope_missing", ones, Step.SLOPES, at=[HIDDEN]),
    *kind("slope_of_activation", activated_twice, Step.SLOPES, at=ANYWHERE),
    *kind("slope_from_sum", slope_from_sum, Step.SLOPES, at=ANYWHERE),
    *kind("raw_error_propagated", past_all_slopes, Step.DELTAS),
    *kind("raw_error_propagated", past_output_slope, Step.DELTAS, at=[HIDDEN]),
    *kind("sign", times(-1), Step.DELTAS, at=ANYWHERE),
]

IN_SENDING_BACK = [
    *kind("wrong_layer_slope", output_slope, Step.SLOPES, at=[HIDDEN]),
    *kind("outgoing_weight_missing", ones, Step.BACK_WEIGHTS),
    *kind("shared_outgoing_weight", shared_weight(0), Step.BACK_WEIGHTS),
    *kind("shared_outgoing_weight", shared_weight(-1), Step.BACK_WEIGHTS),
    *kind("shared_outgoing_weight", sum_of_weights, Step.BACK_WEIGHTS),
]

IN_GRADIENTS = [
    *kind("wrong_layer_signal", own_outputs, Step.ENTERING, at=ANYWHERE),
    *kind("wrong_layer_signal", own_sums, Step.ENTERING, at=[ALL, HIDDEN]),
    *kind("wrong_layer_signal", sums_below, Step.ENTERING),
    *kind("wrong_layer_signal", by_neuron(own_outputs), Step.GRADIENTS, at=ANYWHERE),
    *kind("wrong_layer_signal", by_neuron(own_sums), Step.GRADIENTS, at=ANYWHERE),
    *kind("wrong_index", by_neuron(entering), Step.GRADIENTS),
]

IN_BIASES = [
    *kind("bias_gradient", times(0), Step.BIAS_GRADIENTS, at=ANYWHERE),
    *kind("bias_gradient", times_bias, Step.BIAS_GRADIENTS, at=ANYWHERE),
]

IN_GRADIENT_TASK = [
    *kind("bias_left_out", times(0), Step.BIASES, at=ANYWHERE),
    *IN_SENDING_BACK,
    *kind("raw_error_propagated", bare_miss, Step.DELTAS, at=[HIDDEN]),
    *IN_DELTAS,
    *kind("factor_two", times(0.5), Step.DELTAS, at=ANYWHERE),
    *IN_GRADIENTS,
    *kind("transposed", turned, Step.FORWARD_WEIGHTS, at=[HIDDEN]),
    *kind("transposed", turned, Step.GRADIENTS, at=[HIDDEN]),
    *kind("transposed", turned, Step.FORWARD_WEIGHTS, Step.GRADIENTS, at=[HIDDEN]),
    *kind("transposed", turned, Step.ROWS, at=[HIDDEN]),
    *IN_BIASES,
    *kind("aliased_rows", all_the_last_row, Step.GRADIENTS, at=[HIDDEN]),
    *kind("aliased_rows", all_the_last_row, Step.ROWS, at=[HIDDEN]),
    *kind("aliased_rows", all_rows_added, Step.ROWS, at=[HIDDEN]),
    *kind("aliased_rows", biases_appended_to_one_row, Step.ROWS, at=[HIDDEN]),
    *kind("layout", bias_first, Step.ROWS, at=ANYWHERE),
    *kind("layout", bias_dropped, Step.ROWS, at=ANYWHERE),
    *kind("layout", padded_with(0.0), Step.ROWS),
    *kind("layout", padded_with(np.nan), Step.ROWS),
    *kind("layout", other_part, Step.ORDER),
]

# Together with a mistake that shrinks them, whole numbers are all 0, as in any unfinished answer.
ONLY_ALONE = [
    *kind("integer_array", whole_numbers, Step.ROWS, at=[ALL, HIDDEN]),
    *kind("integer_array", whole_numbers, Step.GRADIENTS, at=[ALL, HIDDEN]),
]

IN_LAYER_DELTAS = [
    *kind("first_output_only", first_row_only, Step.BACK_WEIGHTS, at=[ALL, OUTPUT]),
    *kind("transposed", turned, Step.BACK_WEIGHTS, at=ANYWHERE),
    *IN_DELTAS,
    *kind("factor_two", times(2), Step.DELTAS),
]

IN_BACKWARD_PASS = [
    *IN_LAYER_DELTAS,
    *IN_GRADIENTS,
    *kind("transposed", turned, Step.GRADIENTS, at=ANYWHERE),
    *kind("batch_sum", times_samples, Step.GRADIENTS),
    *kind("mean_over_outputs", per_output, Step.GRADIENTS),
]

IN_TRAIN_STEP = [
    *kind("updated_too_early", already_updated, Step.BACK_WEIGHTS),
    *IN_BACKWARD_PASS,
    *kind("transposed", turned, Step.FORWARD_WEIGHTS),
    *kind("transposed", turned, Step.FORWARD_WEIGHTS, Step.BACK_WEIGHTS),
    *kind("transposed", turned, Step.FORWARD_WEIGHTS, Step.BACK_WEIGHTS, Step.GRADIENTS),
    *kind("momentum_missing", times(0), Step.CARRIED),
    *kind("momentum_scaled", times_rate, Step.CARRIED),
    *kind("momentum_scaled", times_rest_of_momentum, Step.PUSHED),
    *kind("momentum_not_accumulated", push_alone, Step.RETURNED),
    *kind("return_order", other_part, Step.ORDER),
    *kind("sign:velocity", times(-1), Step.APPLIED),
    *kind("sign:convention", times(-1), Step.PUSHED, Step.APPLIED),
]
