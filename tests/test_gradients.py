import json
import subprocess
import sys
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpcore
from bpcore import Network, backprop_gradients

PUBLISHED = json.loads((Path(__file__).parent / "published.json").read_text())


def test_both_examples_of_the_task_exactly():
    assert backprop_gradients([1.0], [[0.0]], [0.0], [0.0], 0.0, 1.0) == [[0, 0], [-0.125, -0.25]]
    assert backprop_gradients([1, 0], [[0, 1], [0, -1]], [0, 0], [1, 1], -1, 0) == [
        [0.0625, 0, 0.0625],
        [0.0625, 0, 0.0625],
        [0.125, 0.125, 0.25],
    ]


@mpmath.workdps(80)
def precise_gradients(x, hidden, biases, output, bias, target):
    """Differences of the loss at 80 digits: no backpropagation in here."""
    sums = [mpmath.fdot(row, x) + b for row, b in zip(hidden, biases)]
    a = [mpmath.sigmoid(z) for z in sums]
    s, tiny = mpmath.fdot(output, a) + bias, mpmath.mpf(10) ** -30

    def slope(shift):
        return float(
            ((mpmath.sigmoid(s + shift) - target) ** 2 - (mpmath.sigmoid(s) - target) ** 2) / tiny
        )

    rows = [
        [slope(u * (mpmath.sigmoid(z + tiny * signal) - mpmath.sigmoid(z))) for signal in [*x, 1]]
        for z, u in zip(sums, output)
    ]
    return [*rows, [slope(tiny * signal) for signal in [*a, 1]]]


@pytest.mark.parametrize(("n", "h"), [(1, 1), (1, 20), (20, 1), (20, 20), (3, 7), (7, 3)])
@pytest.mark.parametrize("values", [[5.0], [-5.0], [-5.0, 5.0], np.linspace(-1, 1, 41)])
@pytest.mark.parametrize("target", [0.0, 1.0])
def test_the_corners_of_the_constraints(n, h, values, target):
    rng = np.random.default_rng(n + h)
    case = [rng.choice(values, shape).tolist() for shape in [(n,), (h, n), (h,), (h,), ()]]
    got = backprop_gradients(*case, target)
    assert [len(row) for row in got] == [n + 1] * h + [h + 1]
    for row, expected in zip(got, precise_gradients(*case, target)):
        assert row == pytest.approx(expected, abs=1e-12, rel=0)


def matches_print(value, printed):
    return abs(value - float(printed)) <= 1.01 * 10 ** -len(printed.partition(".")[2])


def test_mazurs_example():
    given, printed = PUBLISHED["mazur_2_2_2"]["inputs"], PUBLISHED["mazur_2_2_2"]["printed"]
    net, x, t = (
        Network([given["W1"], given["W2"]], [given["b1"], given["b2"]]),
        given["x"],
        given["t"],
    )
    _, (hidden,), (output,) = net.signals(x)
    ours = dict(zip(["h1", "h2", "y1", "y2", "loss"], [*hidden, *output, net.loss(x, t)]))
    ours |= {f"dL/dW{k + 1}[0][0]": g[0, 0] for k, g in enumerate(net.gradients(x, t).weights)}
    stepped = bpcore.train(net, x, t, 0.5, max_epochs=1).network.weights
    ours |= {f"new W{k + 1}[{j}][{i}]": stepped[k][j, i] for k, j, i in np.ndindex(2, 2, 2)}
    for _ in range(9999):  # he leaves the biases alone
        net.weights = [w - 0.5 * g for w, g in zip(net.weights, net.gradients(x, t).weights)]
    ours["loss at forward pass 10000 (9999 updates)"] = net.loss(x, t)
    assert [name for name in printed if not matches_print(ours[name], printed[name])] == []


def test_the_cs231n_example():
    example = PUBLISHED["cs231n_sigmoid"]
    (*w, b), x = example["inputs"]["w"], example["inputs"]["x"]
    net = Network([np.eye(2), [w]], [[0, 0], [b]], ["linear", "sigmoid"])
    f = net.predict(x)
    weights, biases = net.gradients(x, f - 1)  # an error of 1 leaves the gradient of f itself
    ours = [*f, *weights[1][0], *biases[1], *biases[0]]
    assert all(map(matches_print, ours, example["printed"].values())) and len(ours) == 6


@given(
    sizes=st.lists(st.integers(1, 4), min_size=2, max_size=5),
    activation=st.sampled_from(["sigmoid", "tanh", "relu", "linear"]),
    bias=st.booleans(),
    samples=st.integers(1, 5),
    seed=st.integers(0, 1000),
)
def test_backpropagation_agrees_with_nudging(sizes, activation, bias, samples, seed):
    rng = np.random.default_rng(seed)
    biases = [rng.normal(size=n) for n in sizes[1:]] if bias else None
    net = Network(Network.random(sizes, seed, spread=1).weights, biases, activation)
    x, y = rng.normal(size=(samples, sizes[0])), rng.normal(size=(samples, sizes[-1]))
    assert bpcore.gradient_check(net, x, y) < 1e-7


def test_the_gradient_check_notices_a_wrong_slope():
    net = Network.random([2, 2, 1])
    net.activations = [a._replace(slope=np.ones_like) for a in net.activations]
    assert bpcore.gradient_check(net, [1, 2], [1]) > 1e-2


def test_the_sigmoid_never_overflows():
    with np.errstate(all="raise"):
        assert bpcore.sigmoid([-1e308, -1000, 0, 1000, 1e308]) == pytest.approx([0, 0, 0.5, 1, 1])
    assert bpcore.sigmoid(-50) == pytest.approx(np.exp(-50), rel=1e-12, abs=0)


def test_lists_integers_and_a_flat_sample():
    net = Network([[[1, 2], [3, -4], [0, 1]]])
    assert net.predict([1, 0]).tolist() == net.predict(np.array([[1, 0]]))[0].tolist()
    assert net.gradients([1, 0], [1, 0, 1]).weights[0].dtype == float


NET = Network.random([2, 3, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NET.predict([1, 2, 3]), r"x: got shape \(3,\), expected shape \(samples, 2\)"),
        (lambda: NET.predict([]), "x: got an empty set"),
        (lambda: NET.predict([1, np.nan]), "x: got NaN"),
        (lambda: NET.predict([[1, 2], [3]]), "x: got .* rows of equal length"),
        (lambda: NET.predict(["1", "2"]), "x: got .* real numbers"),
        (
            lambda: NET.loss([[1, 2], [3, 4]], [1, 0]),
            r"y: got shape \(2,\), expected shape \(2, 1\)",
        ),
        (lambda: NET.loss([[1, 2], [3, 4]], [[1]]), r"y: got shape \(1, 1\)"),
        (lambda: Network([[[1, 2]], [[1, 2]]]), r"weights\[1\]: got shape \(1, 2\)"),
        (lambda: Network([[[1, 2]]], [[1, 2]]), r"biases\[0\]"),
        (lambda: Network([[[1]]], activation="soft"), "activation: got 'soft'"),
        (lambda: Network.random([2, 0]), "sizes: got 0"),
        (lambda: backprop_gradients([1], [[1], [2]], [1], [1, 2], 0, 0), "hidden_biases"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_mathematics_loads_no_drawing_libraries():
    code = "import bpcore, sys; print({'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
