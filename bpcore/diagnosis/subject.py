"""A student's network as two functions of one long row of weights."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy, deepcopy
from typing import Any

import numpy as np

from bpcore.checking.answers import flat
from bpcore.checking.watching import Watch
from bpcore.core import Array
from bpcore.diagnosis.memory import Memory, Place, shaped_like

NUDGE = 1e-5
SECONDS = 10  # for one call of predict or learn


class CannotTell(Exception):
    """Its argument is the key of the message that says why."""


class Crashed(Exception):
    def __init__(self, watch: Watch) -> None:
        self.watch = watch


def family(place: Place) -> str:
    """The name without its indices: all rows of one nested list belong together."""
    return re.sub(r"\[\d+\]", "[]", place.name)


class Subject:
    def __init__(
        self, predict: Callable[..., Any], learn: Callable[..., Any], x: Any, y: Any
    ) -> None:
        self.predict, self.learn, self.x, self.y = predict, learn, x, y
        self.memory = Memory(predict, learn)
        self.places: list[Place] = []  # of the weights
        self.rng = np.random.default_rng(0)

    def watched(self, call: Callable[[], Any], watch: Watch | None = None) -> Any:
        watch = watch or Watch(SECONDS)
        watch.run(call)
        if watch.error:
            raise Crashed(watch)
        return watch.result

    def as_input(self, numbers: Array) -> Any:
        return shaped_like(self.x, iter(numbers.tolist()))

    def outputs(self, x: Any) -> Array:
        result = self.predict(x)
        if isinstance(result, tuple) and np.ndim(result[-1]):  # every layer's, the output's last
            result = result[-1]
        return flat(result)

    def read(self) -> Array:
        return np.concatenate([place.read() for place in self.places])

    def start_from(self, weights: Array) -> None:
        self.memory.restore()
        first = 0
        for place in self.places:
            size = np.size(place.get())
            place.write(weights[first : first + size])
            first += size

    def step(self, weights: Array, x: Array, watch: Watch | None = None) -> Array:
        """How `learn` changes these weights, from the state in which we found everything else."""
        self.start_from(weights)
        self.watched(lambda: self.learn(self.as_input(x), deepcopy(self.y)), watch)
        return self.read() - weights

    def entries(self) -> Iterator[tuple[Place, int]]:
        return ((place, i) for place in self.places for i in range(np.size(place.get())))

    def slopes(self, weights: Array, x: Array, chosen: Array) -> Array:
        """How each output (a column) moves with each chosen weight (a row)."""
        self.start_from(weights)
        entries, rows, example = list(self.entries()), [], self.as_input(x)
        for place, i in (entries[index] for index in chosen):
            numbers = place.read()
            ends = []
            for nudge in (NUDGE, -NUDGE):
                place.write(numbers + nudge * (np.arange(len(numbers)) == i))
                ends.append(self.outputs(copied(example)))
            place.write(numbers)
            rows.append((ends[0] - ends[1]) / (2 * NUDGE))
        return np.array(rows)

    def jiggle(self, places: list[Place]) -> None:
        for place in places:
            numbers = place.read()
            place.write(numbers + self.rng.uniform(0.05, 0.15, len(numbers)))

    def find_weights(self, x: Array) -> tuple[list[Place], list[Place]]:
        """The places that move `predict`: those that `learn` changes, and those that it leaves."""
        families: dict[str, list[Place]] = {}
        for place in self.memory.places:
            families.setdefault(family(place), []).append(place)

        def answer_after_jiggling(places: list[Place]) -> Array | None:
            self.rng = np.random.default_rng(0)
            self.memory.restore()
            with suppress(Exception):  # a size or an index does not bear jiggling
                self.jiggle(places)
                return self.watched(lambda: self.outputs(self.as_input(x)))
            return None

        # Behind weights of zero, nothing moves. So all are jiggled, and then one family again.
        bearing = [f for f in families.values() if answer_after_jiggling(f) is not None]
        everything = [place for members in bearing for place in members]
        usual = answer_after_jiggling(everything)
        moving = [f for f in bearing if moved(usual, answer_after_jiggling(everything + f))]
        if not moving:
            raise CannotTell("no_weights")

        # Small weights and a single example may leave some at rest by chance, so try a few.
        self.places = [place for members in moving for place in members]
        self.memory.restore()
        theirs, changed = self.read(), set()
        for spread in (0.1, 0.5, 1.0):
            step = self.step(theirs + self.rng.uniform(-0.5 * spread, spread, len(theirs)), x)
            entries = zip(self.entries(), step, strict=True)
            changed |= {family(place) for (place, _), change in entries if change}
        learnt = [place for place in self.places if family(place) in changed]
        return learnt, [place for place in self.places if family(place) not in changed]


def moved(before: Array | None, after: Array | None) -> bool:
    return before is not None and after is not None and not np.array_equal(before, after)


def copied(example: Any) -> Any:
    """Their code may append a 1 to its input."""
    return [copied(item) for item in example] if isinstance(example, list) else copy(example)
