import pickle

import numpy as np
import pytest
from corpus import programs, run_cell

from bpcore import diagnose
from bpcore.diagnosis import diagnose as diagnosis

NETWORK = """
import numpy as np
rng = np.random.default_rng(0)
sizes, rate = [3, 4, 2], 0.5
W1, W2 = rng.uniform(-0.5, 0.5, sizes[:2]), rng.uniform(-0.5, 0.5, sizes[1:])
b1, history = np.zeros(sizes[1]), []
x, y = rng.uniform(0, 1, sizes[0]), np.eye(sizes[2])[0]

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def predict(x):
    return sigmoid(sigmoid(x @ W1 + b1) @ W2)

def learn(x, y):
    global W1, W2, b1, last
    a = sigmoid(x @ W1 + b1)
    out = last = sigmoid(a @ W2)
    history.append(rng.random())
    d2 = (out - y) * out * (1 - out)
    d1 = (W2 @ d2) * a * (1 - a)
    W2 = W2 - rate * np.outer(a, d2)
    W1 -= rate * np.outer(x, d1)
    b1 -= rate * d1
"""
ROUNDING = "    W1, W2, b1 = W1.round(4), W2.round(4), b1.round(4)\n"


def examined(source):
    cell = run_cell(source)
    return diagnose(cell["predict"], cell["learn"], cell["x"], cell["y"])


def changed(*edits):
    source = NETWORK
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def test_every_verdict_is_right_most_kinds_are_named_and_none_wrongly(monkeypatch):
    monkeypatch.setattr(diagnosis, "SEARCH_SECONDS", 0)
    named = []
    for label, source, ids, _ in programs("networks"):
        report = examined(source)
        assert report.attempted and report.passed == (ids is None), label
        assert set(report.mistakes) <= set(ids or []), label
        named += [report.mistakes == ids] if ids else []
    assert np.mean(named) >= 0.9


def test_it_names_their_weights_and_their_line():
    report = examined(changed(("d2) * a * (1 - a)", "d2) * a * (1 + a)")))
    assert report.lines == ["d1 = (W2 @ d2) * a * (1 + a)"] and report.mistakes == []
    assert "²: W2." in str(report) and "Wrong: W1, b1." in str(report)


def test_steps_that_differ_only_by_rounding_follow_no_gradient():
    gradients = ["np.outer(a, d2)", "np.outer(x, d1)", "d1"]
    source = changed(*((f"rate * {g}", f"0.1 * {g} / {g}") for g in gradients))
    assert not examined(source).passed


def test_an_edit_that_leaves_only_rounding_is_no_repair():
    head, _, _ = changed(("(W2 @ d2)", "W2[:, 0] * d2[0]")).partition("    W2 = W2 -")
    update = """
    for w, g in zip([W1, b1, W2], [np.outer(x, d1), d1, np.outer(a, d2)]):
        w -= 0.1 * g * g / g
"""
    assert "w -= 0.1 * g * g / g" not in examined(head + update).lines


@pytest.mark.parametrize("is_good", ["out.argmax() == y.argmax()", "sum((out - y) ** 2) < 0.45"])
def test_right_code_may_skip_the_samples_that_it_already_knows(is_good):
    assert examined(changed(("    d2 =", f"    if {is_good}: return\n    d2 ="))).passed


def test_weight_decay_does_not_hide_a_tiny_rate():
    source = changed(("np.outer(x, d1)", "np.outer(x, d1) + 0.001 * W1")) + "rate = 1e-13"
    assert "Try a higher rate" in str(examined(source))


def test_weights_that_are_set_to_a_constant_are_not_called_rounded():
    source = NETWORK + "    W1, W2, b1 = (0.5 * np.sign(w - 0.5) for w in (W1, W2, d1 * 99))"
    assert "rounds" not in str(examined(source))


def test_weights_that_explode_are_not_called_rounded():
    source = changed(("a * (1 - a)", "a")) + "rate = 1e9"
    assert "rounds" not in str(examined(source))


def test_it_says_which_loss_is_descended():
    assert "squared loss" in str(examined(NETWORK))
    report = examined(changed((" * out * (1 - out)", "")))
    assert report.passed and "cross-entropy" in str(report)


def test_a_bias_that_is_never_learnt_is_a_mistake():
    assert examined(changed(("    b1 -= rate * d1\n", ""))).mistakes == ["bias_gradient"]


@pytest.mark.parametrize("ending", ["", "    1 / 0", "    raise KeyboardInterrupt"])
def test_the_network_is_left_exactly_as_it_was(ending):
    cell = run_cell(NETWORK + ending)
    names = ["W1", "W2", "b1", "history", "rng", "x", "y", "rate", "sizes"]
    before, identities = pickle.dumps([cell[n] for n in names]), [id(cell[n]) for n in names]
    try:
        assert diagnose(cell["predict"], cell["learn"], cell["x"], cell["y"]).passed == (not ending)
    except KeyboardInterrupt:
        assert "Interrupt" in ending
    assert pickle.dumps([cell[n] for n in names]) == before and "last" not in cell
    assert [id(cell[n]) for n in names] == identities


@pytest.mark.parametrize(
    ("addition", "note"),
    [
        ("y = np.array([7.0, 0.0])", "targets run from 0 to 7"),
        ("x = x * 255", "saturate"),
        ("W1, W2 = W1 * 0, W2 * 0", "start out equal"),
        ("rate = 1e-7", "hardly moves"),
    ],
)
def test_right_code_is_told_why_it_may_not_learn(addition, note):
    report = examined(NETWORK + addition)
    assert report.passed and note in str(report) and str(report).count("Note:") == 1


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (("b1) @ W2)", "b1) @ W2).argmax()"), "No number that predict can reach"),
        (("b1) @ W2)", "b1) @ W2 * rng.random())"), "another answer each time"),
        (("rate * np.outer", "rate * np.sign(1) * sign_outer"), "Adam"),
        (("2], 0.5", "2], 1e-13"), "Try a higher rate"),
        (("rate * d1\n", "rate * d1\n" + ROUNDING), "rounds the new weights"),
        (("rate * d1\n", "rate * d1\n    W2 = W2.round(3)\n"), "rounds the new weights"),
    ],
)
def test_where_it_cannot_tell_it_says_why(edit, why):
    report = examined(changed(edit) + "sign_outer = lambda a, b: np.sign(np.outer(a, b))")
    assert not report.attempted and not report.passed and why in str(report)


@pytest.mark.parametrize("slope", ["a * (1 - a)", "1"])
def test_a_large_network_is_sampled(slope):
    report = examined(changed(("[3, 4, 2]", "[784, 32, 10]"), ("a * (1 - a)", slope)))
    assert report.passed == (slope != "1") and "sample of 120" in str(report)
