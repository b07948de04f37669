"""Controls tied to a picture, with presets and a reset."""

import base64
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from bpcore.drawing.svg import WIDTH, Picture
from bpcore.language import say

Controls = dict[str, widgets.ValueWidget]
Presets = Mapping[str, Mapping[str, Any]]  # by the key of their message
# Narrow readouts leave more of a row to the slider itself.
STYLE = "<style>.bpcore-explorer .widget-hslider .widget-readout { min-width: 48px }</style>"


def slider(label: str, value: float, low: float, high: float, step: float = 0.1) -> Any:
    return widgets.FloatSlider(value, min=low, max=high, step=step, description=label)


def choice_slider(label: str, value: Any, options: Sequence[Any]) -> Any:
    return widgets.SelectionSlider(options=options, value=value, description=label)


def button(label: str, action: Callable[[], None], **traits: Any) -> Any:
    made = widgets.Button(description=label, layout={"width": "auto"}, **traits)
    made.on_click(lambda _: action())
    return made


def as_html(picture: Picture) -> str:
    # Room for two lines, so that a longer caption moves nothing.
    caption = f'<div style="line-height:1.4;min-height:2.8em">{escape(picture.caption)}</div>'
    return picture.svg + caption


class Explorer(widgets.VBox):
    """`draw` takes the controls' values by name and returns the picture."""

    def __init__(self, draw: Callable[..., Any], controls: Controls, presets: Presets) -> None:
        self.draw, self.controls = draw, controls
        self.start = self.values
        self.holding = False
        self.failure = widgets.HTML(layout={"margin": "0"})
        label_width = 1 + max((len(c.description) for c in controls.values()), default=0)
        for control in controls.values():
            control.style.description_width = f"{label_width}ch"
            control.layout.width = "auto"
            control.observe(self.changed, "value")
        panel = widgets.GridBox([*controls.values()])
        panel.layout.grid_template_columns = "repeat(auto-fill, minmax(265px, 1fr))"
        buttons = [button(say("reset"), self.preset({}), icon="undo")]
        buttons += [button(say(key), self.preset(values)) for key, values in presets.items()]
        self.buttons = widgets.HBox(buttons, layout={"flex_flow": "row wrap"})
        children = [
            widgets.HTML(STYLE, layout={"display": "none"}),
            panel,
            self.buttons,
            self.failure,
            self.make_screen(),
        ]
        super().__init__(children, layout={"max_width": f"{WIDTH}px"})
        self.add_class("bpcore-explorer")
        with np.errstate(all="ignore"):
            self.redraw(None)  # here an error belongs to the cell, and is raised

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def make_screen(self) -> Any:
        self.screen = widgets.HTML()
        return self.screen

    def redraw(self, moved: str | None) -> None:
        self.picture: Picture = self.draw(**self.values)
        self.screen.value = as_html(self.picture)

    def preset(self, values: Mapping[str, Any]) -> Callable[[], None]:
        return lambda: self.set(**{**self.start, **values})

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        self.holding = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self.holding = False
        self.changed({})

    def changed(self, change: Mapping[str, Any]) -> None:
        if not self.holding:
            moved = next((n for n, c in self.controls.items() if c is change.get("owner")), "")
            with self.showing_failure():
                self.redraw(moved)
                self.failure.value = ""

    @contextmanager
    def showing_failure(self) -> Iterator[None]:
        """Jupyter shows an error in a widget's callback nowhere, so we do."""
        try:
            with np.errstate(all="ignore"):
                yield
        except Exception as error:
            words = escape(say("explorer_failed", error=f"{type(error).__name__}: {error}"))
            self.failure.value = f'<b role="alert" style="color:#d9480f">⚠ {words}</b>'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Beside the live widget, a still for a notebook that is opened without running it.

        An untrusted notebook shows no SVG of its own, but does show one inside an <img>.
        """
        source = "data:image/svg+xml;base64," + base64.b64encode(self.picture.svg.encode()).decode()
        caption = escape(self.picture.caption)
        still = (
            f'<div class="bpcore-still"><img src="{source}" width="{WIDTH}" alt="{caption}">'
            f"<p>{caption} <i>{escape(say('run_for_sliders'))}</i></p></div>"
        )
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/html": still, "text/plain": self.picture.caption}
