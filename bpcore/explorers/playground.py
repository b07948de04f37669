"""Lesson 06: a playground in which every choice of training is a control."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import ipywidgets as widgets

from bpcore.explorers.explorer import choice_slider
from bpcore.explorers.film import Film, Frames, position_slider
from bpcore.explorers.playground_picture import frames_of
from bpcore.explorers.point_sets import PROBLEMS
from bpcore.explorers.recording import FRAMES, SPREADS, Recording, Settings
from bpcore.language import say
from bpcore.maths.arguments import require

SLIDERS: dict[str, list[Any]] = {
    "noise": [0, 0.1, 0.2, 0.3, 0.5, 0.8],
    "samples": [20, 40, 100, 200],
    "rate": [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 30, 100],
    "momentum": [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99],
    "batch": [1, 5, 10, 20, 50, 0],
    "epochs": [50, 100, 200, 500, 1000, 2000],
    "seed": list(range(10)),
}
MENUS = {
    "problem": PROBLEMS,
    "activation": ["sigmoid", "tanh", "relu"],
    "start": list(SPREADS),
    "edges": ["weights", "gradients"],
}
# Each guided experiment: where it begins, and the one change that answers its question.
EXPERIMENTS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "free": ({}, {"problem": "spiral", "hidden": "8, 8", "samples": 200, "epochs": 1000}),
    "xor": ({"problem": "xor", "hidden": ""}, {"hidden": "4"}),
    "equal": ({"start": "equal"}, {"start": "random"}),
    "deep": (
        {"hidden": "4, 4, 4, 4, 4", "activation": "sigmoid", "rate": 0.5, "edges": "gradients"},
        {"activation": "tanh"},
    ),
    "rate": ({}, {"rate": 100}),
    "overfit": (
        {"problem": "moons", "noise": 0.8, "samples": 20, "hidden": "8, 8", "epochs": 500},
        {"samples": 200},
    ),
}


def control(name: str, value: Any) -> Any:
    label = say(name)
    if name in MENUS:
        options = [(say(f"{name}_{option}"), option) for option in MENUS[name]]
        return widgets.Dropdown(options=options, value=value, description=label)
    if name in SLIDERS:
        steps = [(say("all") if (name, n) == ("batch", 0) else f"{n:g}", n) for n in SLIDERS[name]]
        return choice_slider(label, value, steps)
    return widgets.Text(value, description=label, placeholder=say("none"), continuous_update=False)


def playground(experiment: str = "free", train_step: Callable[..., Any] | None = None) -> Film:
    """Given your `train_step` from the lab, it trains with that."""
    require(experiment in EXPERIMENTS, "experiment", repr(experiment), f"one of {[*EXPERIMENTS]}")
    beginning, change = EXPERIMENTS[experiment]
    values = {**Settings()._asdict(), "edges": "weights", **beginning}
    if train_step:
        values |= {"activation": "sigmoid", "rate": 5, "momentum": 0.9, "hidden": "6"}
    controls = {name: control(name, value) for name, value in values.items()}
    controls["activation"].disabled = bool(train_step)
    recording = lru_cache(32)(lambda settings: Recording(settings, train_step))

    def draw(edges: str, **settings: Any) -> Frames:
        run = recording(Settings(**settings))
        try:
            list(run.record())
        except BaseException:
            recording.cache_clear()  # a run that broke off cannot be taken up again
            raise
        return frames_of(run, edges)

    def ahead(moved: str) -> Iterator[None]:
        """Train the neighbouring values of the sliders that are likely to move next."""
        now = Settings(**{name: controls[name].value for name in Settings._fields})
        likely = [] if train_step else [moved, "rate", "momentum"]
        for name in filter(SLIDERS.__contains__, likely):
            place = SLIDERS[name].index(getattr(now, name))
            for value in SLIDERS[name][max(0, place - 1) : place + 2]:
                yield from recording(now._replace(**{name: value})).record()

    trained = {"frame": FRAMES - 1}
    presets = {"preset_trained": trained, f"preset_{experiment}_changed": {**change, **trained}}
    # An experiment waits at epoch 0, so that there is time to predict.
    position = position_slider(say("epoch"), FRAMES, at=FRAMES - 1 if experiment == "free" else 0)
    return Film(draw, controls, presets, position, 0.2, ahead)
