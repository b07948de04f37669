"""The verdict on a hand-written network."""

import io
import re
import time
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from bpcore.arguments import as_array, require_value
from bpcore.checking import findings
from bpcore.checking.answers import flat
from bpcore.checking.locating import Fault, locate, texts_of
from bpcore.checking.report import Report, explanations
from bpcore.checking.watching import EDITED_SECONDS, Watch, line_of, their_frames
from bpcore.core import Array
from bpcore.diagnosis.anatomy import Anatomy, anatomy_of
from bpcore.diagnosis.experiment import ALL_UP_TO, Experiment, Fit, fitted, irregular_inputs
from bpcore.diagnosis.explaining import named_mistakes, right_values
from bpcore.diagnosis.memory import Place
from bpcore.diagnosis.notes import notes_on
from bpcore.diagnosis.subject import CannotTell, Crashed, Subject
from bpcore.language import say

SEARCH_SECONDS = 0.45  # of computing, for the faulty line
NAMED_LIKE_A_WEIGHT = re.compile(r"(?i)bias|weight|\b[bw]_?\d*\b")


@np.errstate(all="ignore")
def diagnose(predict: Callable[..., Any], learn: Callable[..., Any], x: Any, y: Any) -> Report:
    """Examine any network. `predict(x)` gives its outputs, and `learn(x, y)` takes one step."""
    require_value(callable(predict), "predict", predict, "a function, such as net.predict")
    require_value(callable(learn), "learn", learn, "a function that takes one training step")
    as_array("x", x)
    as_array("y", y)
    subject = Subject(predict, learn, x, y)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            return verdict(subject)
    except CannotTell as reason:
        return Report([say("cannot_tell"), say(f"cannot_tell_{reason}")], attempted=False)
    except Crashed as crash:
        frames = their_frames(crash.watch.error or crash)
        lines = [line_of(*frame).text for frame in frames[-1:]]
        return Report([say("crashed"), *findings.about_the_error(crash.watch)], lines=lines)
    finally:
        subject.memory.restore()


def verdict(subject: Subject) -> Report:
    try_their_example(subject)
    inputs = irregular_inputs(subject)
    learnt, resting = subject.find_weights(inputs[0])
    if not learnt:
        return Report([say("diagnosis_failed"), say("weights_unchanged")])
    anatomy, constants = choose_weights(subject, learnt, resting, inputs[0])
    if steps_after_each_sample(subject, inputs[0]):
        subject.x, subject.y = subject.x[:1], subject.y[:1]
        return verdict(subject)

    experiment = Experiment(subject, inputs)
    judges = np.ones(len(experiment.chosen), dtype=bool)
    if anatomy:  # a mistake on the way back leaves the output layer right
        judges = np.isin(experiment.chosen, anatomy.tables[-1])
    fit = experiment.best_fit(judges)
    count = len(experiment.weights)
    remarks = [say("sampled", chosen=len(fit.right), count=count)] if count > ALL_UP_TO else []
    if constants:
        remarks.append(say("constants", names=names_of(constants)))
    remarks += notes_on(experiment, fit, has_one_layer=bool(anatomy and len(anatomy.tables) == 1))
    if fit.right.all():
        loss = say(f"loss_{fit.loss}")
        headline = say("diagnosis_passed", count=count, names=names_of(subject.places))
        return Report([headline, say("descends", loss=loss, rate=fit.rate), *remarks], passed=True)

    if rounds_its_weights(experiment):
        raise CannotTell("rounded")
    named = named_mistakes(experiment, anatomy) if anatomy else []
    if not named and is_not_proportional(experiment):
        raise CannotTell("adaptive")
    parts = [say("diagnosis_failed"), *right_and_wrong(experiment, fit)]
    fault = fault_in(experiment, anatomy, fit) if count <= ALL_UP_TO else None
    parts += findings.about_the_fault(fault) if fault else []
    parts += explanations(named) or [say("no_name" if anatomy else "no_layers", most=ALL_UP_TO)]
    return Report(parts + remarks, mistakes=named, lines=texts_of(fault))


def try_their_example(subject: Subject) -> None:
    x = flat(subject.x)
    if subject.watched(lambda: subject.predict(subject.as_input(x))) is None:
        raise CannotTell("no_numbers")
    try:
        first = subject.outputs(subject.as_input(x))
        second = subject.outputs(subject.as_input(x))
    except (TypeError, ValueError):
        raise CannotTell("no_numbers") from None
    if not np.array_equal(first, second, equal_nan=True):
        raise CannotTell("random")


