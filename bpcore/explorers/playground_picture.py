"""The playground's picture: the network, its decision, and its losses."""

import numpy as np

from bpcore.drawing import svg
from bpcore.drawing.diagram import Diagram
from bpcore.drawing.plot import Plot, grid, heat_map
from bpcore.drawing.svg import BLUE, DASHED, GREY, INK, ORANGE, PAPER, Box, Picture
from bpcore.explorers.film import Frames
from bpcore.explorers.recording import Recording
from bpcore.language import say
from bpcore.maths.network import Network
from bpcore.printing import brief, fixed

SHOWN = 8  # neurons per layer
SPAN = (-3.3, 3.3)
FINE, COARSE = grid(SPAN, SPAN, 36), grid(SPAN, SPAN, 12)
DECISION = Plot(Box(450, 26, 200, 200), SPAN, SPAN)


def network_panel(run: Recording, net: Network, edges: str) -> str:
    diagram = Diagram(Box(4, 0, 410, 244), [min(size, SHOWN) for size in net.sizes], radius=13)
    gradients = net.gradients(run.x, run.y).weights
    values = gradients if edges == "gradients" else net.weights
    full = max(np.abs(g).max() for g in gradients) + 1e-300 if edges == "gradients" else 4
    write = "{:z.0e}" if edges == "gradients" else "{:z.1f}"
    labels = {edge: write.format(values[edge[0]][edge[1:]]) for edge in diagram.all_edges}
    parts = [diagram.edges(values, full), diagram.labels(labels, 12)]
    parts += [
        diagram.neuron(0, j, name) for j, name in enumerate(["x₁", "x₂", "1"][: net.sizes[0]])
    ]
    for k, signals in enumerate(net.signals(run.as_inputs(COARSE))[1:]):
        low, high = net.activations[k].low, net.activations[k].high
        for (x, y), output in zip(diagram.places[k + 1], signals.T):
            box, most = Box(x - 13, y - 13, 26, 26), output.max() + 1e-9
            span = (low, high) if high < np.inf else (-most, most)
            parts += [svg.rect(box, PAPER, GREY), heat_map(box, output.reshape(12, 12), span)]
        x, width = diagram.places[k + 1][0][0], net.sizes[k + 1]
        parts.append(svg.text(x, 250, f"+{width - SHOWN}", 12) * (width > SHOWN))
        # Each layer's gradient as a bar on a logarithmic scale from 1e-8 to 1.
        middle, size = (x + diagram.places[k][0][0]) / 2, float(np.linalg.norm(gradients[k]))
        height = 28 * float(np.clip(1 + np.log10(size + 1e-300) / 8, 0.04, 1))
        parts.append(svg.rect(Box(middle - 14, 274 - height, 28, height), GREY))
        parts.append(svg.text(middle, 283, f"{size:.0e}", 12))
    return "".join([*parts, svg.text(209, 301, say("gradient_per_layer"), 13)])


def frames_of(run: Recording, edges: str) -> Frames:
    top = 0.25 if max(run.losses + run.test_losses) < 0.25 else 0.5
    history = Plot(Box(700, 26, 142, 200), (0, run.settings.epochs), (0, top))
    shown = np.arange(0, len(run.losses), len(run.losses) // 200 * 2 + 1)  # odd, to keep a zigzag
    curves = history.curve(shown, np.array(run.losses)[shown], BLUE, 2)
    curves += history.curve(run.epochs, run.test_losses, INK, 2, DASHED)
    ones, zeros = (run.points[run.y[:, 0] == label] for label in (1, 0))
    marks = DECISION.dots(ones[:, 0], ones[:, 1], BLUE, 6.5)
    marks += DECISION.crosses(zeros[:, 0], zeros[:, 1], ORANGE)
    legends = svg.legend(700, 283, say("training"), BLUE)
    legends += svg.legend(700, 301, say("test"), INK, DASHED)
    legends += svg.text(550, 283, say("classes"), 13) + svg.text(550, 301, say("boundary"), 13)

    def frame(number: int) -> Picture:
        net, epoch = run.kept[number], int(run.epochs[number])
        outputs = net.predict(run.as_inputs(FINE)).reshape(36, 36)
        decision = heat_map(DECISION.box, outputs, (-0.5, 1.5)) + DECISION.contour(outputs, 0.5)
        now = history.curve([epoch, epoch], [0, 1], GREY, 1.5)
        parts = [
            network_panel(run, net, edges),
            DECISION.axes("x₁", "x₂", decision, marks),
            history.axes(f"{say('epoch')} {epoch}", say("loss"), now, curves),
            legends,
        ]
        right = float(np.mean((net.predict(run.test_x) > 0.5) == run.test_y))
        losses = {"training": brief(run.losses[epoch]), "test": brief(run.test_losses[number])}
        caption = say("playground_caption", epoch=epoch, right=fixed(100 * right, 1), **losses)
        return svg.picture(312, parts, caption)

    return frame
