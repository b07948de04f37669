"""Small changes to one line of code: the kinds by which a slip differs from what was meant."""

import ast
from collections.abc import Iterator
from copy import copy
from typing import TypeGuard

from bpcore.checking.vocabulary import Vocabulary, expression, is_read

SUMS, PRODUCTS = [ast.Add, ast.Sub], [ast.Mult, ast.Div]
OPERATORS = SUMS + PRODUCTS + [ast.MatMult, ast.Pow]
COMPARISONS = [ast.Lt, ast.Gt, ast.Eq, ast.NotEq]
ONE = ast.Constant(1)
PARTNERS = {"sum": "mean", "mean": "sum", "min": "max", "max": "min"}


def binary(left: ast.expr, operator: type[ast.operator], right: ast.expr | int) -> ast.expr:
    return ast.BinOp(left, operator(), ast.Constant(right) if isinstance(right, int) else right)


def is_value(node: ast.AST) -> TypeGuard[ast.expr]:
    return isinstance(node, ast.BinOp | ast.Call) or is_read(node)


def other_operations(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    """Another sign, order or constant, or a part left out."""
    match node:
        case ast.BinOp(left, operator, right):
            yield from (binary(left, o, right) for o in OPERATORS if not isinstance(operator, o))
            if not isinstance(operator, ast.Add | ast.Mult):
                yield ast.BinOp(right, operator, left)
            yield from (left, right)
        case ast.AugAssign(target, operator, value):
            others = [o for o in SUMS + PRODUCTS if not isinstance(operator, o)]
            yield from (ast.AugAssign(target, other(), value) for other in others)
            yield ast.Assign([target], value)
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
            yield from (ast.AugAssign(target, operator(), value) for operator in SUMS)
        case ast.Compare(left, [_], right):
            yield from (ast.Compare(left, [comparison()], right) for comparison in COMPARISONS)
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            for other in dict.fromkeys([number + 1, number - 1, number * 2, number / 2]):
                yield ast.Constant(other)
        case ast.UnaryOp(ast.USub(), inner) | ast.Attribute(inner, "T") | ast.Call(_, [inner]):
            yield inner
        case ast.Attribute(inner, "size"):
            yield ast.Call(expression("len"), [inner], [])
        case ast.Attribute(inner, name) if name in PARTNERS:
            yield ast.Attribute(inner, PARTNERS[name], ast.Load())
        case ast.Subscript(ast.Subscript(table, first), second, context):
            yield ast.Subscript(ast.Subscript(table, second, ast.Load()), first, context)
        case ast.Tuple([first, second], context):
            yield ast.Tuple([second, first], context)
        case ast.Call(_, [first, second]):
            swapped = copy(node)
            swapped.args = [second, first]
            yield swapped


def other_names(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    """Another of the function's variables in place of this one, or in place of an index."""
    if isinstance(node, ast.Name | ast.Attribute) and is_read(node):
        is_index = ast.unparse(node) in map(ast.unparse, words.indices)
        yield from words.indices if is_index else words.variables
    elif isinstance(node, ast.Constant) and node.value in (0, 1):
        yield from words.indices


def small_additions(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    """A forgotten transpose, minus, 1 or 2, or a function that was not applied."""
    if is_value(node):
        yield ast.Attribute(node, "T", ast.Load())
        yield ast.UnaryOp(ast.USub(), node)
        yield from (binary(node, operator, 1) for operator in SUMS)
        yield from (binary(node, operator, 2) for operator in [*PRODUCTS, ast.Pow])
        yield from (ast.Call(function, [node], []) for function in words.functions)


def with_terms(node: ast.expr, values: list[ast.expr]) -> Iterator[ast.AST]:
    for value in values:
        yield from (binary(node, operator, value) for operator in PRODUCTS + SUMS)
        yield binary(node, ast.Mult, binary(ONE, ast.Sub, value))
        yield binary(node, ast.Div, ast.Call(expression("len"), [value], []))


def unused_terms(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    """A variable that nothing reads was probably meant to stand somewhere."""
    if is_value(node):
        yield from words.unused
        yield from with_terms(node, words.unused)


def forgotten_terms(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    if is_value(node):
        yield binary(node, ast.Pow, ast.Constant(0.5))
        yield from with_terms(node, words.variables + words.items)
