"""The few shapes that all pictures are made of, in one look that follows JupyterLab's theme."""

from html import escape
from typing import NamedTuple

WIDTH = 860
INK, PAPER = "currentColor", "var(--jp-layout-color1,#fff)"
BLUE, ORANGE = "#2b86d9", "#e07b00"  # positive and negative; safe for colour-blind readers
GREY, GLOW = "#8a8a8a", "#ffd21f"
DASHED = ' stroke-dasharray="6 4"'


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Picture(NamedTuple):
    svg: str
    caption: str  # the picture in words, with its key numbers


def picture(height: int, parts: list[str], caption: str) -> Picture:
    style = f"display:block;width:100%;color:var(--jp-ui-font-color1,#222);background:{PAPER}"
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'aria-label="{escape(caption)}" style="{style}" font-family="Arial,sans-serif" '
        f'font-size="14" text-anchor="middle" fill="{INK}">{"".join(parts)}</svg>'
    )
    return Picture(svg, caption)


def text(x: float, y: float, words: str, size: int = 14, anchor: str = "", extra: str = "") -> str:
    """Centred on (x, y), unless `anchor` is "start" or "end"."""
    extra += f' font-size="{size}"' * (size != 14) + f' text-anchor="{anchor}"' * bool(anchor)
    return f'<text x="{x:.0f}" y="{y + 0.35 * size:.0f}"{extra}>{escape(words)}</text>'


def rect(box: Box, fill: str = "none", stroke: str = "none", opacity: float = 1) -> str:
    return (
        f'<rect x="{box.left:.0f}" y="{box.top:.0f}" width="{box.width:.0f}" '
        f'height="{box.height:.0f}" style="fill:{fill}" stroke="{stroke}" opacity="{opacity:.2g}"/>'
    )


def circle(x: float, y: float, radius: float, fill: str = INK, stroke: str = "none") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" style="fill:{fill}" stroke="{stroke}"/>'


def path(shape: str, colour: str = INK, width: float = 1.5, extra: str = "", tip: str = "") -> str:
    look = f'fill="none" stroke="{colour}" stroke-width="{width:.1f}"{extra}'
    return f'<path d="{shape}" {look}>{f"<title>{escape(tip)}</title>" * bool(tip)}</path>'


def legend(x: float, y: float, words: str, colour: str, extra: str = "") -> str:
    return path(f"M{x} {y}h24", colour, 2.5, extra) + text(x + 30, y, words, 13, "start")
