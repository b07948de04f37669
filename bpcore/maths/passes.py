"""The forward and the backward pass. Everything else in bpcore calls these.

A batch is (samples, features) and weights[k] is (neurons, inputs). `.mT` turns the last two axes,
so the same lines also run a whole stack of networks at once.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bpcore.maths.activations import Activation
from bpcore.maths.arguments import Array

Layers = list[Array]
ones = lru_cache(8)(np.ones)  # made once for each batch size


def weighted_sums(weights: Layers, biases: Layers | None, signals: Layers, k: int) -> Array:
    """What goes into the activation function of layer k."""
    sums = signals[k] @ weights[k].mT
    if biases is not None:
        sums += biases[k][..., None, :]
    return sums


def forward(
    weights: Layers, biases: Layers | None, activations: Sequence[Activation], x: Array
) -> Layers:
    """The signals: signals[k] enters layer k, and the last one is the network's output."""
    signals = [x]
    for k, activation in enumerate(activations):
        signals.append(activation.apply(weighted_sums(weights, biases, signals, k)))
    return signals


def slopes_at(signals: Layers, activations: Sequence[Activation]) -> Layers:
    """How steep each neuron's activation function was in this forward pass."""
    return [activation.slope(a) for activation, a in zip(activations, signals[1:])]


def backward(weights: Layers, slopes: Layers, error: Array) -> Layers:
    """The deltas: how the loss changes with each weighted sum, given `error`, which is dL/dy."""
    deltas: Layers = [error * slopes[-1]]
    for k in reversed(range(1, len(weights))):
        deltas.insert(0, (deltas[0] @ weights[k]) * slopes[k - 1])
    return deltas


def weight_gradients(deltas: Layers, signals: Layers) -> Layers:
    """A weight's gradient is its neuron's delta times the signal that enters, over all samples."""
    return [delta.mT @ signal for delta, signal in zip(deltas, signals)]


def bias_gradients(deltas: Layers) -> Layers:
    """A bias is a weight whose signal is always 1."""
    return [ones(delta.shape[-2]) @ delta for delta in deltas]


def loss_of(miss: Array) -> Array:
    """Half the squared miss y − target, summed over the outputs and averaged over the samples."""
    all_misses = miss.reshape(*miss.shape[:-2], -1)
    return np.vecdot(all_misses, all_misses) * (0.5 / miss.shape[-2])
