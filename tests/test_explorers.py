import re
import threading
from functools import partial
from xml.etree import ElementTree

import ipywidgets as widgets
import numpy as np
import pytest
from corpus import answers

import bpcore
from bpcore import explorers
from bpcore.explorers.film import Film

TASK = [1, -0.5, 2], [[0.4, 0.8, -0.9], [1.2, -0.6, 0.3]], [0.1, -0.2], [1.5, -2], 0.3, 1
LARGE = *(np.random.default_rng(0).uniform(-5, 5, s) for s in [20, (20, 20), 20, 20, None]), 0.5
MAKERS = {
    **{name: getattr(explorers, name) for name in explorers.__all__ if "stepper" not in name},
    "map": partial(explorers.lab_training, as_map=True),
    "stepper": partial(explorers.stepper, bpcore.Network.random([2, 2, 1]), [1, 2], [1]),
    "task": partial(explorers.task_stepper, *TASK),
    "large_task": partial(explorers.task_stepper, *LARGE),
}


@pytest.fixture(autouse=True)
def no_training_outlives_its_test():
    before = set(threading.enumerate())
    yield
    for worker in set(threading.enumerate()) - before:
        worker.join()


def screens(explorer):
    if isinstance(explorer, Film):
        explorer.settle()
        return [frame.value for frame in explorer.frames]
    return [explorer.screen.value]


def assert_sound(explorer):
    for html in screens(explorer)[::3]:
        picture = ElementTree.fromstring(f"<div>{html}</div>")[0]
        assert picture.get("aria-label")
        assert not re.search(r"\b(nan|inf)\b", re.sub(r'base64,[^"]*', "", html))
    assert explorer.failure.value == ""


def ends(control):
    if isinstance(control, widgets.FloatSlider):
        return [control.min, control.max]
    if isinstance(control, widgets.Text):
        return ["", "32, 32, 32, 32, 32, 32"]
    values = [option[1] if isinstance(option, tuple) else option for option in control.options]
    return values if isinstance(control, widgets.Dropdown) else [values[0], values[-1]]


@pytest.mark.parametrize("name", MAKERS)
def test_every_control_to_its_ends_and_every_button(name):
    explorer, twin = MAKERS[name](), MAKERS[name]()
    explorer.ahead = lambda moved: iter(())
    start = screens(explorer)
    for control in explorer.controls.values():
        before, seen = control.value, []
        for value in ends(control):
            control.value = value
            assert_sound(explorer)
            seen.append(screens(explorer))
        assert seen[0] != seen[-1], control.description
        control.value = before
    for end in (0, -1):
        explorer.set(
            **{key: ends(c)[end] for key, c in explorer.controls.items() if key != "epochs"}
        )
        assert_sound(explorer)
    for button in reversed(explorer.buttons.children):
        button.click()
        assert_sound(explorer)
    assert screens(explorer) == start == screens(twin)


def entries(html):
    return re.findall(r'class="entry"[^>]*>([^<]*)', html)


def test_the_stepper_fills_the_tasks_result_entry_by_entry():
    frames = screens(explorers.task_stepper(*TASK))
    unknown = [entries(frame).count("?") for frame in frames]
    assert sorted(set(unknown)) == list(range(12)) and unknown == sorted(unknown, reverse=True)
    *hidden, output = bpcore.backprop_gradients(*TASK)
    shown = [float(text.replace("−", "-")) for text in entries(frames[-1])]
    assert shown == pytest.approx(sum(hidden, output), rel=5e-3)


def test_every_steps_arithmetic_is_true():
    for frame in screens(explorers.task_stepper(*TASK)) + screens(MAKERS["stepper"]()):
        ((left, right),) = re.findall(r">= ([^<]*) = ([^<]*)<", frame.replace("−", "-"))
        left = left.replace("·", "*").replace("²", "**2").replace("½", "0.5")
        assert eval(left, {"σ": bpcore.sigmoid}) == pytest.approx(float(right), rel=0.02, abs=1e-3)


def test_a_failure_shows_as_text_and_goes_away():
    explorer = explorers.playground()
    explorer.controls["hidden"].value = "<i>four"
    assert "&lt;i&gt;four" in explorer.failure.value
    explorer.controls["hidden"].value = "3"
    assert_sound(explorer)


def test_training_ahead_gives_what_training_afresh_gives():
    ahead, afresh = explorers.playground(), explorers.playground()
    ahead.controls["rate"].value = 2
    ahead.settle()
    ahead.controls["rate"].value = 3
    afresh.set(rate=3)
    assert screens(ahead) == screens(afresh)


def outcome(explorer, *buttons):
    for number in buttons:
        explorer.buttons.children[number].click()
    _, training, test, right = map(float, re.findall(r"\d[\d.e-]*\d|\d", explorer.picture.caption))
    return training, test, right


@pytest.mark.parametrize("experiment", ["xor", "equal", "deep", "rate"])
def test_the_guided_experiments_end_as_the_lesson_says(experiment):
    explorer = explorers.playground(experiment)
    failing, working = (2, 1) if experiment == "rate" else (1, 2)
    assert outcome(explorer, failing)[2] < 80 and outcome(explorer, working)[2] > 95


def test_overfitting_ends_as_the_lesson_says():
    explorer = explorers.playground("overfit")
    (training, test, _), (_, with_more_data, _) = outcome(explorer, 1), outcome(explorer, 2)
    assert training < 0.01 and test > 1.5 * with_more_data


def test_the_playground_trains_with_the_students_step():
    _, train_step, _ = next(answers("train_step"))
    assert outcome(explorers.playground(train_step=train_step))[2] > 95
    assert outcome(explorers.playground(train_step=lambda w, v, *rest: (w, v)))[2] < 70
