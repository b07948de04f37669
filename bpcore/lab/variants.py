"""Numbered variants of the lab, one for each student."""

import hashlib
from pathlib import Path

import numpy as np

from bpcore.arguments import require_count, require_kind
from bpcore.core import Array
from bpcore.files import write_new
from bpcore.lab.handout import ROW_NAMES, csv_text, samples
from bpcore.lab.symmetry import forms, gap, nearest
from bpcore.network import Network
from bpcore.training import train


def variant(number: int, secret: str = "") -> tuple[Network, Array, Array]:
    """The required network, x and y. Plain training, as in lesson 04, recovers its weights."""
    require_count("number", number)
    require_kind("secret", secret, str, "a text")
    rng = np.random.default_rng(
        [number, *hashlib.sha256(secret.encode()).digest()] if secret else number
    )
    values = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]
    start = Network.random([3, 3, 2], bias=False)
    # Issued keys depend on every number in this loop: none of them may change.
    while True:
        required = Network([rng.choice(values, (3, 3)), rng.choice(values, (2, 3))])
        x, y = samples(number, required)
        run = train(start, x, y, 15, 0.9, max_epochs=5000, loss_below=1e-14).completed()
        if gap(nearest(forms(run.network), required).network, required) <= 1e-3:
            return required, x, y


def write_variant(number: int, folder: str | Path = ".", secret: str = "") -> tuple[Path, Path]:
    """Write the data file for the student and the answer key for you. Nothing is overwritten."""
    required, x, y = variant(number, secret)
    rows = np.vstack(required.weights).astype(int).tolist()
    key = "".join(f"{name} = {row}\n" for name, row in zip(ROW_NAMES, rows, strict=True))
    name = f"variant_{number:02}"
    data_path, key_path = Path(folder, "data", f"{name}.csv"), Path(folder, "keys", f"{name}.txt")
    write_new({data_path: csv_text(x, y), key_path: key})
    return data_path, key_path
