"""A network as neurons and edges: colour and dashes for an edge's sign, width for its size."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from html import escape

import numpy as np

from bpcore.drawing import svg
from bpcore.drawing.svg import BLUE, DASHED, GLOW, GREY, INK, ORANGE, PAPER, Box
from bpcore.maths.passes import Layers

Point = tuple[float, float]
Edge = tuple[int, int, int]  # (k, j, i) stands for weights[k][j][i]


class Diagram:
    def __init__(self, box: Box, sizes: list[int], radius: int = 25) -> None:
        self.radius = radius
        columns = np.linspace(box.left + radius, box.left + box.width - radius, len(sizes)).tolist()
        self.places = [
            [(x, box.top + box.height * (j + 0.5) / size) for j in range(size)]
            for x, size in zip(columns, sizes)
        ]
        self.all_edges = [
            (k, j, i) for k in range(len(sizes) - 1) for j, i in np.ndindex(sizes[k + 1], sizes[k])
        ]

    def ends(self, edge: Edge) -> tuple[Point, Point]:
        k, j, i = edge
        return self.places[k][i], self.places[k + 1][j]

    def edges(self, values: Layers, full: float, lit: Collection[Edge] = ()) -> str:
        """An edge is at its widest once its value's size reaches `full`."""
        glows, strokes = [], []
        for edge in self.all_edges:
            value = float(values[edge[0]][edge[1:]])
            shape = "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*sum(self.ends(edge), ()))
            if edge in lit:
                glows.append(svg.path(shape, GLOW, 14, ' opacity=".4"'))
            colour = BLUE if value > 0 else ORANGE if value < 0 else GREY
            width = 0.8 + self.radius / 5 * min(abs(value) / full, 1)
            strokes.append(svg.path(shape, colour, width, DASHED * (value < 0), f"{value:z.3g}"))
        return "".join(glows + strokes)

    def labels(self, words: Mapping[Edge, str], size: int = 13) -> str:
        """Each on its edge. A layer too crowded for its labels gets none: they never overlap."""
        parts = []
        for k in range(len(self.places) - 1):
            layer = {edge: label for edge, label in words.items() if edge[0] == k}
            width = 0.56 * size * max(map(len, layer.values()), default=0) + 6
            spots = free_spots(tuple(map(self.ends, layer)), width, size + 4, self.radius)
            for (x, y), label in zip(spots, layer.values()):
                box = Box(x - width / 2, y - size / 2 - 2, width, size + 4)
                parts += [svg.rect(box, PAPER), svg.text(x, y, label, size)]
        return "".join(parts)

    def neuron(self, k: int, j: int, name: str, value: str = "", lit: bool = False) -> str:
        x, y = self.places[k][j]
        glow = svg.circle(x, y, self.radius + 6, GLOW) if lit else ""
        parts = [glow, svg.circle(x, y, self.radius, PAPER, INK)]
        parts += [svg.text(x, y - 9 * bool(value), name), svg.text(x, y + 8, value, 12)]
        return f'<g data-neuron="{escape(name)}">{"".join(parts)}</g>'

    def note(self, k: int, j: int, words: str) -> str:
        """A line of text below a neuron."""
        x, y = self.places[k][j]
        width, y = 7 * len(words), y + self.radius + 12
        return svg.rect(Box(x - width / 2, y - 7, width, 14), PAPER) + svg.text(x, y, words, 13)


@lru_cache(256)
def free_spots(
    edges: tuple[tuple[Point, Point], ...], width: float, height: float, radius: float
) -> list[Point]:
    spots: list[Point] = []
    for (x0, y0), (x1, y1) in edges:
        for share in (0.3, 0.7, 0.24, 0.76, 0.38, 0.62, 0.5):
            x, y = x0 + share * (x1 - x0), y0 + share * (y1 - y0)
            clear_of_neurons = min(x - x0, x1 - x) > radius + width / 2
            if clear_of_neurons and all(
                abs(x - a) > width or abs(y - b) > height for a, b in spots
            ):
                spots.append((x, y))
                break
        else:
            return []
    return spots
