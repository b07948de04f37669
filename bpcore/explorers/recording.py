"""A playground run: training with the chosen settings, keeping some epochs to look at."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bpcore.explorers.point_sets import points
from bpcore.language import say
from bpcore.maths.arguments import Array
from bpcore.maths.descent import batches, descend, network_from
from bpcore.maths.network import Network

FRAMES = 31
SPREADS = {"random": 1.0, "small": 0.05, "large": 5.0, "equal": 0.0}
States = Iterator[tuple[Callable[[], Network], float]]  # building a Network each epoch is slow


class Settings(NamedTuple):
    problem: str = "circles"
    noise: float = 0.1
    samples: int = 100
    hidden: str = "4"
    activation: str = "tanh"
    start: str = "random"
    rate: float = 1.0
    momentum: float = 0.8
    batch: int = 0  # all samples
    epochs: int = 200
    seed: int = 0


def widths(text: str) -> list[int]:
    words = re.findall(r"[^\s,;]+", text)
    if len(words) > 6 or not all(word.isdecimal() and 1 <= int(word) <= 32 for word in words):
        raise ValueError(say("bad_widths", text=text))
    return [int(word) for word in words]


class Recording:
    """With a student's `train_step` the network is as in the lab: sigmoids, and no biases."""

    def __init__(self, settings: Settings, train_step: Callable[..., Any] | None) -> None:
        self.settings, self.train_step = settings, train_step
        self.points, self.y = points(
            settings.problem, settings.samples, settings.noise, settings.seed
        )
        self.x = self.as_inputs(self.points)
        test_points, self.test_y = points(settings.problem, 200, settings.noise, 1000)
        self.test_x = self.as_inputs(test_points)
        # Most happens early, so the frames lie closer together there.
        frames = np.arange(FRAMES)
        self.epochs = frames + np.rint((settings.epochs - frames[-1]) * (frames / frames[-1]) ** 2)
        self.losses: list[float] = []
        self.kept: list[Network] = []
        self.test_losses: list[float] = []
        self.states = self.their_states() if train_step else self.our_states()

    def as_inputs(self, points: Array) -> Array:
        """Without biases, a third input that is always 1 lets the first layer shift."""
        return np.column_stack([points, np.ones(len(points))]) if self.train_step else points

    def first_network(self) -> Network:
        s, hidden = self.settings, widths(self.settings.hidden)
        activations = [s.activation] * len(hidden) + ["sigmoid"]
        sizes, bias = [self.x.shape[1], *hidden, 1], not self.train_step
        net = Network.random(sizes, s.seed, bias, activations, SPREADS[s.start])
        net.weights = [w + 0.5 * (s.start == "equal") for w in net.weights]
        return net

    def our_states(self) -> States:
        s, net = self.settings, self.first_network()
        for state in descend(net, self.x, self.y, s.rate, s.momentum, s.batch or None, s.seed):
            yield partial(network_from, state.parameters, net), float(state.loss)

    def their_states(self) -> States:
        assert self.train_step
        s, net, rng = self.settings, self.first_network(), np.random.default_rng(self.settings.seed)
        velocities = [np.zeros_like(w) for w in net.weights]
        while True:
            yield partial(Network, net.weights), net.loss(self.x, self.y)
            weights = [w.copy() for w in net.weights]
            for x, y in batches(self.x, self.y, s.batch or s.samples, rng):
                weights, velocities = self.train_step(weights, velocities, x, y, s.rate, s.momentum)
            net = Network(weights)

    def record(self) -> Iterator[None]:
        """Train an epoch at a time. This may be left at any point and taken up again."""
        wanted = set(self.epochs.tolist())
        while len(self.losses) <= self.settings.epochs:
            network, loss = next(self.states)
            if len(self.losses) in wanted:
                self.kept.append(network())
                self.test_losses.append(self.kept[-1].loss(self.test_x, self.test_y))
            self.losses.append(loss)
            yield
