"""Every exercise of the course, by the name of its function."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from bpcore.checking import main_exercises as main
from bpcore.checking.computation import SIGMOID
from bpcore.checking.exercise import Case, Exercise, Guess
from bpcore.checking.main_exercises import draw
from bpcore.checking.mistakes import sigmoid_slope
from bpcore.maths.activations import sigmoid
from bpcore.maths.network import Network
from bpcore.maths.passes import loss_of

Function = Callable[..., Any]


def small(
    parameters: str, cases: list[Case], right: Function, nesting: int = 0, **wrong: Function
) -> Exercise:
    """Each keyword is a mistake's id, with a function that makes it."""
    guesses = [Guess((id,), function) for id, function in wrong.items()]
    return Exercise(parameters, cases, right, [guesses], nesting)


def drawn(*shapes: tuple[int, ...]) -> Case:
    return tuple(draw(*shape) if shape else float(draw()) for shape in shapes)


def path_gradient(x: float, w: float, b: float, t: float) -> float:
    return Network([[[w]]], [[b]]).gradients([x], [t]).weights[0].item()


def moved(values: Any, i: int, j: int) -> Any:
    return values[[{i: j, j: i}.get(place, place) for place in range(len(values))]]


def copied(values: Any, i: int, j: int) -> Any:
    return values[[j if place == i else place for place in range(len(values))]]


def signs(neurons: list[int]) -> Any:
    return np.where(np.isin(range(3), neurons), -1, 1)


def squeezed(y: Any, axis: int | None) -> Any:
    return (y - y.min(axis)) / np.ptp(y, axis)


slope = SIGMOID.slope
LABS = [drawn((3, 3), (2, 3)) for _ in range(3)]

