"""The source of a function or class, and whether it still says what the object does."""

import ast
import dis
import inspect
import linecache
from collections.abc import Iterator
from textwrap import dedent
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from bpcore.checking.their_code import first_line, methods_of, parsed
from bpcore.files import Refusal
from bpcore.language import say


def texts_around(function: FunctionType) -> Iterator[str]:
    """The cell or file that defines it. A %%time cell is found only in IPython's history."""
    yield "".join(linecache.getlines(function.__code__.co_filename))
    for cell in reversed(function.__globals__.get("In", [])):
        match parsed(cell).body:
            case [ast.Expr(ast.Call(ast.Attribute(_, "run_cell_magic"), [*_, ast.Constant(text)]))]:
                yield str(text)


def source_of(thing: Any) -> tuple[str, dict[str, Any]]:
    """Its source, and the namespace in which its names are looked up."""
    # `inspect` cannot find a class that a notebook cell defines, but its methods know the cell.
    functions = methods_of(thing) if isinstance(thing, type) else [inspect.unwrap(thing)]
    for function in functions:
        for text in texts_around(function):
            for node in ast.walk(parsed(text)):
                if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == thing.__name__:
                    lines = range(first_line(node), (node.end_lineno or 0) + 1)
                elif isinstance(node, ast.Assign) and thing.__name__ == "<lambda>":
                    lines = range(node.lineno, (node.end_lineno or 0) + 1)
                else:
                    continue
                if function.__code__.co_firstlineno in lines:
                    kept = text.split("\n")[lines.start - 1 : lines.stop - 1]
                    kept = [line for line in kept if not line.strip().startswith("### ")]
                    return dedent("\n".join(kept)), function.__globals__
    raise Refusal(say("cannot_write", name=thing.__name__))


def essence(value: Any) -> Any:
    """What decides how it behaves, in a form that can be compared."""
    if isinstance(value, CodeType):
        # Not the bytecode itself, which also depends on what else the cell imports.
        operators = [i.argrepr for i in dis.get_instructions(value) if i.opname.endswith("_OP")]
        return value.co_names, value.co_varnames, operators, essence(value.co_consts)
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        held = [content for content in cells if not isinstance(content, type)]
        return essence([value.__code__, value.__defaults__, value.__kwdefaults__, held])
    if isinstance(value, type):
        members = {
            name: getattr(member, "__func__", member) for name, member in vars(value).items()
        }
        return essence({n: m for n, m in members.items() if n[:2] != "__" or callable(m)})
    if isinstance(value, dict):
        return {key: essence(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [essence(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    return (
        repr(value)
        if isinstance(value, int | float | str | np.generic | None)
        else type(value).__name__
    )
