"""Lessons 04 and 05: the lab's network in training, and its twelve forms."""

from functools import cache
from itertools import product

import numpy as np

from bpcore import lab
from bpcore.drawing import svg
from bpcore.drawing.diagram import Diagram
from bpcore.drawing.plot import Plot
from bpcore.drawing.svg import BLUE, DASHED, GREY, INK, ORANGE, Box, Picture
from bpcore.explorers.explorer import Explorer, Presets, choice_slider
from bpcore.explorers.film import Film, position_slider
from bpcore.lab.handout import ROW_NAMES
from bpcore.language import say
from bpcore.maths.network import Network
from bpcore.maths.training import Run, train_many
from bpcore.printing import brief, fixed, indexed

RATES = [0.5, 2, 5, 10, 15, 30, 60, 120, 250, 500]
MOMENTA = [0, 0.5, 0.8, 0.9, 0.95, 0.99]
EPOCHS = 2000
MARKS = {"converges": ("✓", BLUE), "stalls": ("…", GREY), "diverges": ("✗", ORANGE)}


@cache
def all_runs() -> dict[tuple[float, float], tuple[Run, Network, str]]:
    """Every setting of the two sliders, trained side by side: run, aligned weights, outcome."""
    settings = list(product(RATES, MOMENTA))
    runs = train_many(Network.random([3, 3, 2], bias=False), *lab.samples(), settings, EPOCHS)
    aligned = [lab.align(run.network) for run in runs]
    return dict(zip(settings, zip(runs, aligned, map(outcome, runs, aligned))))


def outcome(run: Run, aligned: Network) -> str:
    if run.losses[-1] < 1e-9:
        return "converges"
    jumps = (
        run.losses[-200:].max() > 1.5 * run.losses.min() and np.diff(run.losses[-200:]).max() > 0
    )
    return "diverges" if jumps or lab.gap(aligned, lab.TARGET) > 6 else "stalls"


def weights_panel(aligned: Network) -> str:
    parts = [svg.text(500, 16, say("weights_title"), anchor="start")]
    rows = zip(ROW_NAMES, np.vstack(aligned.weights), np.vstack(lab.TARGET.weights))
    for row, (name, weights, required) in enumerate(rows):
        parts.append(svg.text(515, 52 + 44 * row, name))
        for column, (weight, wanted) in enumerate(zip(weights, required)):
            box, there = (
                Box(540 + 104 * column, 30 + 44 * row, 104, 44),
                abs(weight - wanted) < 0.01,
            )
            parts += [svg.rect(box, BLUE, opacity=0.2) * bool(there), svg.rect(box, stroke=GREY)]
            parts.append(
                svg.text(box.left + 52, box.top + 14, fixed(weight, 2) + " ✓" * int(there))
            )
            parts.append(svg.text(box.left + 52, box.top + 32, f"({wanted:g})", 12))
    return "".join(parts)


def map_panel(chosen: tuple[float, float]) -> str:
    parts = [svg.text(505, 16, say("momentum"), anchor="start"), svg.text(680, 283, say("rate"))]
    for (rate, momentum), (_, _, verdict) in all_runs().items():
        box = Box(505 + 35 * RATES.index(rate), 213 - 36.5 * MOMENTA.index(momentum), 34, 35)
        mark, colour = MARKS[verdict]
        parts += [svg.rect(box, colour, opacity=0.35), svg.text(box.left + 17, box.top + 17, mark)]
        if (rate, momentum) == chosen:
            parts.append(f'<g stroke-width="3">{svg.rect(box, stroke=INK)}</g>')
    parts += [svg.text(522 + 35 * i, 263, f"{rate:g}", 12) for i, rate in enumerate(RATES)]
    parts += [svg.text(500, 230 - 36.5 * i, f"{m:g}", 12, "end") for i, m in enumerate(MOMENTA)]
    return "".join(parts)


def lab_training(as_map: bool = False) -> Explorer:
    plot = Plot(Box(50, 30, 385, 220), (0, EPOCHS), (-16, 0), log=True)

    def draw(rate: float, momentum: float) -> Picture:
        run, aligned, verdict = all_runs()[rate, momentum]
        shown = np.arange(0, len(run.losses), 5)  # an odd stride keeps a zigzag visible
        curve = plot.axes(say("epoch"), say("loss"), plot.curve(shown, run.losses[shown], BLUE, 2))
        panel = map_panel((rate, momentum)) if as_map else weights_panel(aligned)
        gap = brief(lab.gap(aligned, lab.TARGET), 2)
        numbers = say("lab_caption", epochs=EPOCHS, loss=f"{run.losses[-1]:.0e}", gap=gap)
        return svg.picture(295, [curve, panel], f"{say(f'lab_{verdict}')} {numbers}")

    controls = {
        "rate": choice_slider("η", 2, RATES),
        "momentum": choice_slider("μ", 0, MOMENTA),
    }
    presets: Presets = {
        "preset_converge": {"rate": 15, "momentum": 0.9},
        "preset_no_momentum": {"rate": 15, "momentum": 0},
        "preset_diverge": {"rate": 250, "momentum": 0.9},
    }
    return Explorer(draw, controls, presets)


def twelve_forms() -> Film:
    forms = lab.forms(lab.TARGET)
    diagram = Diagram(Box(10, 10, 520, 260), [3, 3, 2], radius=20)
    plot, along = Plot(Box(600, 30, 240, 180), (-1, 1), (0, 1)), np.linspace(-1, 1, 41)
    x = np.column_stack([along, np.full(41, 0.5), np.full(41, -0.2)])

    def frame(number: int) -> Picture:
        net, order, mirrored = forms[number]
        labels = {edge: f"{net.weights[edge[0]][edge[1:]]:g}" for edge in diagram.all_edges}
        hidden = [("−" if j in mirrored else "") + "ABC"[j] for j in order]
        names = [[indexed("x", i) for i in range(3)], hidden, ["y₁", "y₂"]]
        parts = [diagram.edges(net.weights, full=5), diagram.labels(labels)]
        parts += [diagram.neuron(k, j, n) for k, row in enumerate(names) for j, n in enumerate(row)]
        y1, y2 = net.predict(x).T
        curves = plot.curve(along, y1, BLUE), plot.curve(along, y2, INK, extra=DASHED)
        parts.append(plot.axes("x₁", "x₂ = 0.5, x₃ = −0.2", *curves))
        parts += [svg.legend(640, 266, "y₁", BLUE), svg.legend(740, 266, "y₂", INK, DASHED)]
        outputs = fixed(net.predict(x[-1]), 6)
        caption = say("forms_caption", number=number + 1, order=", ".join(hidden), y=outputs)
        return svg.picture(280, parts, caption)

    presets = {"preset_reordered": {"frame": 2}, "preset_mirrored": {"frame": 6}}
    return Film(lambda: frame, {}, presets, position_slider(say("form"), len(forms)), 1.5)
