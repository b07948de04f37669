"""Solutions on request, read from the solved notebooks, which the tests run."""

import json
from collections.abc import Callable
from typing import Any

from bpcore import language
from bpcore.editions import lessons


def solution(exercise: Callable[..., Any] | str) -> None:
    """Print the solution of an exercise, given as its function or by its name."""
    name = getattr(exercise, "__name__", exercise)
    for path in lessons(language.current, solved=True):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            if cell["id"] == name and "exercise" in cell["metadata"].get("tags", []):
                *lines, _check = (line for line in cell["source"] if "### " not in line)
                print("".join(lines).strip())
                return
    raise ValueError(language.say("no_solution", name=name))
