"""Finding a student's functions, and their source."""

import ast
import inspect
import linecache
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from bpcore.editions import PACKAGE

STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Line(NamedTuple):
    file: str
    number: int
    function: str

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.number).strip()


@cache
def owner(file: str) -> str:
    """Whose code a file holds: "bpcore", "library" or "student"."""
    if PACKAGE in Path(file).parents:
        return "bpcore"
    installed = "site-packages" in file or "dist-packages" in file
    return "library" if installed or file.startswith((STANDARD_LIBRARY, "<frozen")) else "student"


def is_theirs(thing: Any) -> bool:
    """A function that the student wrote, or a class with such a method."""
    if isinstance(thing, type):
        return any(map(is_theirs, methods_of(thing)))
    return isinstance(thing, FunctionType) and owner(thing.__code__.co_filename) == "student"


def methods_of(kind: type) -> list[FunctionType]:
    members = (member for base in kind.__mro__ for member in vars(base).values())
    plain = (getattr(member, "__func__", getattr(member, "fget", member)) for member in members)
    return [member for member in plain if isinstance(member, FunctionType)]


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def functions_reached(*roots: Any) -> list[FunctionType]:
    """Their functions among the roots, and all that those refer to."""
    found: list[FunctionType] = []
    waiting = list(roots)
    for thing in waiting:
        if isinstance(thing, type):
            waiting += methods_of(thing)
        elif isinstance(thing, MethodType):
            waiting += [thing.__func__, type(thing.__self__)]
        elif isinstance(thing, partial):
            waiting.append(thing.func)
        elif is_theirs(thing) and thing not in found:
            found.append(thing)
            waiting += [thing.__globals__.get(name) for name in names_in(thing.__code__)]
            waiting += inspect.getclosurevars(thing).nonlocals.values()
    return found


def tree_of(file: str) -> ast.Module:
    """The syntax tree of a file or notebook cell. It is empty if the source is unknown."""
    return parsed("".join(linecache.getlines(file)))


@lru_cache(64)
def parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        # IPython keeps a cell's %magic and !shell lines as they were typed.
        lines = ["" if line.startswith(("%", "!")) else line for line in source.split("\n")]
        cleaned = "\n".join(lines)
        return parsed(cleaned) if cleaned != source else ast.parse("")


def first_line(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min(part.lineno for part in [node, *node.decorator_list])


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    place = code.co_name, code.co_firstlineno
    for node in ast.walk(tree_of(code.co_filename)):
        if isinstance(node, ast.FunctionDef) and (node.name, first_line(node)) == place:
            return node
    return None
