"""An explorer whose frames are drawn ahead, so that the browser can switch them by itself."""

from collections.abc import Callable, Iterator
from itertools import chain
from threading import Event, Thread
from typing import Any

import ipywidgets as widgets

from bpcore.drawing.svg import Picture
from bpcore.explorers.explorer import Controls, Explorer, Presets, as_html, button
from bpcore.language import say

Frames = Callable[[int], Picture]


class Film(Explorer):
    """`draw` returns a function from a frame's number to its picture. Presets may set `frame`.

    `ahead` is given the control that moved, and prepares in small steps for its next move.
    """

    def __init__(
        self,
        draw: Callable[..., Frames],
        controls: Controls,
        presets: Presets,
        position: Any,
        seconds_per_frame: float,
        ahead: Callable[[str], Iterator[Any]] = lambda moved: iter(()),
    ) -> None:
        self.position, self.ahead = position, ahead
        self.play = widgets.Play(position.value, max=position.max, repeat=True, show_repeat=False)
        self.play.interval = round(1000 * seconds_per_frame)
        self.worker: Thread | None = None
        self.outdated = Event()
        super().__init__(draw, controls, presets)
        self.start["frame"] = position.value

    def make_screen(self) -> Any:
        position = self.position
        position.layout.flex, position.style.description_width = "1", "initial"
        layout = widgets.Layout(flex="1")
        self.frames = [widgets.HTML(layout=layout) for _ in range(position.max + 1)]
        stack = widgets.Stack(self.frames, selected_index=position.value)
        widgets.jslink((position, "value"), (stack, "selected_index"))
        widgets.jslink((position, "value"), (self.play, "value"))

        def step(by: int) -> Callable[[], None]:
            return lambda: setattr(position, "value", position.value + by)

        steps = [button(say("step_back"), step(-1)), button(say("step_on"), step(1))]
        return widgets.VBox([widgets.HBox([self.play, *steps, position]), stack])

    def set(self, frame: int | None = None, **values: Any) -> None:
        if frame is not None:
            self.play.playing, self.position.value = False, frame
        super().set(**values)

    def redraw(self, moved: str | None) -> None:
        """The visible frame at once, the others when the controls have come to rest."""
        self.outdated.set()
        self.settle()
        frame_at, visible = self.draw(**self.values), self.position.value
        self.picture = frame_at(visible)
        self.frames[visible].value = as_html(self.picture)

        def remaining() -> Iterator[None]:
            for number, frame in enumerate(self.frames):
                frame.value = as_html(frame_at(number))
                yield

        def work(steps: Iterator[Any]) -> None:
            if self.outdated.wait(0.08):  # let the visible frame reach the screen first
                return
            with self.showing_failure():
                for _ in steps:
                    if self.outdated.is_set():
                        return

        if moved is None:
            list(remaining())
        else:
            self.outdated.clear()
            steps = chain(remaining(), self.ahead(moved))
            self.worker = Thread(target=work, args=[steps], daemon=True)
            self.worker.start()

    def settle(self) -> None:
        """Wait for the work in the background."""
        if self.worker:
            self.worker.join()


def position_slider(label: str, frames: int, at: int = 0) -> Any:
    return widgets.IntSlider(at, max=frames - 1, description=label, readout=False)
