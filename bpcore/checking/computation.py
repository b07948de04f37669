"""Backpropagation in named steps, any of which a mistake may change."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bpcore import core
from bpcore.checking.exercise import Guess
from bpcore.core import Activation, Array, Layers


def softmax(z: Array) -> Array:
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


SIGMOID = core.ACTIVATIONS["sigmoid"]
# Under cross-entropy the output's slope cancels, and its delta is the bare error.
SOFTMAX = Activation(softmax, np.ones_like)


class Step(Enum):
    FORWARD_WEIGHTS = auto()
    BIASES = auto()
    SLOPES = auto()
    BACK_WEIGHTS = auto()
    DELTAS = auto()
    ENTERING = auto()  # the signals that meet the deltas
    GRADIENTS = auto()
    BIAS_GRADIENTS = auto()
    ROWS = auto()  # of the gradient task's result
    PUSHED = auto()  # what the gradient adds to the velocity
    CARRIED = auto()  # what is kept of the old velocity
    APPLIED = auto()  # the velocity that is added to the weights
    RETURNED = auto()  # the velocity that is handed back
    ORDER = auto()  # of the result's two parts


ALL, HIDDEN, OUTPUT = slice(None), slice(None, -1), slice(-1, None)


class Mistake(NamedTuple):
    id: str
    steps: tuple[Step, ...]
    change: Callable[[Any, Any, int], Any]  # (layer k's right value, the computation so far, k)
    layers: slice


class Computation:
    """Runs forward and back as far as the gradients, which it sums over the samples."""

    def __init__(
        self,
        mistakes: Sequence[Mistake],
        weights: Layers,
        biases: Layers,
        x: Array,
        y: Array,
        activations: list[Activation] | None = None,
        loss_factor: float = 1.0,
    ) -> None:
        self.mistakes, self.weights, self.y = mistakes, weights, y
        self.activations = activations or [SIGMOID] * len(weights)
        self.biases = self.step(Step.BIASES, biases)
        forward_weights = self.step(Step.FORWARD_WEIGHTS, weights)
        self.sums, self.signals = core.forward(forward_weights, self.biases, self.activations, x)
        self.error = loss_factor * (self.signals[-1] - y)
        slopes = [f.slope(a) for f, a in zip(self.activations, self.signals[1:], strict=True)]
        self.slopes = self.step(Step.SLOPES, slopes)
        self.back_weights = self.step(Step.BACK_WEIGHTS, weights)
        self.deltas = self.step(Step.DELTAS, self.sent_back(self.slopes))
        entering = self.step(Step.ENTERING, self.signals[:-1])
        gradients = [delta.T @ signal for delta, signal in zip(self.deltas, entering, strict=True)]
        self.gradients = self.step(Step.GRADIENTS, gradients)

    def step(self, step: Step, values: list[Any]) -> list[Any]:
        """One value per layer, as the student would have it."""
        for mistake in self.mistakes:
            if step in mistake.steps:
                values = list(values)
                for k in range(len(values))[mistake.layers]:
                    values[k] = mistake.change(values[k], self, k)
        return values

    def sent_back(self, slopes: Sequence[Array | float]) -> Layers:
        deltas = [self.error * slopes[-1]]
        for k in range(len(slopes) - 1, 0, -1):
            deltas.insert(0, (deltas[0] @ self.back_weights[k]) * slopes[k - 1])
        return deltas

    def bias_gradients(self) -> Layers:
        return self.step(Step.BIAS_GRADIENTS, [delta.sum(axis=0) for delta in self.deltas])


class TrainStep(Computation):
    def __init__(
        self,
        mistakes: Sequence[Mistake],
        weights: Layers,
        velocities: Layers,
        x: Array,
        y: Array,
        rate: float,
        momentum: float,
    ) -> None:
        self.velocities, self.rate, self.momentum = velocities, rate, momentum
        super().__init__(mistakes, weights, [], x, y)
        self.pushed = self.step(Step.PUSHED, [-rate / len(x) * g for g in self.gradients])
        carried = self.step(Step.CARRIED, [momentum * v for v in velocities])
        changes = [old + new for old, new in zip(carried, self.pushed, strict=True)]
        applied = self.step(Step.APPLIED, changes)
        moved = [w + change for w, change in zip(weights, applied, strict=True)]
        self.parts = [moved, self.step(Step.RETURNED, changes)]
        self.result = self.step(Step.ORDER, self.parts)


class GradientTask(Computation):
    def __init__(self, mistakes: Sequence[Mistake], *task: Any) -> None:
        # Not `task_layers`: its checks would run again for each of a thousand guesses.
        x, w, b, u, c, t = map(np.array, task)
        super().__init__(
            mistakes, [w, u[None]], [b, c[None]], x[None], t[None, None], loss_factor=2
        )
        layers = zip(self.gradients, self.bias_gradients(), strict=True)
        blocks = [np.concatenate([rows, last[:, None]], axis=1) for rows, last in layers]
        self.parts = self.step(Step.ROWS, blocks)
        self.result = [row for block in self.step(Step.ORDER, self.parts) for row in block]


def guesses(compute: Callable[..., Any], known: Sequence[Mistake]) -> list[Guess]:
    """`compute` takes the mistakes to make, and then a case."""
    return [Guess((mistake.id,), partial(compute, [mistake])) for mistake in known]
