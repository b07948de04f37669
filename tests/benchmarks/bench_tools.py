"""The checker, the lab's solver and the CSV reader."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from corpus import TASKS, answers

import bpcore
from bpcore import lab


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def main():
    for task in TASKS:
        times = [timed(bpcore.check, function)[0] for _, function, _ in answers(task)]
        print(f"check {task}: median {np.median(times):.3f} s, worst {max(times):.3f} s")

    times, nets = zip(*(timed(lab.solve, *lab.samples(seed), seed) for seed in range(100)))
    gaps = np.array([lab.gap(lab.align(net), lab.TARGET) for net in nets])
    print(f"solve: {sum(gaps < 1e-6)} of 100 within 1e-6 (worst {gaps.max():.0e})", end=", ")
    print(f"median {np.median(times):.2f} s, worst {max(times):.2f} s")

    fitted, times = 0, []
    for seed in range(100, 112):  # other networks, on inputs from other ranges
        net = bpcore.Network.random([3, 3, 2], seed, bias=False, spread=[1, 3, 5][seed % 3])
        span = [(-1, 1), (0, 1), (-3, 3), (0, 9)][seed % 4]
        x, start = np.random.default_rng(seed).uniform(*span, (64, 3)), time.perf_counter()
        with suppress(ValueError):
            fitted += lab.solve(x, net.predict(x)).loss(x, net.predict(x)) < 1e-7
        times.append(time.perf_counter() - start)
    print(f"solve, other networks: {fitted} of 12 fitted", end=", ")
    print(f"median {np.median(times):.2f} s, worst {max(times):.2f} s")

    with tempfile.TemporaryDirectory() as folder:
        for rows in (1000, 1000, 200_000):  # the first also loads the decoder
            table = np.random.default_rng(0).uniform(size=(rows, 5))
            np.savetxt(path := Path(folder, "table.csv"), table, "%.6f", delimiter=",")
            print(f"load_csv, {rows} rows: {timed(bpcore.load_csv, path, 3)[0]:.3f} s")
