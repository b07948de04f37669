"""A lesson as one HTML file that needs no network: formulas as MathML, pictures embedded."""

import re
from pathlib import Path

import nbformat
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

STYLE = """<style>
img { max-width: 100%; height: auto }
math[display=block] { margin: 0.8em 0 }
.bpcore-still i, .anchor-link { display: none }
</style>"""


class MathMLRenderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")


class OfflineExporter(HTMLExporter):
    def markdown2html(self, source: str) -> str:
        # The handout travels alone, so links to other lessons become plain text.
        source = re.sub(r"\[([^\[\]]*)\]\(\w+\.ipynb\)", r"\1", source)
        return MarkdownWithMath(renderer=MathMLRenderer(escape=False)).render(source)


def handout(lesson: Path) -> str:
    notebook = nbformat.reads(lesson.read_text(encoding="utf-8"), as_version=4)
    exporter = OfflineExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    notebook.metadata.title = notebook.cells[0].source.splitlines()[0].strip("# ")
    page, _ = exporter.from_notebook_node(notebook)
    page = re.sub(r"(?s)<script.*?</script>", "", page)  # they would fetch libraries
    page = page.replace('<html lang="en">', f'<html lang="{notebook.metadata.bpcore.language}">')
    return page.replace("</head>", f"{STYLE}</head>")
