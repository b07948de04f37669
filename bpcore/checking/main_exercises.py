"""The exercises that are backpropagation itself: their cases, and the places to compare."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from bpcore.checking import mistakes
from bpcore.checking.computation import Computation, GradientTask, Mistake, TrainStep
from bpcore.checking.exercise import Answer, Case, Exercise, Guess, Places
from bpcore.language import say
from bpcore.maths.arguments import Array
from bpcore.maths.gradient_task import backprop_gradients
from bpcore.maths.network import Network
from bpcore.maths.training import train

rng = np.random.default_rng(0)


def draw(*shape: int, spread: float = 1.6) -> Array:
    """Short decimals of both signs, away from 0, where mistakes hide."""
    return (rng.uniform(0.15, 1, shape) * spread * rng.choice([-1, 1], shape)).round(2)


def task_case(n: int, h: int, spread: float, target: float) -> Case:
    shapes = [(n,), (h, n), (h,), (h,), ()]
    return *(draw(*shape, spread=spread).tolist() for shape in shapes), target


def step_case(sizes: list[int], samples: int, rate: float, momentum: float, spread: float) -> Case:
    weights = [draw(n, inputs, spread=spread) for inputs, n in pairwise(sizes)]
    velocities = [draw(*w.shape, spread=0.3) for w in weights]
    y = np.abs(draw(samples, sizes[-1], spread=1))
    return weights, velocities, draw(samples, sizes[0]), y, rate, momentum


def guesses(
    compute: Callable[..., Any], known: list[Mistake], alone: Sequence[Mistake] = ()
) -> list[list[Guess]]:
    """Every mistake by itself, then every two at once."""
    rounds = combinations([*known, *alone], 1), combinations(known, 2)
    return [
        [Guess(tuple(m.id for m in made), partial(compute, made)) for made in r] for r in rounds
    ]


def task_places(rows: Answer) -> Places:
    hidden = np.array(rows[:-1])
    parts = rows[-1][-1], rows[-1], hidden[:, -1], hidden
    names = "output_delta", "output_row", "hidden_deltas", "hidden_rows"
    return [(say(f"place_{name}"), part) for name, part in zip(names, parts)]


def step_places(answer: Answer) -> Places:
    """Counted from the output, so that a place means the same in networks of any depth."""
    return [
        (say("place_in_layer", what=what, layer=say(f"place_layer_{back}")), arrays[-1 - back])
        for back in range(len(answer[0]))
        for what, arrays in (("velocities", answer[1]), ("weights", answer[0]))
    ]


def deltas_of(made: Sequence[Mistake], weights: Any, signals: Any, y: Array) -> list[Array]:
    return Computation(made, weights, None, signals[0], y).deltas


def fit_theirs(network_class: Any, weights: Any, x: Array, *settings: Any) -> list[Any]:
    net = network_class(Network(weights).sizes)
    net.weights = weights
    net.fit(x.copy(), *settings)
    return [*net.weights, net.predict(x)]


def fit_ours(weights: Any, x: Array, y: Array, *settings: Any) -> list[Array]:
    rate, momentum, epochs, tolerance = settings
    run = train(Network(weights), x, y, rate, momentum, None, epochs, loss_below=tolerance)
    return [*run.network.weights, run.network.predict(x)]


def fit_case(case: Case, epochs: int, stop_after: int) -> Case:
    """With a tolerance that the loss falls below in epoch `stop_after`."""
    weights, _, x, y, rate, momentum = case
    losses = train(Network(weights), x, y, rate, momentum, max_epochs=stop_after).losses
    return weights, x, y, rate, momentum, epochs, float(losses[-2:].mean())


TASK_CASES = [
    task_case(1, 1, 1.6, 0.2),
    task_case(2, 1, 1.6, 1.0),
    task_case(1, 2, 1.6, 0.0),
    task_case(2, 2, 1.6, 0.9),
    # Steep everywhere: some gradients exceed 1, so they survive in an integer array.
    ([5.0, -4.6], [[0.9, 1.1], [-0.6, -0.5]], [0.4, 0.8], [4.9, -4.7], 0.9, 0.0),
    ([0.0, 1.3, -0.7], [[0.8, 0.0, -1.2], [-0.4, 0.9, 0.3]], [0.0, -0.6], [1.4, 0.0], 0.0, 0.35),
    *(task_case(n, h, 1.2, 0.1) for n, h in [(3, 2), (2, 3), (3, 3), (4, 7)]),
    *(task_case(n, h, 5.0, 0.6) for n, h in [(3, 3), (5, 4), (1, 20), (20, 1), (20, 20)]),
    *(task_case(n, h, 0.5, 0.95) for n, h in [(20, 1), (1, 20), (13, 20), (20, 20)]),
]

STEP_CASES = [
    step_case([1, 1], 1, 0.5, 0.9, 1.6),
    step_case([2, 1], 3, 0.7, 0.0, 1.6),
    step_case([2, 2], 3, 0.4, 0.8, 1.6),
    step_case([1, 2, 1], 1, 1.5, 0.6, 1.6),
    step_case([2, 2, 2], 1, 0.8, 0.7, 1.6),
    step_case([2, 3, 2], 4, 2.5, 0.9, 1.6),
    step_case([4, 2, 3], 1, 0.3, 0.5, 1.6),
    step_case([3, 3, 3], 5, 1.2, 0.3, 1.6),
    step_case([3, 3, 2], 7, 3.0, 0.9, 5.0),
    step_case([2, 2, 2, 2], 3, 1.7, 0.6, 1.6),
    step_case([3, 4, 2, 3], 6, 2.0, 0.85, 1.6),
    step_case([20, 7, 20], 9, 0.6, 0.4, 0.8),
]


def all_square(case: Case) -> bool:
    return all(w.shape[0] == w.shape[1] for w in case[0])


GRADIENT_TASK = Exercise(
    "inputs hidden_weights hidden_biases output_weights output_bias target",
    TASK_CASES,
    backprop_gradients,
    guesses(lambda *a: GradientTask(*a).result, mistakes.IN_GRADIENT_TASK, mistakes.ONLY_ALONE),
    nesting=1,
    places=task_places,
    is_square=lambda case: len(case[0]) == len(case[1]),
    shuffled="layout",
)

TRAIN_STEP = Exercise(
    "weights velocities x y learning_rate momentum",
    STEP_CASES,
    lambda *case: TrainStep([], *case).result,
    guesses(lambda *a: TrainStep(*a).result, mistakes.IN_TRAIN_STEP),
    nesting=2,
    places=step_places,
    is_square=all_square,
)

LAYER_DELTAS = Exercise(
    "weights signals targets",
    [(weights, Network(weights).signals(x), y) for weights, _, x, y, *_ in STEP_CASES],
    partial(deltas_of, []),
    guesses(deltas_of, mistakes.IN_LAYER_DELTAS),
    nesting=1,
    places=lambda deltas: [(say(f"place_layer_{i}"), d) for i, d in enumerate(deltas[::-1])],
    is_square=all_square,
)

NEURAL_NETWORK = Exercise(
    "weights x y learning_rate momentum max_epochs tolerance",
    [fit_case(STEP_CASES[i], epochs, 4) for i, epochs in [(2, 1), (3, 2), (5, 3), (10, 20)]],
    fit_ours,
    [
        [
            Guess(("velocities_reset",), lambda *a: fit_ours(*a[:4], 0.0, *a[5:])),
            Guess(("never_stops",), lambda *a: fit_ours(*a[:6], None)),
        ]
    ],
    nesting=1,
    places=lambda a: [(f"weights[{k}]", w) for k, w in enumerate(a[:-1])] + [("predict(x)", a[-1])],
    call=fit_theirs,
)
