"""Calling a student's function on one case, whatever it does."""

import io
import linecache
import re
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from bpcore.checking.exercise import Answer, Case, Exercise, agree, as_answer


@dataclass
class Attempt:
    case: Case
    expected: Answer
    result: Any = None
    answer: Answer = None  # the result as arrays, if it can be read as such
    error: BaseException | None = None
    printed: str = ""

    @property
    def right(self) -> bool:
        return self.answer is not None and agree(self.answer, self.expected)


def attempt(function: Callable[..., Any], exercise: Exercise, case: Case) -> Attempt:
    tried = Attempt(case, as_answer(exercise.right(*case), exercise.nesting))
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings(action="ignore"):
        try:
            tried.result = exercise.call(function, *deepcopy(case))
            if tried.result is not None:
                with suppress(TypeError, ValueError):
                    tried.answer = as_answer(tried.result, exercise.nesting)
        except (Exception, SystemExit) as error:  # an interrupt passes, and stops the check
            tried.error = error
    tried.printed = output.getvalue()[:1000]
    return tried


def students_line(error: BaseException) -> tuple[str, int, str, dict[str, Any]] | None:
    """Where their code failed: function, line number, source, and the variables on that line."""
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("bpcore.")
    ]
    theirs = [pair for pair in frames if pair[0].f_globals is frames[0][0].f_globals]
    if not theirs:
        return None
    frame, number = theirs[-1]
    source = linecache.getline(frame.f_code.co_filename, number).strip()
    names = [name for name in re.findall(r"\w+", source) if name in frame.f_locals]
    return frame.f_code.co_name, number, source, {name: frame.f_locals[name] for name in names}


def size_of(value: Any) -> str:
    """A value's shape if it has one, and a number itself."""
    if isinstance(value, int | float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray):
        return "[" + ", ".join(size_of(item) for item in value[:5]) + "]"
    if isinstance(value, np.ndarray | list | tuple):
        with suppress(ValueError):
            kind = "" if isinstance(value, np.ndarray) else f"{type(value).__name__} "
            return f"{kind}{np.shape(value)}"
        return f"({len(value)}, …)"
    return type(value).__name__
