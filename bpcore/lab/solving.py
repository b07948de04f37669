"""Fitting a 3-3-2 network to its data by backpropagation with momentum, from the data alone."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from bpcore.lab.symmetry import forms
from bpcore.language import say
from bpcore.maths.arguments import Array
from bpcore.maths.network import Network
from bpcore.maths.training import Run, train, training_set

SIZES = [3, 3, 2]
EXACT = 1e-24  # a loss this small pins the lab's weights to about nine digits
FITS = 1e-7  # outputs right to three decimals: all that rounded data may allow
# Small starts all tend toward the same valley. Where that one is poor, wider starts find others.
SPREADS = [0.5] * 3 + [2.0] * 17


def solve(x: ArrayLike, y: ArrayLike, seed: int = 0) -> Network:
    """A 3-3-2 sigmoid network without biases that fits the data, or a ValueError that says why."""
    x, y = training_set(Network.random(SIZES, bias=False), x, y)
    evening = evening_out(x)
    x = x @ evening
    rng = np.random.default_rng(seed)
    starts = (Network.random(SIZES, int(rng.integers(2**32)), False, spread=s) for s in SPREADS)
    best = best_from(starts, x, y)
    for _ in range(2):
        # A poor minimum often has the right neurons facing the wrong way: try them mirrored.
        mirrored = [f.network for f in forms(best.network, np.inf) if f.order == (0, 1, 2)]
        best = best_from(mirrored, x, y, best)
    # Weights that the data hardly feels lie along a flat valley, and need far more momentum.
    best = descend_while_it_pays(best, x, y, momentum=0.998, rounds=8)
    if best.losses[-1] > FITS:
        raise ValueError(say("no_fit", starts=len(SPREADS), loss=best.losses[-1], needed=FITS))
    hidden, output = best.network.weights
    return Network([hidden @ evening.T, output])


def best_from(starts: Iterable[Network], x: Array, y: Array, *known: Run) -> Run:
    runs = list(known)
    for start in starts:
        if runs and runs[-1].losses[-1] < FITS**2:
            break
        # Much momentum at the very start would throw the neurons into saturation.
        warmed_up = carry_on(start, x, y, 5.0, 0.94)
        runs.append(descend_while_it_pays(warmed_up, x, y, momentum=0.98, rounds=4))
    return min(runs, key=lambda run: run.losses[-1])


def evening_out(x: Array) -> Array:
    """A matrix that spreads the inputs like points in [−1, 1]³, so that one rate suits all data."""
    spreads, directions = np.linalg.eigh(3 * x.T @ x / len(x))
    used = spreads > 1e-14 * spreads.max()
    return directions * used / np.sqrt(np.where(used, spreads, 1.0))


def carry_on(net: Network, x: Array, y: Array, rate: float, momentum: float) -> Run:
    """One round. The more momentum, the longer the speed needs to build up."""
    run = train(net, x, y, rate, momentum, max_epochs=round(30 / (1 - momentum)), loss_below=EXACT)
    if run.stopped_by == "interrupted":
        raise KeyboardInterrupt
    return run


def descend_while_it_pays(best: Run, x: Array, y: Array, momentum: float, rounds: int) -> Run:
    rate = 40.0
    for _ in range(rounds):
        run = carry_on(best.network, x, y, rate, momentum)
        share_left = run.losses[-1] / max(best.losses[-1], EXACT)
        if share_left > 1.001:
            rate /= 2
            continue
        best = run
        if run.stopped_by == "loss" or share_left > 0.8:
            break
    return best
