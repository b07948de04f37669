import numpy as np
import pytest
from corpus import TASKS, answers

import bpcore
from bpcore import check
from bpcore.checking.exercises import EXERCISES
from bpcore.language import messages

CORPUS = [pytest.param(f, ids, id=label) for task in TASKS for label, f, ids in answers(task)]


def named(name, function):
    def answer(*arguments):
        return function(*arguments)

    answer.__name__ = name
    return answer


def as_task(function):
    return check(named("backprop_gradients", function))


@pytest.mark.parametrize(("function", "ids"), CORPUS)
def test_the_corpus(function, ids, capsys):
    report = check(function)
    assert report.attempted and report.passed == (ids is None)
    assert set(report.mistakes) == set(ids or [])
    assert ("does not know the cause" in str(report)) == (ids == [])
    assert len(str(report).splitlines()) < 32 and capsys.readouterr().out == ""


@pytest.mark.parametrize("name", sorted(set(EXERCISES) - {"NeuralNetwork"}))
def test_each_known_mistake_is_told_apart_from_the_rest(name):
    exercise = EXERCISES[name]
    assert check(named(name, exercise.right)).passed
    for guess in exercise.guesses[0]:
        assert f"mistake_{guess.ids[0]}" in messages("en")
        assert check(named(name, guess.function)).mistakes == list(guess.ids)


def test_the_reference_step_is_one_epoch_of_train():
    for weights, velocities, x, y, rate, momentum in EXERCISES["train_step"].cases:
        moved, _ = EXERCISES["train_step"].right(weights, velocities, x, y, rate, momentum)
        plain = bpcore.train(bpcore.Network(weights), x, y, rate, max_epochs=1).network.weights
        for got, w, v in zip(moved, plain, velocities, strict=True):
            assert got == pytest.approx(w + momentum * v)


@pytest.mark.parametrize(
    ("keeps_momentum", "stops", "mistakes"),
    [(True, True, []), (False, True, ["velocities_reset"]), (True, False, ["never_stops"])],
)
def test_the_class(keeps_momentum, stops, mistakes):
    class NeuralNetwork:
        def __init__(self, sizes):
            self.weights = None

        def predict(self, x):
            return bpcore.Network(self.weights).predict(x)

        def fit(self, x, y, rate, momentum, epochs, tolerance):
            settings = rate, momentum * keeps_momentum, None, epochs
            net, limit = bpcore.Network(self.weights), tolerance if stops else None
            self.weights = bpcore.train(net, x, y, *settings, loss_below=limit).network.weights

    report = check(NeuralNetwork)
    assert (report.passed, report.mistakes) == (not mistakes, mistakes)


def test_an_unknown_mistake_is_located_but_not_named():
    def hidden_rows_off(*case):
        *rows, last = bpcore.backprop_gradients(*case)
        return [[row[0] * 1.1, *row[1:]] for row in rows] + [last]

    report = as_task(hidden_rows_off)
    assert report.mistakes == [] and "First difference: the hidden rows" in str(report)
    assert "Right so far: the output delta" in str(report) and "<mark>" in report._repr_html_()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda *case: None, "returned None"),
        (lambda *case: print("rows\n" * 10_000), "prints, but returns nothing"),
        (lambda *case: "rows", "type str"),
        (lambda *case: 3.0, "type float"),
        (lambda *case: [[1.0]], "wrong shape"),
        (lambda *case: [np.nan * np.array(r) for r in bpcore.backprop_gradients(*case)], "NaN"),
        (lambda *case: [0 * np.array(r) for r in bpcore.backprop_gradients(*case)], "not know"),
        (lambda *case: exit(), "SystemExit"),
        (lambda inputs: 0, "TypeError"),
    ],
)
def test_each_kind_of_non_answer_has_its_message(function, message):
    report = as_task(function)
    assert not report and report.attempted and report.mistakes == [] and message in str(report)


def test_an_exception_shows_their_line_and_its_shapes():
    def layer(x, weights, biases):
        return np.dot(biases, np.ones(7)) + x

    text = str(check(layer))
    assert "return np.dot(biases, np.ones(7)) + x" in text and "biases: (2,)" in text
    assert "attempts" not in text and "bpcore" not in text


def test_their_text_stays_text():
    def dot(a, b):
        print("<img src=x>")
        raise ValueError("<script>alert(1)</script>")

    html = check(dot)._repr_html_()
    assert "&lt;script&gt;" in html and "<script" not in html and "<img" not in html


def test_a_stub_is_not_attempted_and_neither_is_what_needs_it():
    def sigmoid(z):
        raise NotImplementedError

    def neuron(x, weights, bias):
        return sigmoid(x @ weights + bias)

    assert not check(sigmoid).attempted and not check(neuron).attempted
    assert "waits for sigmoid" in str(check(neuron))


def test_a_wrong_name_or_a_non_function():
    assert "nearest names: train_step" in str(check(named("trainstep", print)))
    assert "type list" in str(check([1]))


def test_an_interrupt_stops_the_check():
    def dot(a, b):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(dot)


def test_a_function_that_ruins_its_arguments_cannot_ruin_the_cases():
    assert not as_task(lambda inputs, *rest: inputs.clear())
    assert check(bpcore.backprop_gradients).passed


def test_the_asserting_form():
    bpcore.assert_correct(bpcore.backprop_gradients)
    with pytest.raises(AssertionError, match="This is the total"):
        bpcore.assert_correct(named("average", sum))
