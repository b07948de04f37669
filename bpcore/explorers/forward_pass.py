"""Lesson 01: one neuron, and a 2-2-1 network with a slider for every number in it."""

from collections.abc import Mapping

import numpy as np

from bpcore.drawing import svg
from bpcore.drawing.diagram import Diagram, Edge
from bpcore.drawing.plot import Plot, grid, heat_map
from bpcore.drawing.svg import BLUE, Box, Picture
from bpcore.explorers.explorer import Explorer, Presets, slider
from bpcore.language import say
from bpcore.maths.network import Network
from bpcore.maths.passes import Layers
from bpcore.printing import SUBSCRIPTS, fixed, indexed


def weight_name(k: int, j: int, i: int) -> str:
    return indexed("u", i) if k else indexed("w", j, i)


def bias_name(k: int, j: int) -> str:
    return "c" if k else indexed("b", j)


def signal_name(k: int, j: int) -> str:
    return [indexed("x", j), indexed("a", j), "y"][k]


def neurons_with(diagram: Diagram, signals: Layers, notes: Mapping[tuple[int, int], str]) -> str:
    circles = [
        diagram.neuron(k, j, signal_name(k, j), fixed(value, 3))
        for k, layer in enumerate(signals)
        for j, value in enumerate(layer[0])
    ]
    return "".join(circles + [diagram.note(*place, words) for place, words in notes.items()])


def neuron() -> Explorer:
    diagram = Diagram(Box(30, 30, 300, 160), [1, 1])
    plot, xs = Plot(Box(450, 30, 390, 170), (-4, 4), (-0.05, 1.05)), np.linspace(-4, 4, 161)

    def draw(x: float, w: float, b: float) -> Picture:
        net = Network([[[w]]], [[b]])
        a = fixed(net.predict([x])[0], 3)
        curve = plot.curve(xs, net.predict(xs[:, None]), BLUE)
        parts = [
            diagram.edges(net.weights, full=6) + diagram.labels({(0, 0, 0): f"w = {w:z.1f}"}),
            diagram.neuron(0, 0, "x", fixed(x, 1)) + diagram.neuron(1, 0, "a", a),
            diagram.note(1, 0, f"b = {b:z.1f}"),
            plot.axes("x", "a = σ(w·x + b)", curve, plot.dots(x, net.predict([x]))),
        ]
        return svg.picture(245, parts, say("neuron_caption", z=fixed(w * x + b, 2), a=a))

    controls = {"x": slider("x", 1, -4, 4), "w": slider("w", 1, -8, 8), "b": slider("b", 0, -8, 8)}
    presets = {"preset_switch": {"w": 8, "b": -4}, "preset_falling": {"w": -2}}
    return Explorer(draw, controls, presets)


def network() -> Explorer:
    diagram = Diagram(Box(10, 0, 540, 250), [2, 2, 1])
    plot = Plot(Box(640, 30, 200, 200), (-0.1, 1.1), (-0.1, 1.1))
    plane = grid(plot.x_span, plot.y_span, 24)

    def draw(x1: float, x2: float, **v: float) -> Picture:
        weights = [[[v["w11"], v["w12"]], [v["w21"], v["w22"]]], [[v["u1"], v["u2"]]]]
        biases = [[v["b1"], v["b2"]], [v["c"]]]
        net = Network(weights, biases)
        signals, outputs = net.signals([x1, x2]), net.predict(plane).reshape(24, 24)
        labels: dict[Edge, str] = {
            (k, j, i): f"{weight_name(k, j, i)} = {weights[k][j][i]:z.1f}"
            for k, j, i in diagram.all_edges
        }
        notes = {
            (k + 1, j): f"{bias_name(k, j)} = {bias:z.1f}"
            for k, layer in enumerate(biases)
            for j, bias in enumerate(layer)
        }
        the_map = heat_map(plot.box, outputs, (0, 1)) + plot.contour(outputs, 0.5)
        parts = [
            diagram.edges(net.weights, full=10) + diagram.labels(labels),
            neurons_with(diagram, signals, notes),
            plot.axes("x₁", "x₂", the_map, plot.dots(x1, x2)),
        ]
        corners = fixed(net.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).ravel(), 2)
        caption = say("network_caption", y=fixed(signals[2].item(), 3), corners=corners)
        return svg.picture(275, parts, caption)

    names = ["w11", "w12", "b1", "w21", "w22", "b2", "u1", "u2", "c"]
    controls = {
        name: slider(name.translate(SUBSCRIPTS), value, -10, 10)
        for name, value in zip(names, [2, -1, 0.5, -1.5, 1, 0, 3, -2, -1])
    }
    controls |= {"x1": slider("x₁", 1, 0, 1, 0.05), "x2": slider("x₂", 0.5, 0, 1, 0.05)}
    presets: Presets = {
        "preset_or": dict(zip(names, [7, 7, -3.5, 0, 0, 0, 10, 0, -5])),
        "preset_and": dict(zip(names, [0, 0, 0, 7, 7, -10, 0, 10, -5])),
        "preset_xor": dict(zip(names, [7, 7, -3.5, 7, 7, -10, 10, -10, -5])),
    }
    return Explorer(draw, controls, presets)
