"""The playground's four problems: points in [−3, 3]², each of class 0 or 1."""

import numpy as np

from bpcore.core import Array

PROBLEMS = ["xor", "circles", "moons", "spiral"]


def points(problem: str, count: int, noise: float, seed: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 2
    side, along = 2 * labels - 1, rng.uniform(0, 1, count)

    def around(radius: Array | float, turns: Array) -> Array:
        return radius * np.array([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])

    if problem == "xor":
        flip = rng.choice([-1, 1], count)
        x = rng.uniform(0.3, 2.6, (2, count)) * [flip, -flip * side]
    elif problem == "circles":
        x = around(rng.uniform(0, 1, count) * (0.6 + 0.6 * labels) + 2 * (1 - labels), along)
    elif problem == "moons":
        x = side * (around(1.7, along / 2) - [[0.85], [0.4]])
    else:
        x = side * around(0.3 + 2.4 * along, 1.2 * along)
    return x.T + noise * rng.normal(size=(count, 2)), labels[:, None].astype(float)
