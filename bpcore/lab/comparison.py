"""A student's weights beside the required ones, and the reason why they differ."""

from dataclasses import dataclass
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike

from bpcore.lab.handout import ROW_NAMES, TARGET, samples
from bpcore.lab.solving import FITS
from bpcore.lab.symmetry import CANCELS, align, gap, nearest
from bpcore.language import say
from bpcore.maths.arguments import Array, as_batch, require
from bpcore.maths.network import Network

CLOSE = 1e-3  # weights this close count as the same


def jacobian(x: ArrayLike, net: Network = TARGET) -> Array:
    """How each output (a row per sample and output) moves with each weight (a column)."""
    rows = []
    for sample in as_batch("x", x, net.sizes[0]):
        # With an error of 1 in one output and 0 in the rest, the gradient is that output's.
        for targets in net.predict(sample) - np.eye(net.sizes[-1]):
            rows.append(np.concatenate(net.gradients(sample, targets).weights, axis=None))
    return np.array(rows)


@dataclass(frozen=True, repr=False)
class Comparison:
    case: str  # "same", "reordered", "mirrored", "not_converged" or "other_weights"
    yours: Network
    aligned: Network
    required: Network

    def __repr__(self) -> str:
        lines = [
            "    " + "".join(f"{say(title):>26}" for title in ("yours", "aligned", "required"))
        ]
        tables = [np.vstack(net.weights) for net in (self.yours, self.aligned, self.required)]
        for name, *rows in zip(ROW_NAMES, *tables):
            lines.append(f"{name} " + "".join(f"{a:z12.3f}{b:z7.3f}{c:z7.3f}" for a, b, c in rows))
        verdict = say(f"case_{self.case}", gap=gap(self.aligned, self.required))
        return "\n".join([*lines, "", fill(verdict, len(lines[0]))])


def compare(
    net: Network, x: ArrayLike | None = None, y: ArrayLike | None = None, required: Network = TARGET
) -> Comparison:
    """Your weights beside the required ones. `x` and `y` are the data that you trained on."""
    require(net.sizes == TARGET.sizes, "net", f"sizes {net.sizes}", f"sizes {TARGET.sizes}")
    require((x is None) == (y is None), "x, y", "only one of them", "both or neither")
    if x is None or y is None:
        x, y = samples(network=required)
    # A network in training mirrors only roughly, so we judge it against the exact forms.
    form = nearest(required, net, CANCELS)
    if gap(net, form.network) > CLOSE:
        # A close fit to data that does pin the weights down only needs more training.
        loose = np.linalg.matrix_rank(jacobian(x, required)) < 15
        case = "other_weights" if net.loss(x, y) < (FITS if loose else 1e-16) else "not_converged"
        return Comparison(case, net, align(net, required), required)
    case = "mirrored" if form.mirrored else "same" if gap(net, required) <= CLOSE else "reordered"
    return Comparison(case, net, nearest(net, required, 3 * CLOSE).network, required)
