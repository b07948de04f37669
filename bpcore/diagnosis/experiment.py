"""Does `learn` step down a gradient?

From the same weights it takes a step on each of two inputs. Momentum and weight decay are the same
in both, so the difference of the steps must be a multiple of the difference of the gradients.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bpcore.checking.answers import flat
from bpcore.checking.computation import softmax
from bpcore.checking.watching import Watch
from bpcore.core import Array, sigmoid
from bpcore.diagnosis.subject import CannotTell, Subject

ALL_UP_TO = 400  # weights; of more, a sample is nudged
SAMPLE = 120
ROUNDING = 1e-14  # of a step, which is measured as a difference of weights
SMALLEST_DIFFERENCE = 1e-10  # between two steps, that can be judged in spite of rounding


class Fit(NamedTuple):
    loss: str
    rate: float
    right: Array  # for each chosen weight
    downhill: Array


def irregular_inputs(subject: Subject) -> list[Array]:
    """In the form of their example, but with no zeros, and too small to saturate anything."""
    size = len(flat(subject.x))
    signs = subject.rng.choice([-1, 1], (2, size))
    return list(signs * subject.rng.uniform(0.3, 1, (2, size)) * min(1, 4 / np.sqrt(size)))


def targets_of(y: object, outputs: Array) -> Array:
    targets = flat(y)
    classes, rest = divmod(len(outputs), len(targets))
    if classes == 1 and not rest:
        return targets
    if rest or not np.isin(targets, range(classes)).all():
        raise CannotTell("sizes_differ")
    return np.eye(classes)[targets.astype(int)].ravel()  # y holds the numbers of classes


def loss_slopes(outputs: Array, targets: Array) -> Iterator[tuple[str, Array]]:
    """For each loss that we know: how it changes with each output."""
    yield "squared", outputs - targets
    yield "cross_entropy", (outputs - targets) / (outputs * (1 - outputs))
    yield "cross_entropy", -targets / outputs * np.isclose(outputs.sum(), targets.sum())
    # Here `predict` gives the last weighted sums, and `learn` turns them into probabilities.
    yield "cross_entropy", sigmoid(outputs) - targets
    samples = np.gcd(max(round(targets.sum()), 1), len(outputs))
    yield "cross_entropy", softmax(outputs.reshape(samples, -1)).ravel() - targets


def agreeing(steps: Array, expected: Array) -> Array:
    largest = np.abs(expected).max()
    slack = 1e-5 * np.abs(expected) + 1e-7 * largest + ROUNDING
    is_telling = largest > 100 * ROUNDING  # at a rate near 0, mere rounding fits any gradient
    return is_telling & (np.abs(steps - expected) <= slack)


def fitted(loss: str, steps: Array, downhill: Array, judges: Array) -> Fit:
    """With the rate that suits most of the judging weights."""
    telling = judges & (np.abs(downhill) > 1e-4 * np.abs(downhill[judges]).max())
    rates = steps[telling] / downhill[telling]
    support = np.isclose(rates, rates[:, None], rtol=1e-4, atol=0).sum(axis=1) * (rates > 0)
    if not support.any():
        return Fit(loss, 0.0, np.zeros(len(steps), dtype=bool), downhill)
    rate = float(np.median(rates[support == support.max()]))
    return Fit(loss, rate, agreeing(steps, rate * downhill), downhill)


def count_telling(first: Array, second: Array) -> int:
    """How many weights two steps move differently. A skipped step tells nothing."""
    if not first.any() or not second.any():
        return 0
    return int(np.sum(~np.isclose(first, second, rtol=0, atol=SMALLEST_DIFFERENCE)))


class Experiment:
    def __init__(self, subject: Subject, inputs: list[Array]) -> None:
        self.subject, self.inputs = subject, inputs
        count, rng = len(subject.read()), subject.rng
        spread = min(1.0, 4 / count**0.25)
        # Our own irregular weights: equal, tiny or saturated ones hide mistakes, as do dead ReLUs.
        draws = [rng.choice([-1, 1], count) * rng.uniform(0.2, 1, count) * spread for _ in range(6)]
        trials = [[subject.step(weights, x) for x in inputs] for weights in draws]
        telling = [count_telling(*steps) for steps in trials]
        if not any(telling):
            raise CannotTell("same_steps")
        best = np.argmax(telling)
        self.weights, self.step_per_input = draws[best], trials[best]
        self.chosen = np.arange(count) if count <= ALL_UP_TO else self.sample(count)
        self.steps = np.subtract(*self.step_per_input)[self.chosen]

        self.outputs = [self.outputs_for(x) for x in inputs]
        self.targets = targets_of(subject.y, self.outputs[0])
        gradients = []
        for x, outputs in zip(inputs, self.outputs, strict=True):
            slopes = subject.slopes(self.weights, x, self.chosen)
            gradients.append([(n, slopes @ s) for n, s in loss_slopes(outputs, self.targets)])
        self.downhills = [
            (name, second - first)
            for (name, first), (_, second) in zip(*gradients, strict=True)
            if np.isfinite(second - first).all() and (second - first).any()
        ]
        if not self.downhills or not np.isfinite(self.steps).all():
            raise CannotTell("not_finite")

    def sample(self, count: int) -> Array:
        """Every array gets its share, however small it is beside the others."""
        families = np.array([place.name.partition("][")[0] for place, _ in self.subject.entries()])
        _, family_of, sizes = np.unique(families, return_inverse=True, return_counts=True)
        chances = 1 / sizes[family_of] / len(sizes)
        return np.sort(self.subject.rng.choice(count, SAMPLE, replace=False, p=chances))

    def outputs_for(self, x: Array) -> Array:
        self.subject.start_from(self.weights)
        return self.subject.outputs(self.subject.as_input(x))

    def difference_now(self, watch: Callable[[], Watch]) -> Array:
        """Of the two steps, with their code as it is now."""
        first, second = (self.subject.step(self.weights, x, watch()) for x in self.inputs)
        return first - second

    def best_fit(self, judges: Array) -> Fit:
        fits = [fitted(name, self.steps, downhill, judges) for name, downhill in self.downhills]
        return max(fits, key=lambda fit: (fit.right[judges].sum(), fit.right.sum()))
