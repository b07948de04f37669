"""Lessons 02 and 03: a nudge, a walk downhill, and what stops a gradient."""

from itertools import islice

import numpy as np

from bpcore.drawing import svg
from bpcore.drawing.diagram import Diagram
from bpcore.drawing.plot import Plot, grid
from bpcore.drawing.svg import BLUE, DASHED, GREY, ORANGE, Box, Picture
from bpcore.explorers.explorer import Explorer, slider
from bpcore.explorers.forward_pass import neurons_with, weight_name
from bpcore.language import say
from bpcore.maths.activations import ACTIVATIONS, sigmoid
from bpcore.maths.descent import descend
from bpcore.maths.gradient_task import backprop_gradients
from bpcore.maths.network import Network
from bpcore.printing import brief, fixed

ZS = np.linspace(-12, 12, 193)


def nudge() -> Explorer:
    plot = Plot(Box(50, 30, 780, 200), (-6, 6), (-0.05, 1.05))

    def draw(z: float, size: float) -> Picture:
        ends = np.array([z - size, z + size])
        low, high = sigmoid(ends)
        measured, exact = (high - low) / (2 * size), ACTIVATIONS["sigmoid"].slope(sigmoid(z))
        far = np.array([-12.0, 12.0])
        contents = [
            plot.curve(ZS, sigmoid(ZS), BLUE),
            plot.curve(far, low + measured * (far - ends[0]), ORANGE, 2, DASHED),
            plot.dots(ends, [low, high]),
        ]
        caption = say("nudge_caption", measured=fixed(measured), exact=fixed(exact))
        return svg.picture(275, [plot.axes("z", "σ(z)", *contents)], caption)

    controls = {"z": slider("z", 1, -5, 5), "size": slider("ε", 2, 0.05, 3, 0.05)}
    presets = {"preset_tiny_nudge": {"size": 0.05}, "preset_flat": {"z": 5, "size": 0.05}}
    return Explorer(draw, controls, presets)


def descent() -> Explorer:
    x = np.array([[-1.0], [0.0], [1.0], [2.0], [3.0]])
    y, start, steps = x - 1, Network([[[-2.0]]], [[-2.5]], "linear"), 30
    surface = Plot(Box(40, 30, 380, 240), (-4, 6), (-4.5, 2))
    history = Plot(Box(510, 30, 330, 240), (0, steps), (-8, 4), log=True)
    plane = grid(surface.x_span, surface.y_span, 40)
    losses = np.reshape([Network([[[w]]], [[b]], "linear").loss(x, y) for w, b in plane], (40, 40))
    rings = "".join(
        surface.contour(losses, level, GREY, 1) for level in (0.3, 1.5, 4, 8, 14, 22, 32)
    )

    def draw(rate: float) -> Picture:
        states = list(islice(descend(start, x, y, rate, 0.0), steps + 1))
        w, b = np.transpose([state.parameters for state in states])
        loss = [float(state.loss) for state in states]
        walk = surface.curve(w, b, BLUE, 1.5) + surface.dots(w, b, BLUE, 6)
        marks = surface.crosses(1, -1, arm=6) + surface.dots(w[0], b[0])
        parts = [
            surface.axes("w", "b", rings, walk, marks),
            history.axes(say("step"), say("loss"), history.curve(range(steps + 1), loss, BLUE)),
        ]
        crossings = np.count_nonzero(np.diff(np.sign(w[:6] - 1)))
        verdict = "overshoots" if crossings > 3 else "crawls" if loss[-1] > 1e-3 else "converges"
        verdict = "diverges" if loss[-1] > loss[0] else verdict
        return svg.picture(315, parts, say(f"descent_{verdict}", loss=brief(loss[-1])))

    rates = {"crawl": 0.02, "converge": 0.25, "overshoot": 0.55, "diverge": 0.6}
    presets = {f"preset_{name}": {"rate": rate} for name, rate in rates.items()}
    return Explorer(draw, {"rate": slider("η", 0.02, 0.01, 0.7, 0.01)}, presets)


def gradient_flow() -> Explorer:
    diagram = Diagram(Box(10, 10, 560, 240), [1, 2, 1])
    plot = Plot(Box(640, 30, 200, 190), (-11, 11), (-0.05, 1.05))

    def draw(u1: float, w11: float, b1: float) -> Picture:
        hidden, biases, output = [[w11], [-1.0]], [b1, 0.0], [u1, 2.0]
        *rows, last = backprop_gradients([1.0], hidden, biases, output, -1.0, 0.0)
        gradients = [np.array(rows)[:, :-1], np.array([last[:-1]])]
        signals = Network([hidden, [output]], [biases, [-1.0]]).signals([1.0])
        labels = {
            (k, j, i): f"∂L/∂{weight_name(k, j, i)} = {brief(gradients[k][j, i].item())}"
            for k, j, i in diagram.all_edges
        }
        a1 = signals[1][0, :1]
        parts = [
            diagram.edges(gradients, full=0.2) + diagram.labels(labels),
            neurons_with(diagram, signals, {}),
            plot.axes("z₁", "a₁", plot.curve(ZS, sigmoid(ZS), BLUE), plot.dots(w11 + b1, a1)),
        ]
        slope = brief(ACTIVATIONS["sigmoid"].slope(a1).item())
        caption = say("flow_caption", u=fixed(u1, 1), slope=slope, gradient=brief(rows[0][0]))
        return svg.picture(265, parts, caption)

    controls = {
        "u1": slider("u₁", 2, -5, 5),
        "w11": slider("w₁₁", 0.5, -5, 5),
        "b1": slider("b₁", 0, -5, 5),
    }
    presets = {"preset_blocked": {"u1": 0}, "preset_saturated": {"w11": 5, "b1": 5}}
    return Explorer(draw, controls, presets)
