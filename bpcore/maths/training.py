"""Training runs: descent until a stop rule speaks."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from bpcore.language import say
from bpcore.maths.arguments import Array, require, require_count, require_positive
from bpcore.maths.descent import descend, network_from
from bpcore.maths.network import Network

QUIET_SECONDS = 3.0  # a run that takes longer shows its progress
DIVERGED = 1e12  # a run has diverged once its loss has grown this many times


@dataclass(frozen=True, repr=False)
class Run:
    network: Network
    losses: Array  # losses[e] is the loss after e epochs; the last one is that of `network`
    stopped_by: (
        str  # "gradient_norm", "loss", "loss_change", "max_epochs", "diverged", "interrupted"
    )

    @property
    def epochs(self) -> int:
        return len(self.losses) - 1

    def __repr__(self) -> str:
        reason = say(f"stopped_by_{self.stopped_by}")
        return say("run", epochs=self.epochs, loss=self.losses[-1], reason=reason)


def training_set(net: Network, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Examples that fit the network, with targets that its output can reach."""
    x, y = net.examples(x, y)
    low, high = net.activations[-1].low, net.activations[-1].high
    if y.min() < low or y.max() > high:
        raise ValueError(say("out_of_reach", least=y.min(), most=y.max(), low=low, high=high))
    return x, y


def sound(loss: Array, first_loss: float, parameters: Array) -> bool:
    """False once a run has diverged. NaN fails both comparisons."""
    return float(loss) < DIVERGED * max(first_loss, 1.0) and parameters.dot(parameters) < np.inf


def require_step(learning_rate: float, momentum: float) -> None:
    require_positive("learning_rate", learning_rate)
    holds = isinstance(momentum, Real) and 0 <= momentum < 1
    require(holds, "momentum", repr(momentum), "a number from 0 to below 1")


@np.errstate(over="ignore", invalid="ignore", under="ignore")  # reported as "diverged" instead
def train(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    learning_rate: float = 0.5,
    momentum: float = 0.0,
    batch_size: int | None = None,
    max_epochs: int = 1000,
    *,
    seed: int = 0,
    gradient_below: float | None = None,
    loss_below: float | None = None,
    change_below: float | None = None,
) -> Run:
    """Train a copy of `net`. Batches are shuffled by `seed`; a stop rule is on only if given."""
    x, y = training_set(net, x, y)
    require_step(learning_rate, momentum)
    require_count("max_epochs", max_epochs, least=0)
    if batch_size is not None:
        require_count("batch_size", batch_size)
    limits = {"gradient": gradient_below, "loss": loss_below, "change": change_below}
    for rule, limit in limits.items():
        if limit is not None:
            require_positive(f"{rule}_below", limit)

    epochs = descend(net, x, y, learning_rate, momentum, batch_size, seed, bool(gradient_below))
    state = next(epochs)
    losses, stopped_by = [float(state.loss)], ""
    kept = state.parameters, 1  # set in one stroke, so that an interrupt leaves a matching pair
    first_report = next_report = time.monotonic() + QUIET_SECONDS
    try:
        while not stopped_by:
            if gradient_below and np.linalg.norm(np.asarray(state.gradient)) < gradient_below:
                stopped_by = "gradient_norm"
            elif loss_below and losses[-1] < loss_below:
                stopped_by = "loss"
            elif change_below and len(losses) > 1 and abs(losses[-1] - losses[-2]) < change_below:
                stopped_by = "loss_change"
            elif len(losses) > max_epochs:
                stopped_by = "max_epochs"
            elif sound((state := next(epochs)).loss, losses[0], state.parameters):
                losses.append(float(state.loss))
                kept = state.parameters, len(losses)
            else:
                stopped_by = "diverged"
            if time.monotonic() > next_report:
                next_report = time.monotonic() + 0.5
                progress = say("progress", epoch=len(losses) - 1, of=max_epochs, loss=losses[-1])
                print(f"\r{progress}", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        stopped_by = "interrupted"
    run = Run(network_from(kept[0], net), np.array(losses[: kept[1]]), stopped_by)
    if next_report > first_report or stopped_by in ("diverged", "interrupted"):
        print(f"\r{run}", file=sys.stderr)
    return run


@np.errstate(over="ignore", invalid="ignore", under="ignore")
def train_many(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    settings: Sequence[tuple[float, float]],
    epochs: int,
) -> list[Run]:
    """A full-batch run for each (learning rate, momentum), all computed side by side."""
    x, y = training_set(net, x, y)
    require(len(settings), "settings", "an empty list", "pairs of learning rate and momentum")
    for setting in settings:
        require_step(*setting)
    require_count("epochs", epochs, least=0)
    rates, momenta = np.array(settings, dtype=float).T[..., None]
    history = []
    for state in islice(descend(net, x, y, rates, momenta), epochs + 1):
        history.append(state.loss)
    runs = []
    for setting, parameters, losses in zip(settings, state.parameters, np.array(history).T):
        if sound(losses.max(), losses[0], parameters):
            runs.append(Run(network_from(parameters, net), losses, "max_epochs"))
        else:  # alone, the run stops at its last sound epoch
            runs.append(train(net, x, y, *setting, max_epochs=epochs))
    return runs
