"""Build the student and the solved notebooks, in every language, from the sources beside this file.

python notebooks/source/build.py [LESSON ...] [--lang CODE] [--to-do]
"""

import argparse
import base64
import io
import os
import re
import subprocess
import sys
import tokenize
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image
from translations import SOURCE, Translator, fingerprint, messages_to_do

from bpcore.classroom.saving import keep_stills
from bpcore.editions import edition_folder
from bpcore.language import languages, messages

LESSONS = sorted(path.stem for path in SOURCE.glob("[0-9]*.py"))
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION$.*?### END SOLUTION$", re.MULTILINE | re.DOTALL)
MARKED = re.compile(r'\b_\("(.*?)"\)')
MARKS = ["slide", "skip", "spoiler", "result"]
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def folded(markdown: str) -> str:
    """A line `??? Title` folds away the rest of its cell, so each hint is inside the last."""
    opening = r"<details><summary><b>\1</b></summary>\n"
    text, folds = re.subn(r"(?m)^\?\?\? (.*)$", "\n" + opening, markdown)
    return (text + "\n\n</details>" * folds).strip()


def translated_code(code: str, translate: Translator) -> str:
    """Only comments and the strings in _("…") change with the language."""

    texts = {
        english: english.replace(english.strip(), translate(english.strip()))
        for english in MARKED.findall(code)
    }

    def string(match: re.Match[str]) -> str:
        # Labels of one length head a column of numbers, and must stay of one length.
        column = [t.rstrip() for e, t in texts.items() if len(e) == len(match[1]) and ":" in e]
        width = max(map(len, column)) if ":" in match[1] else 0
        return f'"{texts[match[1]].rstrip():{width}}"'

    code = MARKED.sub(string, code)
    lines = code.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and token.string.startswith("# "):
            row, column = token.start
            lines[row - 1] = f"{lines[row - 1][:column]}# {translate(token.string[2:])}"
    return "\n".join(lines).replace('set_language("en")', f'set_language("{translate.code}")')


def compose(lesson: str, solved: bool, translate: Translator) -> NotebookNode:
    """One edition of a lesson, not yet run."""
    cells = []
    for number, cell in enumerate(jupytext.read(SOURCE / f"{lesson}.py").cells):
        if cell.cell_type == "markdown":
            made = nbformat.v4.new_markdown_cell(folded(translate(cell.source)))
        else:
            code = (
                cell.source if solved else SOLUTION.sub(r"\1raise NotImplementedError", cell.source)
            )
            made = nbformat.v4.new_code_cell(translated_code(code, translate))
        made.id = f"cell-{number}"
        if SOLUTION.search(cell.source):
            made.id = re.findall(r"bpcore\.check\((\w+)\)$", cell.source)[0]
            made.metadata.tags = ["exercise"]
        marks = cell.metadata.get("title", "").split()
        if unknown := set(marks) - set(MARKS):
            raise ValueError(f"{lesson}: a cell is marked {unknown}, expected any of {MARKS}")
        # Each press of a key begins a slide, or adds a cell to it.
        kind = next((mark for mark in marks if mark in ("slide", "skip")), "fragment")
        made.metadata.slideshow = {"slide_type": kind}
        if "spoiler" in marks:
            made.metadata.tags = ["spoiler"]
            made.metadata.jupyter = {"source_hidden": not solved}
        if "result" in marks:
            made.id = "result"
        cells.append(made)
        if "set_language" in cell.source:
            advice = nbformat.v4.new_markdown_cell(
                folded(messages(translate.code).get("lesson_install", ""))
            )
            advice.id, advice.metadata.slideshow = "install", {"slide_type": "skip"}
            cells.append(advice)
    origin = {"generated_from": f"notebooks/source/{lesson}.py", "language": translate.code}
    origin["version"] = fingerprint("".join(cell.source for cell in cells))
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "bpcore": origin})


def smaller(png: str) -> str:
    """Plots need few colours, and take a third of the space without the rest."""
    file = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB").quantize(128).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def build(lesson: str, code: str, solved: bool, root: Path = SOURCE.parent) -> Path:
    notebook = compose(lesson, solved, Translator(code, lesson))
    metadata = notebook.metadata.copy()
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(stderr=subprocess.DEVNULL)  # the kernel's own log, not the cells' output
    notebook.metadata = metadata  # without versions and widget state, which change from run to run
    keep_stills(notebook)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if output.get("name") == "stderr":
            raise RuntimeError(f"{lesson} warns: {output.text}")
        if "image/png" in output.get("data", {}):
            output.data["image/png"] = smaller(output.data["image/png"])
    path = edition_folder(code, solved, root) / f"{lesson}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(nbformat.writes(notebook).encode() + b"\n")
    return path


def to_do(code: str, lessons: list[str]) -> str:
    """What is missing or outdated in a language, in the form that its files need."""
    lists = [messages_to_do(code)]
    for lesson in lessons:
        compose(lesson, True, translate := Translator(code, lesson))
        lists.append(translate.to_do())
    return "\n\n".join(filter(None, lists))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="such as 03; default: all")
    parser.add_argument("--lang", choices=languages(), help="default: all")
    parser.add_argument("--to-do", action="store_true", help="only list what needs translating")
    options = parser.parse_args()
    lessons = [name for name in LESSONS if name.startswith(tuple(options.lessons) or "")]
    if not lessons:
        parser.error(f"no such lesson; there are {', '.join(LESSONS)}")
    codes = [options.lang] if options.lang else languages()
    missing = "\n\n".join(filter(None, (to_do(code, lessons) for code in codes)))
    if missing:
        print(missing)
        sys.exit("The translations above are missing or outdated. Nothing was built.")
    if not options.to_do:
        editions = product(lessons, codes, [False, True])
        with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            for path in pool.map(build, *zip(*editions, strict=True)):
                print(path.relative_to(SOURCE.parent))


if __name__ == "__main__":
    main()
