"""The gradient task prescribes a method, which right numbers alone do not prove."""

import numpy as np

from bpcore.checking.answers import flat
from bpcore.checking.attempts import Attempt
from bpcore.checking.exercise import Exercise, Function
from bpcore.checking.tracing import Trace


def nudges(function: Function, exercise: Exercise) -> bool:
    """Code that nudges meets many outputs that are almost, but not quite, the true one."""
    tried = Attempt(function, exercise, exercise.cases[3])
    if tried.answer is None or exercise.values is None:
        return False
    trace = Trace()
    tried.run(trace)
    seen = np.array(list(trace.seen))
    milestones = exercise.values(*tried.case).milestones
    y = [numbers for what, _, numbers in milestones if what == "activations"][-1].item()
    loss = (y - tried.case[-1]) ** 2
    gaps = np.abs(seen[:, None] / [y, loss, loss / 2] - 1)
    return bool(np.sum((gaps > 1e-13) & (gaps < 1e-2)) >= len(flat(tried.expected)) - 2)


def loops_over_inputs(attempts: list[Attempt]) -> bool:
    """Such code runs at least one more line for each further input."""
    lines_run = {}  # with a single hidden neuron, by the number of inputs
    for tried in attempts:
        inputs, hidden_weights, *_ = tried.case
        if len(hidden_weights) == 1:
            lines_run[len(inputs)] = tried.watch.lines_run
    fewest, most = min(lines_run), max(lines_run)
    return lines_run[most] - lines_run[fewest] >= most - fewest
