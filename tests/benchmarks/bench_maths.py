"""The mathematics beside PyTorch (CPU, float64, one thread), and how its cost grows."""

import timeit
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context

import numpy as np

import bpcore

WORK = [  # sizes, hidden activation, biases, samples, batch size, epochs
    ([3, 3, 2], "sigmoid", False, 64, None, 1000),
    ([3, 3, 2], "sigmoid", False, 64, 1, 20),
    ([2, 4, 1], "tanh", True, 100, None, 500),
    ([2, 8, 8, 1], "tanh", True, 200, None, 500),
    ([2, 8, 8, 1], "tanh", True, 200, 10, 30),
    ([64, 32, 10], "sigmoid", True, 1800, None, 50),
    ([64, 32, 10], "sigmoid", True, 1800, 32, 10),
    ([64, 32, 10], "sigmoid", True, 20_000, None, 10),
    ([784, 100, 10], "sigmoid", True, 5000, None, 5),
]


def seconds(*functions):
    """The best of seven, taking turns so that a busy moment hits all alike."""
    return np.min([[timeit.timeit(f, number=1) for f in functions] for _ in range(7)], axis=0)


def problem(sizes, samples, activation="sigmoid", bias=True):
    rng, activations = np.random.default_rng(0), [activation] * (len(sizes) - 2) + ["sigmoid"]
    x, y = rng.uniform(-1, 1, (samples, sizes[0])), rng.uniform(0, 1, (samples, sizes[-1]))
    return bpcore.Network.random(sizes, 0, bias, activations), x, y


def torch_train(net, x, y, rate, momentum, batch_size, epochs):
    import torch

    layers = []
    for k, name in enumerate(net.activation_names):
        linear = torch.nn.Linear(*net.weights[k].T.shape, bool(net.biases), dtype=torch.float64)
        linear.weight.data = torch.tensor(net.weights[k])
        if net.biases:
            linear.bias.data = torch.tensor(net.biases[k])
        layers += [linear, torch.nn.Tanh() if name == "tanh" else torch.nn.Sigmoid()]
    model, x, y = torch.nn.Sequential(*layers), torch.tensor(x), torch.tensor(y)
    # The mean over all entries is PyTorch's own loss; its constant factor goes into the rate.
    factor, mse = y.shape[1] / 2, torch.nn.MSELoss()
    optimizer = torch.optim.SGD(model.parameters(), rate * factor, momentum)
    rng, batches = np.random.default_rng(0), [(x, y)]
    for _ in range(epochs):
        if batch_size:
            order = torch.from_numpy(rng.permutation(len(x)))
            batches = zip(x[order].split(batch_size), y[order].split(batch_size), strict=True)
        for inputs, targets in batches:
            optimizer.zero_grad()
            mse(model(inputs), targets).backward()
            optimizer.step()
    return factor * mse(model(x), y).item()


def torch_task(x, *rest):
    import torch

    w, b, u, c = (torch.tensor(v, dtype=torch.float64, requires_grad=True) for v in rest[:4])
    y = torch.sigmoid(u @ torch.sigmoid(w @ torch.tensor(x, dtype=torch.float64) + b) + c)
    ((y - rest[4]) ** 2).backward()
    return [*torch.column_stack([w.grad, b.grad]).tolist(), [*u.grad.tolist(), c.grad.item()]]


def our_train(*work):
    return bpcore.train(*work).losses[-1]


def timed_run(trainer, sizes, activation, bias, samples, batch, epochs):
    work = *problem(sizes, samples, activation, bias), 0.1, 0.9, batch, epochs
    start = timeit.default_timer()
    loss = trainer(*work)
    return timeit.default_timer() - start, loss


def seconds_to_train(work):
    """Each side in a new process: what ran earlier in a process changes what memory costs."""
    new_process = partial(ProcessPoolExecutor, 1, get_context("spawn"))
    times = []
    with new_process() as ours, new_process() as theirs:
        for _ in range(7):
            our_time, our_loss = ours.submit(timed_run, our_train, *work).result()
            their_time, their_loss = theirs.submit(timed_run, torch_train, *work).result()
            assert np.isclose(our_loss, their_loss, rtol=1e-9)
            times.append([our_time, their_time])
    return np.min(times, axis=0)


def beside_pytorch():
    for work in WORK:
        sizes, _, _, samples, batch, epochs = work
        ours, theirs = seconds_to_train(work)
        label = f"train {sizes}, {samples} samples, batch {batch or 'all'}"
        print(f"{label:50} {1e6 * ours / epochs:7.0f} µs/epoch {theirs / ours:5.1f}× PyTorch")
    for n, h in [(2, 2), (7, 3), (20, 20)]:
        rng = np.random.default_rng(n)
        case = *(rng.uniform(-1, 1, s).tolist() for s in [(n,), (h, n), (h,), (h,), ()]), 0.3
        assert np.allclose(*(sum(f(*case), []) for f in (bpcore.backprop_gradients, torch_task)))
        calls = [partial(f, *case) for f in (bpcore.backprop_gradients, torch_task)]
        ours, theirs = seconds(*(partial(timeit.timeit, call, number=200) for call in calls))
        label = f"backprop_gradients n={n}, h={h}"
        print(f"{label:50} {5e3 * ours:7.0f} µs/call  {theirs / ours:5.1f}× PyTorch")


def growth():
    def cost(width, samples, epochs):
        work = partial(bpcore.train, *problem([32, width, 8], samples), max_epochs=epochs)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([*seconds(work), peak])

    base = cost(32, 500, 20)
    for what, size in [
        ("weights", (320, 500, 20)),
        ("samples", (32, 5000, 20)),
        ("epochs", (32, 500, 200)),
    ]:
        print(
            "ten times the {}: {:.1f}× the time, {:.1f}× the memory".format(
                what, *cost(*size) / base
            )
        )


def main():
    if find_spec("torch"):
        beside_pytorch()
    else:
        print("PyTorch is not installed, so the comparison with it is skipped.")
    growth()
