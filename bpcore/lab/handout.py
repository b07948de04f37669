"""What the handout gives, and data to go with it."""

from itertools import product

import numpy as np

from bpcore.core import Array
from bpcore.network import Network

TARGET = Network([[[1, 4, -3], [5, -2, 4], [2, -3, 1]], [[2, 4, -2], [-3, 2, 3]]])
for matrix in TARGET.weights:
    matrix.flags.writeable = False  # an experiment must not change what everything is compared with
ROW_NAMES = ["w₁₁", "w₁₂", "w₁₃", "w₂₁", "w₂₂"]  # the handout numbers a row by layer and neuron


def samples(seed: int = 0, network: Network = TARGET) -> tuple[Array, Array]:
    """64 inputs from [−1, 1]³, and what the required network makes of them."""
    x = np.random.default_rng(seed).uniform(-1, 1, (64, 3))
    return x, network.predict(x)


def csv_text(x: Array, y: Array) -> str:
    rows = [",".join(f"{value:.17g}" for value in row) for row in np.hstack([x, y])]
    return "\n".join(["x1,x2,x3,y1,y2", *rows, ""])


def course_data() -> tuple[Array, Array]:
    """The numbers in the course's 3lab_data.csv: the required weights, used without any sigmoid."""
    x = np.array(list(product(range(10), repeat=3)), dtype=float)
    return x, Network(TARGET.weights, activation="linear").predict(x)


def course_csv() -> str:
    return csv_text(*course_data())
