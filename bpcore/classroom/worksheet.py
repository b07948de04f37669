"""Exam problems and their key, as two pages to print."""

from html import escape

from bpcore import language
from bpcore.explorers.problems import Problem
from bpcore.language import say

STYLE = """@page { size: A4; margin: 18mm }
body { font: 15px/1.5 Arial, sans-serif; max-width: 174mm; margin: auto }
section { break-inside: avoid } h1 { font-size: 22px } h2 { font-size: 17px; margin-bottom: 4px }"""


def page(title: str, sections: list[str]) -> str:
    body = "".join(
        f"<section><h2>{escape(say('problem_number', number=number))}</h2>{section}</section>"
        for number, section in enumerate(sections, start=1)
    )
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    opening = f'<!doctype html><html lang="{language.current}">'
    return f"{opening}{head}<h1>{escape(title)}</h1>{body}</html>\n"


def worksheet(seed: int, count: int) -> tuple[str, str]:
    problems = [Problem(seed, number) for number in range(1, count + 1)]
    title = say("worksheet_title", seed=seed)
    sheet = page(title, [problem.question() for problem in problems])
    return sheet, page(f"{title}: {say('problem_key')}", [problem.key() for problem in problems])
