"""A fully connected network of any depth: the core, with checks on its arguments."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from bpcore import core
from bpcore.arguments import (
    as_array,
    as_batch,
    as_list,
    require,
    require_count,
    require_kind,
    require_value,
)
from bpcore.core import ACTIVATIONS, Activation, Array, Layers

RANGES = {"sigmoid": (0, 1), "tanh": (-1, 1), "relu": (0, np.inf), "linear": (-np.inf, np.inf)}
# Far out on the sigmoid, exp gives 0 or infinity, and the result is still right.
quietly = np.errstate(over="ignore", under="ignore")


@quietly
def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + e^−z), of a number, a list or an array."""
    return core.sigmoid(np.asarray(z, dtype=float))


class Gradients(NamedTuple):
    weights: Layers
    biases: Layers | None


def flattened(layers: Any) -> Array:
    """Its `.weights` and `.biases`, in one row."""
    return np.concatenate(layers.weights + (layers.biases or []), axis=None)


class Network:
    """`weights[k]` has one row per neuron. `activation` is one name, or a name for each layer."""

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike] | None = None,
        activation: str | Sequence[str] = "sigmoid",
    ) -> None:
        self.weights: Layers = []
        for k, matrix in enumerate(as_list("weights", weights, "a list with one matrix per layer")):
            inputs = len(self.weights[-1]) if k else "inputs"
            self.weights.append(as_array(f"weights[{k}]", matrix, ("neurons", inputs)))
        self.biases: Layers | None = None
        if biases is not None:
            rows = as_list("biases", biases, "a list with one row per layer")
            require(len(rows) == len(weights), "biases", f"{len(rows)} layers", str(len(weights)))
            self.biases = [
                as_array(f"biases[{k}]", row, (len(self.weights[k]),)) for k, row in enumerate(rows)
            ]
        self.activation = activation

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
        expected = "the number of inputs, then of each layer's neurons"
        require(len(as_list("sizes", sizes, expected)) > 1, "sizes", sizes, expected)
        for size in sizes:
            require_count("sizes", size)
        require_count("seed", seed, least=0)
        spread = abs(as_array("spread", spread, ()).item())
        rng = np.random.default_rng(seed)
        weights = [rng.uniform(-spread, spread, (n, inputs)) for inputs, n in pairwise(sizes)]
        biases = [np.zeros(n) for n in sizes[1:]] if bias else None
        return cls(weights, biases, activation)

    @property
    def activation(self) -> str | Sequence[str]:
        """One name if all layers agree, or else a name for each."""
        names = self.activation_names
        return names[0] if len(set(names)) == 1 else list(names)

    @activation.setter
    def activation(self, activation: str | Sequence[str]) -> None:
        depth = len(self.weights)
        expected = f"one of {[*ACTIVATIONS]}, or one per layer"
        if isinstance(activation, str):
            names = [activation] * depth
        else:
            names = as_list("activation", activation, expected)
        known = all(name in list(ACTIVATIONS) for name in names)
        require_value(known and len(names) == depth, "activation", activation, expected)
        self.activation_names: list[str] = names

    @property
    def activations(self) -> list[Activation]:
        return [ACTIVATIONS[name] for name in self.activation_names]

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[1], *(len(matrix) for matrix in self.weights)]

    def __repr__(self) -> str:
        bias = self.biases is not None
        return f"<Network {self.sizes}, activation={self.activation!r}, bias={bias}>"

    @quietly
    def signals(self, x: ArrayLike) -> Layers:
        """The inputs, then every layer's output, with one row per sample."""
        x = as_batch("x", x, self.sizes[0])
        _sums, signals = core.forward(self.weights, self.biases or [], self.activations, x)
        return signals

    def predict(self, x: ArrayLike) -> Array:
        """One row of outputs per sample, or a flat row for a single flat sample."""
        outputs = self.signals(x)[-1]
        is_flat_sample = np.ndim(x) < 2 and len(outputs) == 1
        return outputs[0] if is_flat_sample else outputs

    def loss(self, x: ArrayLike, y: ArrayLike) -> float:
        x, y = self.examples(x, y)
        return float(core.loss(self.predict(x), y))

    @quietly
    def passes(self, x: ArrayLike, y: ArrayLike) -> core.Passes:
        """Every value of the forward and the backward pass."""
        x, y = self.examples(x, y)
        return core.backpropagate(self.weights, self.biases or [], self.activations, x, y)

    def gradients(self, x: ArrayLike, y: ArrayLike) -> Gradients:
        passes = self.passes(x, y)
        return Gradients(passes.weight_gradients, passes.bias_gradients or None)

    def examples(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Inputs and targets as batches that fit this network and each other."""
        x = as_batch("x", x, self.sizes[0])
        return x, as_batch("y", y, self.sizes[-1], samples=len(x))


def require_network(name: str, value: Any) -> None:
    require_kind(name, value, Network, "a Network, such as bpcore.Network(weights)")
