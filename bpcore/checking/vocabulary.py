"""What a student's function has at hand: the words from which an edit may be made."""

import ast
from collections.abc import Iterable
from types import FunctionType

from bpcore.checking.their_code import is_theirs
from bpcore.checking.tracing import places_in


def is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def expressions(texts: Iterable[str]) -> list[ast.expr]:
    return [expression(text) for text in dict.fromkeys(texts)]


class Vocabulary:
    def __init__(self, function: FunctionType, definition: ast.FunctionDef) -> None:
        nodes = list(ast.walk(definition))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = [argument.arg for argument in definition.args.args]
        own += [name.id for name in names if not is_read(name)]
        read = {name.id for name in names if is_read(name)}

        indices, self.lists = [], set()  # the second are those that it puts items into
        for node in nodes:
            match node:
                case ast.For(ast.Name(name), source) | ast.comprehension(ast.Name(name), source):
                    indices += [name] if "range(" in ast.unparse(source) else []
                case ast.Attribute(ast.Name(name), "append" | "insert" | "extend"):
                    self.lists.add(name)
                case ast.Subscript(table, index, context):
                    indices += [index.id] if isinstance(index, ast.Name) else []
                    if isinstance(context, ast.Store):
                        self.lists.add(ast.unparse(table))

        places = [ast.unparse(place) for place in places_in(definition)]
        places = [text for text in places if text.replace("[", ".").split(".")[0] in own]
        variables = [text for text in own + places if "[" not in text and text not in indices]
        unused = [name for name in own if name not in read and name not in ("self", "_")]
        self.indices = expressions(indices)
        self.variables = expressions(text for text in variables if text != "self")
        self.items = expressions(
            [text for text in places if "[" in text]
            + [f"{name}[{index}]" for name in own[: len(definition.args.args)] for index in indices]
        )
        self.unused = expressions(unused + [f"{name}[{i}]" for name in unused for i in indices])
        # Their helpers of one argument, such as a sigmoid, from the same cell or an earlier one.
        helpers = {name: f for name, f in function.__globals__.items() if is_theirs(f)}
        self.functions = expressions(
            name
            for name, helper in helpers.items()
            if isinstance(helper, FunctionType)
            and helper.__code__.co_argcount == 1
            and (name in read or name.lower().startswith("sig"))
        )