def choose_weights(
    subject: Subject, learnt: list[Place], resting: list[Place], x: Array
) -> tuple[Anatomy | None, list[Place]]:
    """A number at rest is a constant, unless it has a weight's part: then it was forgotten."""
    subject.memory.restore()
    forgotten = [place for place in resting if NAMED_LIKE_A_WEIGHT.search(place.name)]
    choices = [resting, forgotten, []]
    for count, extra in enumerate(choices):
        subject.places = [place for place in subject.memory.places if place in learnt + extra]
        size = len(subject.read())
        if size <= ALL_UP_TO and extra not in choices[:count]:
            if anatomy := anatomy_of(subject, size, x):
                return anatomy, [place for place in resting if place not in extra]
            subject.memory.restore()
    forgotten = [place for place in forgotten if np.size(place.get()) > 1]
    subject.places = learnt + forgotten
    return None, [place for place in resting if place not in forgotten]


def steps_after_each_sample(subject: Subject, x: Array) -> bool:
    """Is a call of `learn` on a batch really one step for each of its samples?"""
    if np.ndim(subject.x) < 2 or np.ndim(subject.y) < 1 or not 1 < len(subject.x) == len(subject.y):
        return False
    subject.memory.restore()
    weights = subject.rng.uniform(-0.5, 0.5, len(subject.read()))
    example = subject.as_input(x)

    def after(*batches: list[int]) -> Array:
        subject.start_from(weights)
        for rows in batches:
            subject.watched(partial(subject.learn, picked(example, rows), picked(subject.y, rows)))
        return subject.read() - weights

    with suppress(Crashed):
        return np.allclose(after([0, 0]), after([0], [0]), rtol=1e-10, atol=0)
    return False


def picked(batch: Any, rows: list[int]) -> Any:
    return deepcopy(batch[rows] if isinstance(batch, np.ndarray) else [batch[row] for row in rows])


def rounds_its_weights(experiment: Experiment) -> bool:
    """Our weights have many decimals. One or two short sizes may be a constant or a limit."""
    experiment.subject.step(experiment.weights, experiment.inputs[0])
    sizes = np.unique(np.abs(experiment.subject.read()))
    sizes = sizes[sizes < 100]  # a huge float has no room for many decimals
    return len(sizes[sizes == sizes.round(10)]) > 2


def is_not_proportional(experiment: Experiment) -> bool:
    """Adam and clipping give many weights steps of one size, or every step one length."""
    steps = experiment.step_per_input
    sizes = np.abs(steps[0][steps[0] != 0])
    at_the_limit = np.isclose(sizes, sizes.max(initial=0), rtol=1e-4, atol=0).mean() > 0.5
    first, second = (np.linalg.norm(step) for step in steps)
    return bool(at_the_limit or np.isclose(first, second, rtol=1e-6, atol=0))


def names_of(places: list[Place]) -> str:
    """Their own names. A whole family of them is written once."""
    names = [place.name for place in places]
    if len(names) > 6:
        names = list(dict.fromkeys(re.sub(r"\[\d+\](?!.*\[\d)", "[…]", name) for name in names))
    return ", ".join(names[:8]) + (", …" if names[8:] else "")


def right_and_wrong(experiment: Experiment, fit: Fit) -> list[str]:
    entries = list(experiment.subject.entries())
    chosen = [entries[index][0] for index in experiment.chosen]
    wrong = list(dict.fromkeys(p for p, right in zip(chosen, fit.right, strict=True) if not right))
    right = [place for place in dict.fromkeys(chosen) if place not in wrong]
    parts = []
    if right:
        parts.append(say("weights_right", names=names_of(right), loss=say(f"loss_{fit.loss}")))
    return [*parts, say("weights_wrong", names=names_of(wrong))]


def fault_in(experiment: Experiment, anatomy: Anatomy | None, fit: Fit) -> Fault | None:
    subject, x = experiment.subject, experiment.inputs[0]
    usual = Watch()
    subject.step(experiment.weights, x, usual)
    downhills = [fit.downhill] if fit.right.any() else [d for _, d in experiment.downhills]
    watch_an_edit = partial(Watch, EDITED_SECONDS, 10 * usual.lines_run + 1000)
    everyone = np.ones(len(fit.right), dtype=bool)

    def run(watch: Watch) -> list[float]:
        with suppress(Crashed):
            subject.step(experiment.weights, x, watch)
        return subject.read().tolist()

    def is_right() -> bool:
        with suppress(Exception):
            steps = experiment.difference_now(watch_an_edit)
            if any(fitted("", steps, downhill, everyone).right.all() for downhill in downhills):
                return np.array_equal(experiment.outputs_for(x), experiment.outputs[0])
        return False

    values = right_values(experiment, anatomy, fit) if anatomy else None
    deadline = time.process_time() + SEARCH_SECONDS
    return locate(subject.memory.functions, run, is_right, values, deadline)
