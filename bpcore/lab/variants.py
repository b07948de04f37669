"""Numbered variants of the lab, one for each student."""

from pathlib import Path

import numpy as np

from bpcore.files import write_new
from bpcore.lab.handout import ROW_NAMES, csv_text, samples
from bpcore.lab.solving import solve
from bpcore.lab.symmetry import align, gap
from bpcore.maths.arguments import Array, require_count
from bpcore.maths.network import Network
from bpcore.maths.training import train


def variant(number: int) -> tuple[Network, Array, Array]:
    """The required network, x and y. Both a student's plain training and `solve` recover it."""
    require_count("number", number)
    rng = np.random.default_rng(number)
    values = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]
    while True:
        required = Network([rng.choice(values, (3, 3)), rng.choice(values, (2, 3))])
        x, y = samples(number, required)
        start = Network.random(required.sizes, bias=False)
        plain = train(start, x, y, 15, 0.9, max_epochs=5000, loss_below=1e-14)  # as in lesson 04
        if plain.stopped_by == "interrupted":
            raise KeyboardInterrupt
        if gap(align(plain.network, required), required) > 1e-3:
            continue
        if gap(align(solve(x, y), required), required) < 1e-6:
            return required, x, y


def write_variant(number: int, folder: str | Path = ".") -> tuple[Path, Path]:
    """Write the data file for the student and the answer key for you. Nothing is overwritten."""
    required, x, y = variant(number)
    rows = np.vstack(required.weights).astype(int).tolist()
    key = "".join(f"{name} = {row}\n" for name, row in zip(ROW_NAMES, rows))
    name = f"variant_{number:02}"
    paths = Path(folder, "data", f"{name}.csv"), Path(folder, "keys", f"{name}.txt")
    for path, text in zip(paths, [csv_text(x, y), key]):
        write_new(path, text)
    return paths
