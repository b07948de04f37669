"""One forward and one backward pass, told as steps with the numbers filled in."""

from collections.abc import Iterator
from typing import NamedTuple

from bpcore.drawing.diagram import Edge
from bpcore.explorers.forward_pass import bias_name, signal_name, weight_name
from bpcore.maths import passes
from bpcore.maths.network import Network
from bpcore.maths.passes import Layers
from bpcore.printing import indexed

SHOWN = 4  # neurons per layer; the sums still run over all of them


class Step(NamedTuple):
    kind: str
    formula: str
    numbers: str
    value: float
    neuron: tuple[int, int]  # (column of the diagram, row)
    edges: tuple[Edge, ...] = ()
    entry: tuple[int, int, int] | None = None  # (layer, neuron, input or -1 for the bias)


def short(value: float) -> str:
    return f"{value:z.3g}".replace("-", "−")


def term(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)


def delta_name(k: int, j: int) -> str:
    return "δₒᵤₜ" if k else indexed("δ", j)


def forward_steps(net: Network, signals: Layers) -> Iterator[Step]:
    assert net.biases is not None
    for k, (weights, biases) in enumerate(zip(net.weights, net.biases)):
        sums = passes.weighted_sums(net.weights, net.biases, signals, k)[0]
        inputs = range(min(weights.shape[1], SHOWN))
        rest = ["…"] * (weights.shape[1] > SHOWN)
        for j, z in enumerate(sums[:SHOWN]):
            name, neuron = "s" if k else indexed("z", j), (k + 1, j)
            symbols = [f"{weight_name(k, j, i)}·{signal_name(k, i)}" for i in inputs]
            numbers = [f"{term(weights[j, i])}·{term(signals[k][0, i])}" for i in inputs]
            formula = f"{name} = {' + '.join([*symbols, *rest, bias_name(k, j)])}"
            filled = " + ".join([*numbers, *rest, term(biases[j])])
            yield Step("sum", formula, filled, z, neuron, tuple((k, j, i) for i in inputs))
            formula = f"{signal_name(*neuron)} = σ({name})"
            yield Step("activation", formula, f"σ({short(z)})", signals[k + 1][0, j], neuron)


def steps_through(net: Network, signals: Layers, target: float, factor: int) -> Iterator[Step]:
    """The loss is factor · ½(y − t)²: 1 in the lessons on the chain rule, 2 in the task."""
    yield from forward_steps(net, signals)
    y, miss = signals[2].item(), f"({short(signals[2].item())} − {term(target)})"
    half, two = ("½·", "") if factor == 1 else ("", "2·")
    loss = factor * net.loss(signals[0], [target])
    yield Step("loss", f"L = {half}(y − t)²", f"{half}{miss}²", loss, (2, 0))

    slopes = passes.slopes_at(signals, net.activations)
    deltas = passes.backward(net.weights, slopes, factor * (signals[2] - target))
    gradients = passes.weight_gradients(deltas, signals)
    for k in (1, 0):
        for j, delta in enumerate(deltas[k][0, :SHOWN]):
            name, neuron = delta_name(k, j), (k + 1, j)
            if k:
                filled = f"{two}{miss}·{short(y)}·(1 − {short(y)})"
                yield Step("delta", f"{name} = {two}(y − t)·y·(1 − y)", filled, delta, neuron)
            else:
                a, symbol = short(signals[1][0, j]), signal_name(1, j)
                formula = f"{name} = δₒᵤₜ·{weight_name(1, 0, j)}·{symbol}·(1 − {symbol})"
                filled = f"{term(deltas[1].item())}·{term(net.weights[1][0, j])}·{a}·(1 − {a})"
                yield Step("delta", formula, filled, delta, neuron, ((1, 0, j),))
            for i, signal in enumerate(signals[k][0, :SHOWN]):
                formula = f"∂L/∂{weight_name(k, j, i)} = {name}·{signal_name(k, i)}"
                filled, edge = f"{term(delta)}·{term(signal)}", (k, j, i)
                yield Step("weight", formula, filled, gradients[k][j, i], neuron, (edge,), edge)
            formula = f"∂L/∂{bias_name(k, j)} = {name}·1"
            yield Step("bias", formula, f"{term(delta)}·1", delta, neuron, entry=(k, j, -1))
