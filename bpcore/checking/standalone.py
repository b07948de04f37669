"""Gathering a function's source together with all that it uses, so that it runs by itself."""

import ast
import builtins
import inspect
import linecache
import symtable
import sys
from collections.abc import Iterator
from textwrap import dedent
from types import FunctionType, GenericAlias, ModuleType, UnionType
from typing import Any

import numpy as np

from bpcore.language import say


def source_of(thing: Any) -> tuple[str, dict[str, Any]]:
    """The source of a function or class, and the namespace in which its names are looked up."""
    if isinstance(thing, FunctionType):
        return dedent(inspect.getsource(thing)), inspect.unwrap(thing).__globals__
    # `inspect` cannot find a class that a notebook cell defines, but its methods know the cell.
    for method in vars(thing).values():
        if isinstance(method, FunctionType):
            lines = linecache.getlines(method.__code__.co_filename)
            for node in ast.walk(ast.parse("".join(lines))):
                if isinstance(node, ast.ClassDef) and node.name == thing.__name__:
                    first = min([node.lineno] + [line.lineno for line in node.decorator_list])
                    return dedent("".join(lines[first - 1 : node.end_lineno])), method.__globals__
    raise ValueError(say("cannot_write", name=thing.__name__))


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from global_names(child)


class Script:
    def __init__(self, *things: Any) -> None:
        self.home = things[0].__module__  # what the student defined there is written out
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self.seen: set[str] = set()
        for thing in things:
            self.add(thing.__name__, thing)

    def __str__(self) -> str:
        return "\n\n\n".join(["\n".join(sorted(self.imports)), *self.definitions]).strip() + "\n"

    def add(self, name: str, value: Any) -> None:
        if name in self.seen:
            return
        self.seen.add(name)
        own_name = getattr(value, "__name__", "")
        module = own_name if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if str(module).partition(".")[0] == "bpcore":
            raise ValueError(say("uses_bpcore", name=name))
        if isinstance(value, ModuleType):
            self.imports.add(f"import {own_name} as {name}".removesuffix(f" as {own_name}"))
        elif isinstance(value, FunctionType | type) and module == self.home:
            self.define(name, value)
        elif module := self.exporter(own_name, value):
            statement = f"from {module} import {own_name} as {name}"
            self.imports.add(statement.removesuffix(f" as {own_name}"))
        else:
            self.definitions.append(f"{name} = {self.literal(name, value)}")

    def define(self, name: str, value: Any) -> None:
        if value.__name__ not in (name, "<lambda>"):
            self.add(value.__name__, value)
            self.definitions.append(f"{name} = {value.__name__}")
            return
        source, namespace = source_of(value)
        for used in global_names(symtable.symtable(source, name, "exec")):
            if used in namespace and namespace[used] is not getattr(builtins, used, self):
                self.add(used, namespace[used])
        lines = [line for line in source.splitlines() if not line.strip().startswith("### ")]
        self.definitions.append("\n".join(lines))

    def exporter(self, own_name: str, value: Any) -> str:
        for module in ("numpy", "numpy.typing", getattr(value, "__module__", "")):
            if module != self.home and getattr(sys.modules.get(module), own_name, self) is value:
                return module
        return ""

    def literal(self, name: str, value: Any) -> str:
        if isinstance(value, np.ndarray | np.generic):
            self.imports.add("import numpy as np")
            rows = ",\n    ".join(map(repr, value.tolist())) if value.ndim > 1 else ""
            return f"np.array([\n    {rows}\n])" if rows else f"np.array({value.tolist()!r})"
        if isinstance(value, list | tuple):
            items = ", ".join(self.literal(name, item) for item in value)
            return f"[{items}]" if isinstance(value, list) else f"tuple([{items}])"
        if isinstance(value, int | float | str | dict | GenericAlias | UnionType | None):
            return repr(value)
        raise ValueError(say("cannot_write", name=name))
