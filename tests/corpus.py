"""The answers in answers/, as functions. They were written without sight of the checker."""

import linecache
import tomllib
from itertools import count
from pathlib import Path

FOLDER = Path(__file__).parent / "answers"
TASKS = ["backprop_gradients", "train_step"]
CELLS = count()


def run_cell(source, namespace=None):
    """As a notebook runs it: the source is in no file, but can be looked up."""
    name = f"<cell {next(CELLS)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    exec(compile(source, name, "exec"), namespace)
    return namespace


def read(name, folder=FOLDER):
    return tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))


def programs(name, folder=FOLDER):
    """(label, source, ids, changed lines) for each program. The ids of a right one are None."""
    corpus = read(name, folder)
    for style, source in corpus["right"].items():
        yield f"{name}-{style}", source, None, set()
    for number, wrong in enumerate(corpus["wrong"]):
        source = right = corpus["right"][wrong["base"]]
        for old, new in wrong["edits"]:
            assert source.count(old) == 1
            source = source.replace(old, new)
        changed = {line.strip() for line in set(source.splitlines()) - set(right.splitlines())}
        yield f"{name}-{number}-{wrong['base']}", source, wrong["mistakes"], changed


def right_answers(folder=FOLDER):
    """(exercise, source) in many styles."""
    yield from ((entry["exercise"], entry["source"]) for entry in read("styles", folder)["right"])
    for task in TASKS:
        if (folder / f"{task}.toml").exists():
            yield from ((task, source) for source in read(task, folder)["right"].values())
