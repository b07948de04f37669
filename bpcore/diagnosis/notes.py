"""Why code with a right gradient may still not learn. This looks at their own weights and data."""

from contextlib import suppress

import numpy as np

from bpcore.checking.answers import flat
from bpcore.diagnosis.experiment import Experiment, Fit
from bpcore.language import say

TINY_RATE = 1e-5


def notes_on(experiment: Experiment, fit: Fit, has_one_layer: bool) -> list[str]:
    subject, notes = experiment.subject, []
    subject.memory.restore()
    theirs, x, targets = subject.read(), flat(subject.x), experiment.targets

    # Huge weights drive the outputs to their limits, if they have any.
    extremes = []
    for _ in range(20):
        subject.start_from(subject.rng.uniform(-4, 4, len(theirs)))
        with suppress(OverflowError):
            extremes += subject.outputs(subject.as_input(experiment.inputs[0])).tolist()
    least, most = np.nanmin(extremes or [np.nan]), np.nanmax(extremes or [np.nan])
    low, high = (0 if least >= 0 else -1), 1
    if least >= -1 and most <= high and (targets.min() < low or targets.max() > high):
        notes.append(say("note_reach", least=targets.min(), most=targets.max(), low=low, high=high))

    if (largest := np.abs(x).max()) > 3:
        chosen = experiment.chosen[:: max(1, len(experiment.chosen) // 40)]
        with suppress(OverflowError):
            as_given, scaled = (subject.slopes(theirs, v, chosen) for v in (x, x / largest))
            alive = np.abs(scaled).max(axis=1) > 1e-9
            weakened = np.abs(as_given).max(axis=1) < 0.01 * np.abs(scaled).max(axis=1)
            if weakened[alive].sum() > 0.25 * alive.sum():
                notes.append(say("note_saturated", largest=largest))

    are_equal = len(np.unique(theirs)) <= min(len(subject.places), 3) and len(theirs) > 5
    if are_equal and not has_one_layer:
        notes.append(say("note_equal"))
    if fit.right.all() and fit.rate < TINY_RATE:
        notes.append(say("note_rate", rate=fit.rate))
    return notes
