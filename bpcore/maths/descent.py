"""Gradient descent with momentum, one epoch after another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bpcore.maths import passes
from bpcore.maths.arguments import Array
from bpcore.maths.network import Network
from bpcore.maths.passes import Layers


class Epoch(NamedTuple):
    parameters: Array  # every weight and bias in one long row, so that one line updates them all
    loss: Array
    gradient: Array | None  # over all samples; with smaller batches it costs extra, so on request


def split(parameters: Array, like: Network) -> tuple[Layers, Layers | None]:
    """The long row as weight matrices and biases. They share its memory, and change with it."""
    arrays, start = [], 0
    for array in like.weights + (like.biases or []):
        piece = parameters[..., start : start + array.size]
        arrays.append(piece.reshape(parameters.shape[:-1] + array.shape))
        start += array.size
    depth = len(like.weights)
    return arrays[:depth], arrays[depth:] or None


def network_from(parameters: Array, like: Network) -> Network:
    return Network(*split(parameters, like), like.activation)


def batches(x: Array, y: Array, size: int, rng: Generator) -> Iterator[tuple[Array, Array]]:
    """One epoch's samples in a fresh order, `size` at a time."""
    order = rng.permutation(len(x))
    x, y = x[order], y[order]
    for first in range(0, len(x), size):
        yield x[first : first + size], y[first : first + size]


def descend(
    net: Network,
    x: Array,
    y: Array,
    learning_rate: float | Array,
    momentum: float | Array,
    batch_size: int | None = None,
    seed: int = 0,
    full_gradient: bool = False,
) -> Iterator[Epoch]:
    """The state at the start and after each epoch, without end.

    Columns of rates and momenta train one copy of the network for each of their rows.
    """
    start = np.concatenate([array.ravel() for array in net.weights + (net.biases or [])])
    parameters = np.tile(start, (*np.shape(learning_rate)[:-1], 1))
    velocity = np.zeros_like(parameters)
    weights, biases = split(parameters, net)
    one_row = (*parameters.shape[:-1], -1)

    def gradient_at(signals: Layers, miss: Array) -> Array:
        slopes = passes.slopes_at(signals, net.activations)
        deltas = passes.backward(weights, slopes, miss / miss.shape[-2])
        pieces = [w.reshape(one_row) for w in passes.weight_gradients(deltas, signals)]
        return np.concatenate(pieces + passes.bias_gradients(deltas) if biases else pieces, axis=-1)

    def step(gradient: Array) -> None:
        np.subtract(momentum * velocity, learning_rate * gradient, out=velocity)
        np.add(parameters, velocity, out=parameters)

    rng = np.random.default_rng(seed)
    while True:
        signals = passes.forward(weights, biases, net.activations, x)
        miss = signals[-1] - y
        if batch_size is None or batch_size >= len(x):
            gradient = gradient_at(signals, miss)
            yield Epoch(parameters.copy(), passes.loss_of(miss), gradient)
            step(gradient)
            continue
        on_request = gradient_at(signals, miss) if full_gradient else None
        yield Epoch(parameters.copy(), passes.loss_of(miss), on_request)
        for batch_x, batch_y in batches(x, y, batch_size, rng):
            signals = passes.forward(weights, biases, net.activations, batch_x)
            step(gradient_at(signals, signals[-1] - batch_y))