# fmt: off
EXERCISES = {
    # 00
    "average": small(
        "numbers", [([2.0, 7.0],), ([1.0, 4.0, 10.0],), ([-3.0, 0.5, 8.0, 1.5],)], np.mean,
        not_divided=sum),
    "squared_miss": small(
        "y target", [(0.5, 2.0), (0.9, 0.2), (-1.0, 3.0)], lambda y, t: (y - t) ** 2,
        not_squared=lambda y, t: y - t, brackets=lambda y, t: y - t**2),
    "dot": small(
        "a b", [tuple(draw(2, n).tolist()) for n in (2, 3, 5)], np.dot,
        not_summed=np.multiply, last_term_only=lambda a, b: a[-1] * b[-1]),
    "slope": small(
        "x1 y1 x2 y2", [(1.0, 2.0, 3.0, 8.0), (2.0, 5.0, 6.0, 3.0), (-1.0, 0.5, 4.0, 2.0)],
        lambda x1, y1, x2, y2: (y2 - y1) / (x2 - x1),
        upside_down=lambda x1, y1, x2, y2: (x2 - x1) / (y2 - y1),
        brackets=lambda x1, y1, x2, y2: y2 - y1 / x2 - x1),
    # 01
    "sigmoid": small(
        "z", [(1.0,), (-2.0,), (0.0,), (6.5,), drawn((3,)), drawn((2, 3))], sigmoid,
        exponent_sign=lambda z: sigmoid(-z), brackets=lambda z: 1 + np.exp(-z)),
    "neuron": small(
        "x weights bias", [drawn((n,), (n,), ()) for n in (2, 3, 5)],
        lambda x, w, b: sigmoid(x @ w + b),
        bias_left_out=lambda x, w, b: sigmoid(x @ w), activation_missing=lambda x, w, b: x @ w + b,
        bias_outside=lambda x, w, b: sigmoid(x @ w) + b,
        not_summed=lambda x, w, b: sigmoid(x * w + b)),
    "layer": small(
        "x weights biases",
        [drawn((s, n), (h, n), (h,)) for s, n, h in [(1, 2, 2), (3, 2, 2), (2, 3, 3), (4, 2, 3)]],
        lambda x, w, b: Network([w], [b]).predict(x),
        transposed=lambda x, w, b: sigmoid(x @ w + b),
        bias_left_out=lambda x, w, b: sigmoid(x @ w.T),
        activation_missing=lambda x, w, b: x @ w.T + b,
        bias_outside=lambda x, w, b: sigmoid(x @ w.T) + b),
    "two_layers": small(
        "x hidden_weights hidden_biases output_weights output_biases",
        [drawn((s, 2), (h, 2), (h,), (m, h), (m,))
         for s, h, m in [(1, 2, 1), (3, 2, 2), (2, 2, 3), (4, 3, 2)]],
        lambda x, w, b, u, c: Network([w, u], [b, c]).predict(x),
        activation_missing=lambda x, w, b, u, c: sigmoid(x @ w.T + b) @ u.T + c,
        layer_skipped=lambda x, w, b, u, c: sigmoid(x @ u.T + c)),
    "loss": small(
        "y targets", [drawn(shape, shape) for shape in [(1, 1), (3, 1), (2, 3), (5, 4)]],
        lambda y, t: loss_of(y - t),
        half_missing=lambda y, t: 2 * loss_of(y - t),
        batch_sum=lambda y, t: loss_of(y - t) * len(y),
        mean_over_outputs=lambda y, t: loss_of(y - t) / y.shape[1],
        not_squared=lambda y, t: (y - t).sum() / 2 / len(y)),
    # 02
    "nudge_slope": small(
        "f x nudge", [(math.exp, 1.0, 0.1), (math.sin, 0.7, 0.01), (math.sqrt, 2.0, 0.5)],
        lambda f, x, e: (f(x + e) - f(x - e)) / (2 * e),
        one_sided=lambda f, x, e: (f(x + e) - f(x)) / e,
        two_nudges=lambda f, x, e: (f(x + e) - f(x - e)) / e,
        brackets=lambda f, x, e: (f(x + e) - f(x - e)) / 2 * e),
    "sigmoid_slope": small(
        "a", [(0.2,), (0.5,), (0.9,), (0.99,)], slope, slope_of_activation=sigmoid_slope),
    "path_gradient": small(
        "x w b target", [drawn((), (), ()) + (t,) for t in (0.0, 1.0, 0.3)], path_gradient,
        sign=lambda *a: -path_gradient(*a), factor_two=lambda *a: 2 * path_gradient(*a),
        signal_missing=lambda x, *a: path_gradient(x, *a) / x,
        bias_left_out=lambda x, w, b, t: path_gradient(x, w, 0, t),
        output_slope_missing=lambda x, w, b, t: (sigmoid(w * x + b) - t) * x,
        slope_from_sum=lambda x, w, b, t: (sigmoid(z := w * x + b) - t) * slope(z) * x,
        slope_of_activation=lambda x, w, b, t:
            ((y := sigmoid(w * x + b)) - t) * sigmoid_slope(y) * x),
    "branch_delta": small(
        "deltas_above outgoing_weights a",
        [drawn((n,), (n,)) + (a,) for n, a in [(2, 0.3), (3, 0.8), (5, 0.6)]],
        lambda d, u, a: d @ u * slope(a),
        first_output_only=lambda d, u, a: d[0] * u[0] * slope(a),
        hidden_slope_missing=lambda d, u, a: d @ u, not_summed=lambda d, u, a: d * u * slope(a),
        outgoing_weight_missing=lambda d, u, a: d.sum() * slope(a),
        slope_of_activation=lambda d, u, a: d @ u * sigmoid_slope(a)),
    "descent_step": small(
        "weights gradients learning_rate",
        [drawn((n,), (n,)) + (rate,) for n, rate in [(1, 0.5), (2, 0.1), (4, 3.0)]],
        lambda w, g, rate: w - rate * g,
        sign=lambda w, g, rate: w + rate * g, rate_missing=lambda w, g, rate: w - g),
    # 03
    "output_delta": small(
        "y target", [(0.8, 0.0), (0.3, 1.0), (0.6, 0.45)], lambda y, t: 2 * (y - t) * slope(y),
        sign=lambda y, t: 2 * (t - y) * slope(y), factor_two=lambda y, t: (y - t) * slope(y),
        output_slope_missing=lambda y, t: 2 * (y - t),
        slope_of_activation=lambda y, t: 2 * (y - t) * sigmoid_slope(y)),
    "hidden_deltas": small(
        "delta_out output_weights a",
        [(float(draw()), draw(h).tolist(), abs(draw(h, spread=0.9)).tolist()) for h in (1, 2, 4)],
        lambda d, u, a: d * np.array(u) * slope(np.array(a)),
        hidden_slope_missing=lambda d, u, a: d * np.array(u),
        outgoing_weight_missing=lambda d, u, a: d * slope(np.array(a)),
        shared_outgoing_weight=lambda d, u, a: d * u[0] * slope(np.array(a)),
        slope_of_activation=lambda d, u, a: d * np.array(u) * sigmoid_slope(a)),
    "backprop_gradients": main.GRADIENT_TASK,
    "backprop_gradients_numpy": main.GRADIENT_TASK,
    "repaired_gradients": main.GRADIENT_TASK,
    # 04
    "linear_layer": small(
        "weights x",
        [drawn((h, n), (s, n)) for s, n, h in [(1, 2, 2), (3, 2, 2), (2, 3, 3), (4, 3, 2)]],
        lambda w, x: x @ w.T,
        transposed=lambda w, x: x @ w, samples_in_columns=lambda w, x: w @ x.T),
    "forward": small(
        "weights x", [(case[0], case[2]) for case in main.STEP_CASES],
        lambda w, x: Network(w).signals(x), nesting=1,
        inputs_not_kept=lambda w, x: Network(w).signals(x)[1:],
        activation_missing=lambda w, x: Network(w, activation="linear").signals(x),
        transposed=lambda w, x: Network([matrix.T for matrix in w]).signals(x),
        layer_skipped=lambda w, x: [x, *(sigmoid(x @ matrix.T) for matrix in w)]),
    "layer_deltas": main.LAYER_DELTAS,
    "next_velocity": small(
        "velocity gradient learning_rate momentum",
        [drawn((n,), (n,)) + setting
         for n, setting in [(1, (0.5, 0.9)), (2, (3.0, 0.6)), (4, (0.2, 0.0))]],
        lambda v, g, rate, m: m * v - rate * g,
        sign=lambda v, g, rate, m: m * v + rate * g, rate_missing=lambda v, g, rate, m: m * v - g,
        momentum_missing=lambda v, g, rate, m: -rate * g,
        momentum_scaled=lambda v, g, rate, m: rate * (m * v - g)),
    "train_step": main.TRAIN_STEP,
    "repaired_step": main.TRAIN_STEP,
    "gradient_norm": small(
        "gradients", [([draw(1, 2)],), ([draw(2, 2), draw(1, 2)],), ([draw(3, 3), draw(2, 3)],)],
        lambda gs: math.hypot(*map(np.linalg.norm, gs)),
        root_missing=lambda gs: sum((g**2).sum() for g in gs),
        norms_added=lambda gs: sum(map(np.linalg.norm, gs)),
        last_term_only=lambda gs: np.linalg.norm(gs[-1])),
    "NeuralNetwork": main.NEURAL_NETWORK,
    # 05
    "swap_neurons": small(
        "hidden output i j", [lab + pair for lab, pair in zip(LABS, [(0, 1), (2, 0), (1, 2)])],
        lambda w, u, i, j: [moved(w, i, j), moved(u.T, i, j).T], nesting=1,
        outgoing_left_behind=lambda w, u, i, j: [moved(w, i, j), u],
        swap_through_views=lambda w, u, i, j: [copied(w, i, j), copied(u.T, i, j).T],
        transposed=lambda w, u, i, j: [moved(w.T, i, j).T, moved(u.T, i, j).T]),
    "mirror": small(
        "hidden output neurons", [(*lab, n) for lab, n in zip(LABS, [[1], [0, 2], [1, 2]])],
        lambda w, u, n: [(w.T * signs(n)).T, u * signs(n)], nesting=1,
        outgoing_left_behind=lambda w, u, n: [(w.T * signs(n)).T, u],
        transposed=lambda w, u, n: [w * signs(n), u * signs(n)]),
    "one_matrix": small(
        "hidden output", [drawn((n, n), (m, n)) for n, m in [(2, 2), (2, 2), (3, 3), (3, 2)]],
        lambda w, u: u @ w, product_order=lambda w, u: w @ u, transposed=lambda w, u: u @ w.T),
    "scale_targets": small(
        "y", [(draw(s, 2, spread=200).round(),) for s in (3, 4, 6)],
        lambda y: 0.1 + 0.8 * squeezed(y, 0),
        no_margin=lambda y: squeezed(y, 0), columns_mixed=lambda y: 0.1 + 0.8 * squeezed(y, None)),
    # 06
    "accuracy": small(
        "outputs labels",
        [(abs(draw(n, 1, spread=1)), np.arange(n)[:, None] % 2 * 1.0) for n in (3, 5, 11, 17)],
        lambda y, t: np.mean((y > 0.5) == t), not_divided=lambda y, t: np.sum((y > 0.5) == t),
        no_threshold=lambda y, t: np.mean(y == t)),
    "count_parameters": small(
        "sizes", [([2, 1],), ([2, 4, 1],), ([3, 5, 4, 2],)],
        lambda sizes: sum((a + 1) * b for a, b in pairwise(sizes)),
        biases_not_counted=lambda sizes: sum(a * b for a, b in pairwise(sizes))),
    "best_epoch": small(
        "test_losses", [([0.3, 0.1, 0.2],), ([0.5, 0.2, 0.3, 0.1, 0.4],), ([0.4, 0.3, 0.25],)],
        np.argmin, value_for_place=min),
}
# fmt: on
