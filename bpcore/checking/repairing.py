"""Trying small edits on a student's code. A line whose edit makes every case right is at fault."""

import ast
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from bpcore.checking import edits
from bpcore.checking.their_code import Line, definition_of
from bpcore.checking.vocabulary import Vocabulary

Edits = Callable[[ast.AST, Vocabulary], Iterator[ast.AST]]


class Spot(NamedTuple):
    """A node of a syntax tree, and the slot that it hangs in."""

    node: Any
    holder: Any  # a list of nodes, or its parent's attributes
    key: int | str
    is_stored: bool  # its value becomes an item of a list


class Repair(NamedTuple):
    line: Line
    function: Any
    code: CodeType

    @contextmanager
    def applied(self) -> Iterator[None]:
        original = self.function.__code__
        try:
            self.function.__code__ = self.code
            yield
        finally:
            self.function.__code__ = original


def stores_items(node: ast.AST) -> bool:
    match node:
        case ast.List() | ast.Assign([ast.Subscript()]):
            return True
        case ast.Call(ast.Attribute(_, "append" | "insert")):
            return True
    return False


def spots_in(parent: ast.AST) -> Iterator[Spot]:
    for name, child in ast.iter_fields(parent):
        if name in ("annotation", "returns", "decorator_list"):
            continue
        holder: Any = child if isinstance(child, list) else vars(parent)
        for key in range(len(child)) if isinstance(child, list) else [name]:
            node = holder[key]
            if isinstance(node, ast.AST):
                is_called = name == "func" and getattr(node, "attr", "") not in edits.PARTNERS
                is_module = getattr(node, "id", "") in ("np", "numpy", "math", "self")
                if hasattr(node, "lineno") and not is_called and not is_module:
                    yield Spot(node, holder, key, stores_items(parent))
                yield from spots_in(node)


class Editable:
    """One of their functions, ready to be compiled with a node exchanged."""

    def __init__(self, function: FunctionType, definition: ast.FunctionDef) -> None:
        self.function, self.words = function, Vocabulary(function, definition)
        # Inside a function that has its free variables, it compiles to code that fits in its place.
        self.module = ast.parse(f"def outer({', '.join(function.__code__.co_freevars)}): pass")
        vars(self.module.body[0])["body"] = [definition]
        self.spots = list(spots_in(definition))

    def repairs(self, line: Line, kind: Edits) -> Iterator[Repair]:
        if line.file != self.function.__code__.co_filename:
            return
        for spot in self.spots:
            if spot.node.lineno == line.number:
                for replacement in kind(spot.node, self.words):
                    if spot.is_stored and getattr(replacement, "id", "") in self.words.lists:
                        continue  # the list might come to hold itself, and numpy would hang on it
                    if code := self.compiled(spot, replacement):
                        yield Repair(line, self.function, code)

    def compiled(self, spot: Spot, replacement: ast.AST) -> CodeType | None:
        original = self.function.__code__
        spot.holder[spot.key] = ast.fix_missing_locations(ast.copy_location(replacement, spot.node))
        try:
            with warnings.catch_warnings(action="ignore"):  # about edits that make no sense
                code = compile(self.module, original.co_filename, "exec")
        except (SyntaxError, ValueError):
            return None
        finally:
            spot.holder[spot.key] = spot.node
        for name in ("outer", original.co_name):
            inner = (part for part in code.co_consts if isinstance(part, CodeType))
            code = next(part for part in inner if part.co_name == name)
        fits = code.co_freevars == original.co_freevars
        return code.replace(co_qualname=original.co_qualname) if fits else None


class Search:
    """`is_right` judges their code as it is at the moment. The deadline is in process time."""

    def __init__(
        self, functions: list[FunctionType], is_right: Callable[[], bool], deadline: float
    ) -> None:
        definitions = ((function, definition_of(function)) for function in functions)
        self.editables = [Editable(function, node) for function, node in definitions if node]
        self.is_right, self.deadline = is_right, deadline

    def repairs(self, lines: list[Line], kind: Edits) -> list[Repair]:
        """At most one for each line."""
        return [repair for line in lines if (repair := self.repair_of(line, kind))]

    def repair_of(self, line: Line, kind: Edits) -> Repair | None:
        if time.process_time() > self.deadline:
            return None
        for editable in self.editables:
            for repair in editable.repairs(line, kind):
                if time.process_time() > self.deadline:
                    return None
                with repair.applied():
                    if self.is_right():
                        return repair
        return None
