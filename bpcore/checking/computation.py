"""Backpropagation in named steps, any of which a mistake may change."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bpcore.maths import passes
from bpcore.maths.activations import ACTIVATIONS
from bpcore.maths.arguments import Array
from bpcore.maths.passes import Layers

SIGMOID = ACTIVATIONS["sigmoid"]


class Mistake(NamedTuple):
    id: str
    steps: str  # the names of the steps that it changes
    change: Callable[[Any, "Computation", int], Any]  # (layer k's right value, computation, k)
    layers: str = "all"  # or "hidden", or "output"


class Computation:
    """Runs forward and back as far as the gradients. Each of the two tasks finishes it."""

    def __init__(
        self,
        mistakes: Sequence[Mistake],
        weights: Layers,
        biases: Layers | None,
        x: Array,
        y: Array,
        loss_factor: float = 1.0,
    ) -> None:
        self.mistakes, self.y = mistakes, y
        self.weights = weights
        self.forward_weights = self.step("forward_weights", weights)
        self.biases = biases and self.step("biases", biases)
        activations = [SIGMOID] * len(weights)
        self.signals = passes.forward(self.forward_weights, self.biases, activations, x)
        self.error = loss_factor * (self.signals[-1] - y)
        self.slopes = self.step("slopes", passes.slopes_at(self.signals, activations))
        self.back_weights = self.step("back_weights", weights)
        deltas = passes.backward(self.back_weights, self.slopes, self.error)
        self.deltas = self.step("deltas", deltas)
        entering = self.step("entering", self.signals[:-1])
        self.gradients = self.step("gradients", passes.weight_gradients(self.deltas, entering))

    def step(self, name: str, values: list[Any]) -> list[Any]:
        """One value per layer, as the student would have it."""
        for mistake in self.mistakes:
            if name in mistake.steps.split():
                last = len(values) - 1
                changed = {"all": range(last + 1), "hidden": range(last), "output": [last]}
                values = [
                    mistake.change(value, self, k) if k in changed[mistake.layers] else value
                    for k, value in enumerate(values)
                ]
        return values

    def sums(self, k: int) -> Array:
        return passes.weighted_sums(self.forward_weights, self.biases, self.signals, k)

    def deltas_without(self, k: int, skipped: slice) -> Array:
        """Layer k's deltas if the error skips the slopes of some layers on its way back."""
        slopes = list(self.slopes)
        slopes[skipped] = [np.ones_like(slope) for slope in slopes[skipped]]
        slopes[k] = self.slopes[k]
        return passes.backward(self.back_weights, slopes, self.error)[k]


class GradientTask(Computation):
    def __init__(self, mistakes: Sequence[Mistake], *task: Any) -> None:
        # Not `task_layers`: its checks would run again for each of a thousand guesses.
        x, hidden, hidden_biases, output, output_bias, target = map(np.array, task)
        weights, biases = [hidden, output[None]], [hidden_biases, output_bias[None]]
        super().__init__(mistakes, weights, biases, x[None], target[None, None], loss_factor=2.0)
        columns = self.step("bias_gradients", [delta.T for delta in self.deltas])
        blocks = [np.concatenate(pair, axis=1) for pair in zip(self.gradients, columns)]
        self.blocks = self.step("rows", blocks)
        self.result = [row for block in self.step("order", self.blocks) for row in block]


class TrainStep(Computation):
    def __init__(self, mistakes: Sequence[Mistake], *arguments: Any) -> None:
        weights, self.velocities, x, y, self.rate, self.momentum = arguments
        super().__init__(mistakes, weights, None, x, y)
        self.pushed = self.step("pushed", [-self.rate / len(x) * g for g in self.gradients])
        carried = self.step("carried", [self.momentum * v for v in self.velocities])
        changes = [old + new for old, new in zip(carried, self.pushed)]
        moved = [w + change for w, change in zip(weights, self.step("applied", changes))]
        self.pair = [moved, self.step("returned", changes)]
        self.result = self.step("order", self.pair)


def already_updated(weights: Array, c: Any, k: int) -> Array:
    """Layer k's new weights: those of the first layer of the network that begins at k."""
    if k == 0:
        return weights
    rest = c.weights[k:], c.velocities[k:], c.signals[k], c.y, c.rate, c.momentum
    return TrainStep(c.mistakes, *rest).pair[0][0]
