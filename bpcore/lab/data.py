"""A student's data: where it comes from, and what it can reveal."""

import re
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike

from bpcore.arguments import as_array
from bpcore.core import Array
from bpcore.files import Refusal
from bpcore.lab.handout import TARGET, samples
from bpcore.lab.solving import jacobian, polished, rounding_loss, some_rows
from bpcore.lab.variants import variant
from bpcore.language import say
from bpcore.network import Network
from bpcore.tables.columns import Names
from bpcore.tables.loading import load_csv

MOST_NOISE = 0.005  # as a loss; beyond it, noise cannot be told from another network


@dataclass(frozen=True, repr=False)
class Finding:
    case: str  # "exact", "noisy", "blind", "other_network", "linear" or "unreachable"
    words: str

    @property
    def is_reachable(self) -> bool:
        return self.case not in ("linear", "unreachable")

    def __repr__(self) -> str:
        return fill(self.words, 90)


def choose(
    source: str | int | Path,
    inputs: int | Names | None = None,
    targets: Names | None = None,
    required: ArrayLike | None = None,
) -> tuple[Array, Array, Network]:
    """x, y and the required network, for "samples", a variant's number, or a CSV file.

    `required` is for a file with other weights than the handout's: five rows, w11 to w22.
    """
    if source == "samples":
        return *samples(), TARGET
    if isinstance(source, Integral):
        network, x, y = variant(int(source))
        return x, y, network
    x, y = load_csv(source, inputs, targets)  # type: ignore[arg-type]
    if (x.shape[1], y.shape[1]) != (3, 2):
        raise Refusal(say("lab_sizes", inputs=x.shape[1], targets=y.shape[1]))
    if required is not None:
        rows = as_array("required", required, (5, 3))
        return x, y, Network([rows[:3], rows[3:]])
    if named := re.match(r"variant_0*([1-9]\d*)", Path(str(source)).name):
        network = variant(int(named[1]))[0]
        if network.loss(x, y) < MOST_NOISE:  # not so if the instructor used a secret
            return x, y, network
    return x, y, TARGET


def examine(x: ArrayLike, y: ArrayLike, required: Network = TARGET) -> Finding:
    """Can training on this data find the required weights?"""
    x, y = TARGET.examples(x, y)
    loss, rank = required.loss(x, y), np.linalg.matrix_rank(jacobian(some_rows(x, y)[0], required))
    # Noise may push a target just past 0 or 1.
    if (y.min() < 0 or y.max() > 1) and loss > MOST_NOISE:
        is_linear = np.allclose(
            Network(required.weights, activation="linear").predict(x), y, atol=1e-3
        )
        case = "linear" if is_linear else "unreachable"
    elif not is_only_noise(required, *some_rows(x, y)):
        case = "other_network"
    elif rank < 15:
        case = "blind"
    else:
        case = "exact" if loss < 1e-16 else "noisy"
    numbers = {"least": y.min(), "most": y.max(), "miss": np.sqrt(loss), "rank": rank}
    words = say(f"data_{case}", samples=len(x), **numbers)
    if case in ("exact", "noisy") and (np.abs(x.mean(axis=0)) > x.std(axis=0)).any():
        words += f" {say('data_off_centre')}"
    return Finding(case, words)


def is_only_noise(required: Network, x: Array, y: Array) -> bool:
    """Fifteen weights can chase only so much of the noise. If they gain more, it was no noise."""
    loss = required.loss(x, y)
    if loss <= max(rounding_loss(y), 1e-16):
        return True
    best = polished(required, x, y, steps=30).loss(x, y)
    return loss < MOST_NOISE and (loss - best) / 15 < 4 * best / max(y.size - 15, 1)
