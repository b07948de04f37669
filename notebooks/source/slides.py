"""Cutting a lesson into slides for jupyterlab-deck, by an estimate of each cell's height.

The sizes are pixels on a 1280×720 screen. tests/test_browser.py measures the real slides.
"""

import base64
import math
import re

from nbformat import NotebookNode

ROOM = 690
LETTERS_PER_LINE = 125


def text_height(markdown: str) -> float:
    """With every fold open, because the presenter will open it."""
    height = -6.0
    for block in re.split(r"\n\n+", re.sub(r"</?(details|summary|b)>", "", markdown).strip()):
        plain = re.sub(r"\\[a-zA-Z]+|\]\(.*?\)|[$*`{}_^]", "", block)
        lines = sum(math.ceil(len(line) / LETTERS_PER_LINE) for line in plain.splitlines())
        if block.startswith("#"):
            height += 62
        elif block.startswith("$$"):
            height += 72
        else:
            height += 15 + lines * (30 if block.startswith("|") else 23)
    return height


def output_height(output: NotebookNode) -> float:
    data = output.get("data", {})
    if still := re.search(r"svg\+xml;base64,(.*?)\"", data.get("text/html", "")):
        drawing = base64.b64decode(still[1]).decode()
        return int(re.findall(r'viewBox="0 0 \d+ (\d+)"', drawing)[0]) + 135
    if "image/png" in data:
        return 290
    lines = (output.get("text") or data["text/plain"]).splitlines()
    return (35 if "text/html" in data else 10) + 18 * sum(
        math.ceil((len(line) + 1) / LETTERS_PER_LINE) for line in lines
    )


def height_of(cell: NotebookNode) -> float:
    if cell.cell_type == "markdown":
        return text_height(cell.source)
    many_controls = 90 * bool(re.search(r"explorers\.(playground|network)", cell.source))
    code = 14 + 18 * len(cell.source.splitlines())
    return code + many_controls + sum(map(output_height, cell.outputs))


def mark_slides(notebook: NotebookNode) -> None:
    used, asked = math.inf, False
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None]):
        needed = height = height_of(cell)
        # A question stays with the code that it introduces, where the two fit on one slide.
        if cell.cell_type == "markdown" and following and following.cell_type == "code":
            together = height + height_of(following)
            needed = together if together <= ROOM else height
        if cell.source.startswith("## ") or used + needed > ROOM:
            cell.metadata.slideshow = {"slide_type": "slide"}
            used = 0
        elif asked or "exercise" in cell.metadata.get("tags", []):
            cell.metadata.slideshow = {"slide_type": "fragment"}  # hidden until the next key press
        used, asked = used + height, "prediction" in cell.metadata.get("tags", [])
