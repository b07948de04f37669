"""Rebuilding the layers from the weights alone, whatever they are called and however stored.

A weight's slope is its neuron's delta times the signal that enters. So the weights whose slopes
are one multiple of the inputs form a first-layer neuron, and its outputs lead to the next layer.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from bpcore import core
from bpcore.checking.computation import SOFTMAX
from bpcore.core import ACTIVATIONS, Activation, Array, Layers
from bpcore.diagnosis.subject import Subject

NO_BIAS = -1


class Layout(NamedTuple):
    samples: int
    in_rows: bool

    def batch(self, numbers: Array) -> Array:
        if self.in_rows:
            return numbers.reshape(self.samples, -1)
        return numbers.reshape(-1, self.samples).T


class Anatomy(NamedTuple):
    layout: Layout
    tables: Layers  # a row per neuron: where its weights lie in the long row, then its bias
    activations: list[Activation]

    def layers(self, row: Array) -> tuple[Layers, Layers]:
        padded = np.append(row, 0.0)  # what NO_BIAS points at
        return [padded[t[:, :-1]] for t in self.tables], [padded[t[:, -1]] for t in self.tables]

    def as_row(self, weights: Layers, biases: Layers) -> Array:
        padded = np.zeros(max(table.max() for table in self.tables) + 2)
        for table, matrix, bias in zip(self.tables, weights, biases, strict=True):
            padded[table] = np.column_stack([matrix, bias])
        return padded[:-1]


def layouts(x: object, outputs: int) -> list[Layout]:
    found = [Layout(1, in_rows=True)]
    if len(shape := np.shape(np.asarray(x))) > 1:
        found += [Layout(shape[0], in_rows=True), Layout(shape[1], in_rows=False)]
    return [layout for layout in found if outputs % layout.samples == 0]


def neurons_reading(signals: Array, slopes: Array, free: Array) -> Array:
    rows = []
    for delta in slopes[free] / signals[0]:
        gaps = np.abs(slopes[free] / (delta * np.append(signals, 1))[:, None] - 1)
        row = np.where(gaps.min(axis=1) < 1e-5, free[gaps.argmin(axis=1)], NO_BIAS)
        if NO_BIAS not in row[:-1]:
            rows.append(row)
    if len(signals) == 1:  # any slope is a multiple of one signal; only a bias tells a neuron
        rows = [row for row in rows if row[-1] != NO_BIAS] or rows
    return np.array(rows)


def peelings(signals: Array, slopes: Array, weights: Array, free: Array) -> Iterator[Layers]:
    """Each way to sort the free weights into layers, the first of which reads these signals."""
    if not len(free):
        yield []
    elif len(table := neurons_reading(signals, slopes, free)):
        sums = np.append(weights, 0.0)[table] @ np.append(signals, 1)
        for name in ("sigmoid", "tanh", "linear"):
            outputs = ACTIVATIONS[name].apply(sums)
            for rest in peelings(outputs, slopes, weights, np.setdiff1d(free, table)):
                yield [table, *rest]


def anatomy_of(subject: Subject, count: int, x: Array) -> Anatomy | None:
    """Only a network that answers exactly as theirs does is returned."""
    rng = np.random.default_rng(1)
    # With positive numbers everywhere, no ReLU is switched off.
    positive, example = rng.uniform(0.1, 3 / np.sqrt(count), count), np.abs(x)
    slopes = subject.slopes(positive, example, np.arange(count))
    trials = [rng.uniform(-1, 1, count) for _ in range(3)]
    answers = []
    for weights in trials:
        subject.start_from(weights)
        answers.append(subject.outputs(subject.as_input(x)))

    def answers_alike(anatomy: Anatomy) -> bool:
        for weights, theirs in zip(trials, answers, strict=True):
            inputs, theirs = anatomy.layout.batch(x), anatomy.layout.batch(theirs)
            _, signals = core.forward(*anatomy.layers(weights), anatomy.activations, inputs)
            if signals[-1].shape != theirs.shape or not np.allclose(signals[-1], theirs, 1e-7):
                return False
        return True

    for layout in layouts(subject.x, slopes.shape[1]):
        of_first_sample = np.array([layout.batch(row)[0] for row in slopes])
        mixed = of_first_sample @ rng.uniform(0.5, 1.5, of_first_sample.shape[1])
        tables = next(peelings(layout.batch(example)[0], mixed, positive, np.arange(count)), [])
        if not tables:
            continue
        hidden = [list(ACTIVATIONS.values())] * (len(tables) - 1)
        for activations in product(*hidden, [*ACTIVATIONS.values(), SOFTMAX]):
            anatomy = Anatomy(layout, tables, list(activations))
            if answers_alike(anatomy):
                return anatomy
    return None
