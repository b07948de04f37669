"""The exercises of lesson 07. A case gives a graph as a formula in a and b."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from bpcore.checking.answers import Answer
from bpcore.checking.exercise import Drawn, Function, Objection, Places, exercise
from bpcore.core import Array, sigmoid
from bpcore.exercises.chain_rule import sigmoid_slope, sigmoid_twice
from bpcore.language import say


class Node:
    """As in the lesson, but with operators, so that a formula builds its graph."""

    def __init__(self, value: float, links: Sequence[tuple["Node", float]] = ()) -> None:
        self.value, self.links, self.gradient = value, list(links), 0.0

    def __add__(self, other: Self) -> "Node":
        return Node(self.value + other.value, [(self, 1.0), (other, 1.0)])

    def __mul__(self, other: Self) -> "Node":
        return Node(self.value * other.value, [(self, other.value), (other, self.value)])


FORMULAS = [
    "L = a * b",
    "L = a * b + a",
    "c = a * b; L = c * c",
    "c = a + b; L = c * (c * b)",
    "c = a * b; d = c + a; L = (d * c) + d",
]
GRAPHS = [(formula, Drawn(), Drawn()) for formula in FORMULAS]


def graph(formula: str, a: float, b: float) -> tuple[Node, list[Node]]:
    """The last node, and the nodes of a and b."""
    leaves = [Node(a), Node(b)]
    return last_node(formula, leaves), leaves


def last_node(formula: str, leaves: list[Node]) -> Node:
    nodes = dict(zip("ab", leaves, strict=True))
    exec(compile(formula, __file__, "exec"), {}, nodes)
    return nodes["L"]


def ordered(node: Node) -> list[Node]:
    before = [earlier for source, _ in node.links for earlier in ordered(source)]
    return list(dict.fromkeys([*before, node]))


def named(*names: str) -> Callable[[Answer], Places]:
    return lambda numbers: list(zip(names, numbers, strict=True))


# Operations


def is_link(link: Any) -> bool:
    match link:
        case [source, int() | float()]:
            return hasattr(source, "links")
    return False


def value_and_slopes(operation: Function, *values: float) -> list[float]:
    inputs = [Node(value) for value in values]
    made = operation(*inputs)
    links = getattr(made, "links", None)
    if not isinstance(links, list | tuple) or not all(map(is_link, links)):
        raise Objection("bad_links")
    slopes = [sum(slope for source, slope in links if source is node) for node in inputs]
    return [made.value, *slopes]


@exercise([(Drawn(), Drawn())] * 3, call=value_and_slopes, places=named("value", "∂/∂a", "∂/∂b"))
def multiply(a: float, b: float) -> list[float]:
    return [a * b, b, a]


@multiply.mistake("slopes_swapped")
def own_values(a: float, b: float) -> list[float]:
    return [a * b, a, b]


@exercise([(Drawn(),)] * 3, call=value_and_slopes, places=named("value", "∂/∂z"))
def sigmoid_node(z: Array) -> list[Array]:
    return [sigmoid(z), sigmoid_slope(sigmoid(z))]


@sigmoid_node.mistake("slope_of_activation")
def squashed_twice(z: Array) -> list[Array]:
    return [sigmoid(z), sigmoid_twice(sigmoid(z))]


@sigmoid_node.mistake("slope_from_sum")
def slope_of_the_sum(z: Array) -> list[Array]:
    return [sigmoid(z), sigmoid_slope(z)]


# The order


def length_of_a_sound_order(function: Function, *case: Any) -> int | None:
    loss, _ = graph(*case)
    if (result := function(loss)) is None:
        return None
    order = list(result)
    if len(set(order)) < len(order):
        raise Objection("node_repeated")
    if set(order) != set(ordered(loss)):
        raise Objection("node_missing")
    if any(order.index(source) > order.index(node) for node in order for source, _ in node.links):
        raise Objection("wrong_order")
    return len(order)


@exercise(GRAPHS, call=length_of_a_sound_order)
def in_order(formula: str, a: float, b: float) -> int:
    loss, _ = graph(formula, a, b)
    return len(ordered(loss))


# The backward pass


def gradients_after(walk: Function, formula: str, a: float, b: float) -> list[float]:
    loss, leaves = graph(formula, a, b)
    walk(loss)
    return [leaf.gradient for leaf in leaves]


def pass_on(nodes: Sequence[Node], keep: float = 1.0) -> None:
    """The first node is the loss. With keep=0, a new share replaces the earlier ones."""
    nodes[0].gradient = 1.0
    for node in nodes:
        for source, slope in node.links:
            source.gradient = keep * source.gradient + slope * node.gradient


def walk_back(loss: Node) -> None:
    pass_on(ordered(loss)[::-1])


@exercise(GRAPHS, call=gradients_after, places=named("a.gradient", "b.gradient"))
def backward(formula: str, a: float, b: float) -> list[float]:
    return gradients_after(walk_back, formula, a, b)


def walk_mistake(id: str) -> Callable[[Function], Function]:
    """Decorates a wrong way to walk back from the loss."""
    return lambda walk: backward.mistake(id)(lambda *case: gradients_after(walk, *case))


@walk_mistake("gradient_overwritten")
def overwrite(loss: Node) -> None:
    pass_on(ordered(loss)[::-1], keep=0.0)


@walk_mistake("wrong_order")
def walk_forward(loss: Node) -> None:
    loss.gradient = 1.0
    for node in ordered(loss):
        for source, slope in node.links:
            source.gradient += slope * node.gradient


@walk_mistake("start_missing")
def start_from_zero(loss: Node) -> None:
    loss.gradient = 0.0


def recursion(depth_first: bool) -> Function:
    """Each share is passed on at once, or after the node has served all its sources."""

    def visit(node: Node) -> None:
        for source, slope in node.links:
            source.gradient += slope * node.gradient
            if depth_first:
                visit(source)
        if not depth_first:
            for source, _ in node.links:
                visit(source)

    def walk(loss: Node) -> None:
        loss.gradient = 1.0
        visit(loss)

    return walk


walk_mistake("plain_recursion")(recursion(depth_first=True))
walk_mistake("plain_recursion")(recursion(depth_first=False))


# Starting afresh


def gradients_left(function: Function, *case: Any) -> list[float]:
    loss, leaves = graph(*case)
    walk_back(loss)
    function(loss)
    inner = [node for node in ordered(loss)[:-1] if node.links]
    if not any(leaf.gradient for leaf in leaves) and any(node.gradient for node in inner):
        raise Objection("inner_gradients_kept")
    return [leaf.gradient for leaf in leaves]


@exercise(GRAPHS, call=gradients_left, places=named("a.gradient", "b.gradient"))
def zero_grad(formula: str, a: float, b: float) -> list[float]:
    return [0.0, 0.0]


def weights_after_two_steps(
    step: Function, formula: str, a: float, b: float, rate: float
) -> list[float]:
    leaves = [Node(a), Node(b)]
    for _ in range(2):
        step(list(leaves), last_node(formula, leaves), rate)
    return [leaf.value for leaf in leaves]


def two_steps(formula: str, a: float, b: float, rate: float, keep: int = 0) -> Array:
    weights, gradients = np.array([a, b]), np.zeros(2)
    for _ in range(2):
        gradients = keep * gradients + backward(formula, *weights)
        weights = weights - rate * gradients
    return weights


def after_two_calls(numbers: Answer) -> Places:
    return named(*(say("after_two_calls", name=f"{name}.value") for name in "ab"))(numbers)


@exercise([(*case, 0.1) for case in GRAPHS], call=weights_after_two_steps, places=after_two_calls)
def descend(formula: str, a: float, b: float, learning_rate: float) -> Array:
    return two_steps(formula, a, b, learning_rate)


@descend.mistake("gradient_not_reset")
def gradients_pile_up(formula: str, a: float, b: float, rate: float) -> Array:
    return two_steps(formula, a, b, rate, keep=1)


@descend.mistake("sign")
def uphill(formula: str, a: float, b: float, rate: float) -> Array:
    return two_steps(formula, a, b, -rate)
