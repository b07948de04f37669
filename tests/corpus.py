"""The answers in answers/, as functions. They were written without sight of the checker."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent / "answers"
TASKS = ["backprop_gradients", "train_step"]


def define(source, name):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


def answers(name, folder=FOLDER):
    """(label, function, ids) for each answer. The ids of a right one are None."""
    corpus = tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))
    for style, source in corpus["right"].items():
        yield f"{name}-{style}", define(source, name), None
    for number, wrong in enumerate(corpus["wrong"]):
        source = corpus["right"][wrong["base"]]
        for old, new in wrong["edits"]:
            assert source.count(old) == 1
            source = source.replace(old, new)
        yield f"{name}-{number}-{wrong['base']}", define(source, name), wrong["mistakes"]
