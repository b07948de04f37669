"""A walk forward and back through a network with one hidden layer, filling in its gradients."""

from typing import Any

from numpy.typing import ArrayLike

from bpcore.drawing import svg
from bpcore.drawing.diagram import Diagram
from bpcore.drawing.svg import GLOW, GREY, Box, Picture
from bpcore.explorers.film import Film, position_slider
from bpcore.explorers.forward_pass import bias_name, signal_name, weight_name
from bpcore.explorers.steps import SHOWN, Step, delta_name, short, steps_through
from bpcore.language import say
from bpcore.maths.arguments import require
from bpcore.maths.gradient_task import task_layers
from bpcore.maths.network import Network
from bpcore.printing import brief


def task_stepper(*arguments: Any, **named: Any) -> Film:
    """Takes the same six arguments as `backprop_gradients`."""
    weights, biases, x, target = task_layers(*arguments, **named)
    return stepper(Network(weights, biases), x, target, factor=2)


def stepper(net: Network, x: ArrayLike, target: ArrayLike, factor: int = 1) -> Film:
    fits = net.sizes[2:] == [1] and net.biases and net.activation == "sigmoid"
    require(fits, "net", net, "sigmoids with biases: one hidden layer and one output")
    x, target = net.examples(x, target)
    require(len(x) == 1, "x", f"{len(x)} samples", "one")
    signals = net.signals(x)
    steps = list(steps_through(net, signals, target.item(), factor))
    sizes = [min(size, SHOWN) for size in net.sizes]
    height = max(240, 80 * max(sizes))
    diagram = Diagram(Box(15, 0, 455, height), sizes)
    summary = say("stepper_summary", shown=SHOWN, sizes=net.sizes) * (sizes != net.sizes)

    def frame(number: int) -> Picture:
        done, now = steps[: number + 1], steps[number]
        # Few edges all keep their labels; of many, only the lit ones have room.
        labelled = diagram.all_edges if max(sizes) <= 2 else now.edges
        labels = {
            (k, j, i): f"{weight_name(k, j, i)} = {short(net.weights[k][j, i])}"
            for k, j, i in labelled
        }
        parts = [diagram.edges(net.weights, 5, now.edges), diagram.labels(labels, 12)]
        known = {step.neuron for step in done if step.kind == "activation"}
        for k, size in enumerate(sizes):
            for j in range(size):
                value = brief(signals[k][0, j]) if k == 0 or (k, j) in known else "?"
                parts.append(diagram.neuron(k, j, signal_name(k, j), value, (k, j) == now.neuron))
        for step in done:
            if step.kind == "delta":
                k, j = step.neuron
                parts.append(diagram.note(k, j, f"{delta_name(k - 1, j)} = {short(step.value)}"))
        parts.append(matrix(steps, number, sizes[1], height))
        parts.append(svg.text(430, height + 24, now.formula, 18, extra=' font-weight="bold"'))
        filled = f"= {now.numbers} = {short(now.value)}"
        parts.append(svg.text(430, height + 52, filled, 18 if len(filled) < 80 else 14))
        words = say(f"stepper_{now.kind}")
        caption = (
            f"{number + 1}/{len(steps)}. {words} {now.formula} = {short(now.value)}. {summary}"
        )
        return svg.picture(height + 70, parts, caption.strip())

    turn = [step.kind for step in steps].index("delta")
    presets = {"preset_backward": {"frame": turn}, "preset_result": {"frame": len(steps) - 1}}
    return Film(lambda: frame, {}, presets, position_slider(say("step"), len(steps)), 2.5)


def matrix(steps: list[Step], current: int, hidden: int, height: int) -> str:
    """The result as the task lays it out: a row per neuron, the bias last."""
    top = height / 2 - 22 * (hidden + 1) + 12
    parts = [svg.text(520, top - 14, say("gradients_title"), anchor="start")]
    column = 0
    for number, step in enumerate(steps):
        if step.entry:
            k, j, i = step.entry
            column = column + 1 if i else 0
            box = Box(520 + 67 * column, top + 44 * (hidden if k else j), 67, 44)
            name = bias_name(k, j) if i < 0 else weight_name(k, j, i)
            value = short(step.value) if number <= current else "?"
            parts.append(svg.rect(box, GLOW, opacity=0.45) * (number == current))
            parts += [svg.rect(box, stroke=GREY), svg.text(box.left + 33, box.top + 12, name, 12)]
            parts.append(svg.text(box.left + 33, box.top + 31, value, 12, extra=' class="entry"'))
    return "".join(parts)
