"""For a network whose layers are known: the name of its mistake, and its right values."""

from contextlib import suppress

import numpy as np

from bpcore import core
from bpcore.checking import mistakes
from bpcore.checking.computation import Computation, Mistake, Step
from bpcore.checking.naming import in_common
from bpcore.checking.right_values import RightValues
from bpcore.core import Activation, Array
from bpcore.diagnosis.anatomy import Anatomy
from bpcore.diagnosis.experiment import Experiment, Fit, agreeing

KNOWN = [
    *mistakes.IN_BACKWARD_PASS,
    *mistakes.IN_SENDING_BACK,
    *mistakes.IN_BIASES,
    *mistakes.kind("transposed", mistakes.turned, Step.BACK_WEIGHTS, Step.GRADIENTS),
    *mistakes.kind("sign", mistakes.times(-1), Step.BIAS_GRADIENTS),
    *mistakes.kind("sign", mistakes.times(-1), Step.GRADIENTS),
]


def activations_under(loss: str, anatomy: Anatomy) -> list[Activation]:
    *hidden, output = anatomy.activations
    return [*hidden, output if loss == "squared" else output._replace(slope=np.ones_like)]


def named_mistakes(experiment: Experiment, anatomy: Anatomy) -> list[str]:
    weights, biases = anatomy.layers(experiment.weights)
    targets = anatomy.layout.batch(experiment.targets)
    # Their own new weights, for each input, are those that an early update would send back through.
    updated = [anatomy.layers(experiment.weights + step)[0] for step in experiment.step_per_input]

    def too_early(right: Array, c: Computation, k: int) -> Array:
        is_first = np.array_equal(c.signals[0], anatomy.layout.batch(experiment.inputs[0]))
        return updated[0 if is_first else 1][k]

    def gradient(mistake: Mistake, loss: str, x: Array) -> Array:
        activations = activations_under(loss, anatomy)
        c = Computation([mistake], weights, biases, anatomy.layout.batch(x), targets, activations)
        return anatomy.as_row(c.gradients, c.bias_gradients())

    known = KNOWN + mistakes.kind("updated_too_early", too_early, Step.BACK_WEIGHTS)
    # Code with a line for each layer makes its mistake in one of them.
    layers = range(len(weights))
    known += [m._replace(layers=slice(k, k + 1)) for m in known for k in layers[m.layers]]
    can_be_probabilities = anatomy.activations[-1].apply(np.full((1, 2), -9.0)).min() > 0
    fitting = []
    for loss in ["squared", "cross_entropy"] if can_be_probabilities else ["squared"]:
        for mistake in known:
            with suppress(ValueError, IndexError):  # it cannot be made on these shapes
                first, second = (gradient(mistake, loss, x) for x in experiment.inputs)
                downhill = second - first
                rate = experiment.steps @ downhill / (downhill @ downhill)
                if rate > 0 and agreeing(experiment.steps, rate * downhill).all():
                    fitting.append((mistake.id,))
    return in_common(fitting)


def right_values(experiment: Experiment, anatomy: Anatomy, fit: Fit) -> RightValues:
    """For the first input."""
    weights, biases = anatomy.layers(experiment.weights)
    x, targets = map(anatomy.layout.batch, (experiment.inputs[0], experiment.targets))
    passes = core.backpropagate(weights, biases, activations_under(fit.loss, anatomy), x, targets)
    values = RightValues(weights, biases, passes, targets)
    values.factors += [abs(fit.rate), len(x), 1 / targets.shape[1]]
    # Whatever leads to a right new weight, such as weight decay, is right too.
    step = experiment.step_per_input[0]
    values.given += [step[fit.right], (experiment.weights + step)[fit.right]]
    return values
