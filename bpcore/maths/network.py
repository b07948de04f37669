"""A fully connected network of any depth."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from bpcore.maths import passes
from bpcore.maths.activations import ACTIVATIONS
from bpcore.maths.arguments import Array, as_array, as_batch, require, require_count
from bpcore.maths.passes import Layers


class Gradients(NamedTuple):
    weights: Layers
    biases: Layers | None


class Network:
    """`weights[k]` has one row per neuron. `activation` is one name, or a name for each layer."""

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike] | None = None,
        activation: str | Sequence[str] = "sigmoid",
    ) -> None:
        depth = len(weights)
        require(depth, "weights", "no layers", "a list with one matrix per layer")
        self.weights: Layers = []
        for k, matrix in enumerate(weights):
            inputs = len(self.weights[-1]) if k else "inputs"
            self.weights.append(as_array(f"weights[{k}]", matrix, ("neurons", inputs)))
        self.biases: Layers | None = None
        if biases is not None:
            require(len(biases) == depth, "biases", f"{len(biases)} layers", str(depth))
            self.biases = [
                as_array(f"biases[{k}]", biases[k], (len(self.weights[k]),)) for k in range(depth)
            ]
        names = [activation] * depth if isinstance(activation, str) else list(activation)
        known = len(names) == depth and set(names) <= set(ACTIVATIONS)
        require(known, "activation", repr(activation), f"one of {[*ACTIVATIONS]}, or one per layer")
        self.activation = activation
        self.activations = [ACTIVATIONS[name] for name in names]

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        seed: int = 0,
        bias: bool = True,
        activation: str | Sequence[str] = "sigmoid",
        spread: float = 0.5,
    ) -> Self:
        """Weights drawn evenly from ±spread, and biases of zero. `sizes` begins with the inputs."""
        require(
            len(sizes) > 1, "sizes", sizes, "the number of inputs, then of each layer's neurons"
        )
        for size in sizes:
            require_count("sizes", size)
        rng = np.random.default_rng(seed)
        weights = [rng.uniform(-spread, spread, (n, inputs)) for inputs, n in pairwise(sizes)]
        return cls(weights, [np.zeros(n) for n in sizes[1:]] if bias else None, activation)

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[1], *(len(matrix) for matrix in self.weights)]

    def __repr__(self) -> str:
        bias = self.biases is not None
        return f"<Network {self.sizes}, activation={self.activation!r}, bias={bias}>"

    def signals(self, x: ArrayLike) -> Layers:
        """The inputs, then every layer's output, with one row per sample."""
        x = as_batch("x", x, self.sizes[0])
        return passes.forward(self.weights, self.biases, self.activations, x)

    def predict(self, x: ArrayLike) -> Array:
        """One row of outputs per sample, or a flat row for a single flat sample."""
        outputs = self.signals(x)[-1]
        return outputs if np.ndim(x) == 2 else outputs[0]

    def loss(self, x: ArrayLike, y: ArrayLike) -> float:
        x, y = self.examples(x, y)
        outputs = passes.forward(self.weights, self.biases, self.activations, x)[-1]
        return float(passes.loss_of(outputs - y))

    def gradients(self, x: ArrayLike, y: ArrayLike) -> Gradients:
        """The gradient of the loss, by backpropagation."""
        x, y = self.examples(x, y)
        signals = passes.forward(self.weights, self.biases, self.activations, x)
        slopes = passes.slopes_at(signals, self.activations)
        deltas = passes.backward(self.weights, slopes, (signals[-1] - y) / len(x))
        biases = None if self.biases is None else passes.bias_gradients(deltas)
        return Gradients(passes.weight_gradients(deltas, signals), biases)

    def examples(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Inputs and targets as batches that fit this network and each other."""
        x = as_batch("x", x, self.sizes[0])
        return x, as_batch("y", y, self.sizes[-1], samples=len(x))
