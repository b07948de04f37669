"""Different weights, one function: hidden neurons can change places, and some can be mirrored."""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from bpcore.lab.handout import TARGET
from bpcore.maths.arguments import require
from bpcore.maths.network import Network

CANCELS = 1e-8  # outgoing weights whose sum is below this add up to zero, rounding apart


class Form(NamedTuple):
    network: Network
    order: tuple[int, ...]
    mirrored: tuple[int, ...]


def forms(net: Network, cancels: float = CANCELS) -> list[Form]:
    """Every way to reorder and mirror the hidden neurons that keeps the function."""
    simple = net.sizes[1] <= 6 and len(net.weights) == 2 and net.biases is None
    require(simple, "net", net, "one hidden layer of at most 6 neurons, and no biases")
    hidden, output = net.weights
    found = []
    for signs in product([1.0, -1.0], repeat=len(hidden)):
        # σ(−z) = 1 − σ(z): mirroring a neuron moves each sum above it by its outgoing weight.
        mirrored = tuple(j for j, sign in enumerate(signs) if sign < 0)
        shift = np.abs(output[:, mirrored].sum(axis=1)).max()
        if mirrored and (net.activation != "sigmoid" or shift > cancels):
            continue
        for order in permutations(range(len(hidden))):
            weights = [(hidden.T * signs).T[order, :], (output * signs)[:, order]]
            found.append(Form(Network(weights, activation=net.activation), order, mirrored))
    return found


def gap(net: Network, other: Network) -> float:
    """The largest difference between a weight of one network and the same of the other."""
    return max(float(np.abs(a - b).max()) for a, b in zip(net.weights, other.weights))


def nearest(net: Network, other: Network, cancels: float) -> Form:
    require(net.sizes == other.sizes, "net", f"sizes {net.sizes}", f"sizes {other.sizes}")

    def distance(form: Form) -> float:
        return sum(((a - b) ** 2).sum() for a, b in zip(form.network.weights, other.weights))

    return min(forms(net, cancels), key=distance)


def align(net: Network, other: Network = TARGET) -> Network:
    """The form of `net`, computing the same function, whose weights are nearest to `other`."""
    return nearest(net, other, CANCELS).network
