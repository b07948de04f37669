"""Gathering a function's source together with all that it uses, so that it runs by itself."""

import ast
import builtins
import io
import math
import symtable
import sys
from collections.abc import Iterator
from pathlib import Path
from types import GenericAlias, ModuleType, UnionType
from typing import Any

import numpy as np

from bpcore.checking.their_code import is_theirs
from bpcore.core import Array
from bpcore.files import Refusal
from bpcore.handing_in.sources import source_of
from bpcore.language import say

FEW_NUMBERS = 40  # more go into a CSV file beside the script


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from global_names(child)


def refuse_bpcore(name: str, module: str | None) -> None:
    if str(module).partition(".")[0] == "bpcore":
        raise Refusal(say("uses_bpcore", name=name))


class Script:
    def __init__(self, stem: str, things: list[Any]) -> None:
        self.stem, self.home = stem, things[0].__module__
        self.imports: set[str] = set()
        self.data: list[str] = []
        self.definitions: list[str] = []
        self.tables: dict[str, str] = {}  # the CSV files, by their names
        self.values: dict[str, Any] = {}  # all that the script defines, as the notebook has it
        for thing in things:
            self.add(thing.__name__, thing)

    def __str__(self) -> str:
        imports = sorted(self.imports, key=lambda line: ("numpy" in line, line))
        top = "\n\n".join(filter(None, ["\n".join(imports), "\n".join(self.data)]))
        return "\n\n\n".join([top, *self.definitions]).strip() + "\n"

    def add(self, name: str, value: Any) -> None:
        if name in self.values:
            return
        self.values[name] = value
        own_name = getattr(value, "__name__", "")
        is_module = isinstance(value, ModuleType)
        refuse_bpcore(name, own_name if is_module else getattr(value, "__module__", ""))
        if is_module:
            self.imports.add(f"import {own_name} as {name}".removesuffix(f" as {own_name}"))
        elif is_theirs(getattr(value, "__wrapped__", value)) and value.__module__ == self.home:
            self.define(name, value)
        elif module := self.exporter(own_name, value):
            statement = f"from {module} import {own_name} as {name}"
            self.imports.add(statement.removesuffix(f" as {own_name}"))
        else:
            self.data.append(f"{name} = {self.literal(name, value)}")

    def define(self, name: str, value: Any) -> None:
        if value.__name__ not in (name, "<lambda>"):
            self.add(value.__name__, value)
            self.definitions.append(f"{name} = {value.__name__}")
            return
        source, namespace = source_of(value)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    refuse_bpcore(alias.name, getattr(node, "module", alias.name))
        for used in global_names(symtable.symtable(source, name, "exec")):
            if used in namespace and namespace[used] is not getattr(builtins, used, self):
                self.add(used, namespace[used])
        self.definitions.append(source)

    def exporter(self, own_name: str, value: Any) -> str:
        for module in ("numpy", "numpy.typing", getattr(value, "__module__", "")):
            if module != self.home and getattr(sys.modules.get(module), own_name, self) is value:
                return module
        return ""

    def literal(self, name: str, value: Any) -> str:
        if type(value) is np.ndarray and value.dtype.kind in "bif":
            return self.array(name, value)
        if isinstance(value, np.generic):
            self.imports.add("import numpy as np")
            return f"np.{value.dtype.type.__name__}({self.literal(name, value.item())})"
        if isinstance(value, list) and (table := as_table(value)) is not None:
            return f"{self.array(name, table)}.tolist()"
        if type(value) in (list, tuple):
            items = ", ".join(self.literal(f"{name}_{i}", item) for i, item in enumerate(value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' if value else ''})"
        if type(value) is dict:
            pairs = enumerate(value.items())
            entries = (f"{key!r}: {self.literal(f'{name}_{i}', item)}" for i, (key, item) in pairs)
            return "{" + ", ".join(entries) + "}"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        if isinstance(value, Path):
            self.imports.add("from pathlib import Path")
            return f"Path({value.as_posix()!r})"
        if isinstance(value, int | float | str | range | GenericAlias | UnionType | None):
            return repr(value)
        raise Refusal(say("cannot_write", name=name))

    def array(self, name: str, array: Array) -> str:
        self.imports.add("import numpy as np")
        kind = "" if array.dtype == float else f', dtype="{array.dtype}"'
        if array.size <= FEW_NUMBERS:
            return f"np.array({self.literal(name, array.tolist())}{kind})"
        self.imports.add("from pathlib import Path")
        file, text = f"{self.stem}_{name.removeprefix(self.stem + '_')}.csv", io.StringIO()
        if file in self.tables:
            file = f"{self.stem}_{len(self.tables)}_{name}.csv"
        np.savetxt(
            text, array.reshape(len(array), -1), "%.17g" if array.dtype.kind == "f" else "%d", ","
        )
        self.tables[file] = text.getvalue()
        loaded = f'np.loadtxt(Path(__file__).with_name("{file}"), delimiter=","{kind})'
        is_kept = array.shape == array.squeeze().shape and array.ndim < 3
        return loaded if is_kept else f"{loaded}.reshape{array.shape}"


def as_table(items: list[Any]) -> Array | None:
    """A long list of floats, or of equal lists of them."""
    rows = items if all(type(item) is list for item in items) else [items]
    is_even = len({len(row) for row in rows}) == 1 and len(rows) * len(rows[0]) > FEW_NUMBERS
    kinds = {type(item) for row in rows for item in row}
    return np.array(items) if is_even and kinds in ({float}, {int}) else None
