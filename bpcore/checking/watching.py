"""Running a student's code under watch: for endless loops, prints and borrowed answers."""

import io
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

from bpcore.checking.their_code import Line, owner

SECONDS = 2  # for one call of their function
EDITED_SECONDS = 0.1  # for a call with a trial edit, which may double a list again and again


class TooLong(BaseException):
    """Its argument is their line. It is no Exception, so that `except Exception` lets it pass."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """For loops that tracing cannot stop: `while True: pass`, or one around a bare `except`."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield  # there are no such signals here
        return

    def ring(number: int, frame: FrameType | None) -> None:
        if frame and owner(frame.f_code.co_filename) == "student":
            raise TooLong(line_of(frame, frame.f_lineno))

    earlier_handler = signal.signal(signal.SIGALRM, ring)
    earlier_timer = signal.setitimer(signal.ITIMER_REAL, seconds, 0.005)  # and again, until it ends
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *earlier_timer)
        signal.signal(signal.SIGALRM, earlier_handler or signal.SIG_DFL)


class FirstWords(io.StringIO):
    """Keeps the beginning of what is printed, however much follows."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 1000 - self.tell())])
        return len(text)


class Watch:
    """After `run`, this holds the result or the error, and what was seen on the way."""

    def __init__(self, seconds: float = SECONDS, most_lines: float = float("inf")) -> None:
        self.seconds, self.most_lines = seconds, most_lines
        self.result: Any = None
        self.error: BaseException | None = None
        self.output = FirstWords()
        self.lines_run = 0
        self.bpcore_calls: dict[str, Line] = {}

    def run(self, call: Callable[[], Any]) -> None:
        self.deadline = time.monotonic() + self.seconds
        earlier = sys.gettrace()
        quiet = warnings.catch_warnings(action="ignore")
        with redirect_stdout(self.output), redirect_stderr(self.output), quiet, alarm(self.seconds):
            try:
                sys.settrace(self.on_call)
                self.result = call()
            except (Exception, SystemExit, TooLong) as error:  # an interrupt passes
                self.error = error
            finally:
                sys.settrace(earlier)

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        whose = owner(frame.f_code.co_filename)
        if whose == "bpcore" and frame.f_code.co_filename != __file__:
            caller = frame.f_back
            while caller and owner(caller.f_code.co_filename) == "library":
                caller = caller.f_back
            if caller and owner(caller.f_code.co_filename) == "student":
                self.bpcore_calls[frame.f_code.co_name] = line_of(caller, caller.f_lineno)
        return self.on_line if whose == "student" else None

    def on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        self.lines_run += 1
        if self.lines_run > self.most_lines or time.monotonic() > self.deadline:
            raise TooLong(line_of(frame, frame.f_lineno))
        return self.on_line


def line_of(frame: FrameType, number: int) -> Line:
    function = frame.f_code.co_qualname.partition(".<locals>")[0]
    return Line(frame.f_code.co_filename, number, function)


def their_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The calls in their code that led to an error, the innermost last."""
    frames = traceback.walk_tb(error.__traceback__)
    return [pair for pair in frames if owner(pair[0].f_code.co_filename) == "student"]
