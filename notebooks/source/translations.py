"""Translations, each filed under a fingerprint of the English text that it translates.

When the English changes, so does the fingerprint, and the translation counts as missing.
"""

import hashlib
import re
from pathlib import Path

from bpcore import language

SOURCE = Path(__file__).parent
ENTRY = re.compile(r"^<!-- (\w{8}) -->\n", re.MULTILINE)


def fingerprint(english: str) -> str:
    return hashlib.sha256(english.encode()).hexdigest()[:8]


class Translator:
    """For one lesson and language. It notes what it was asked for and could not find."""

    def __init__(self, code: str, lesson: str) -> None:
        self.code, self.path = code, SOURCE / code / f"{lesson}.md"
        pieces = ENTRY.split(self.path.read_text(encoding="utf-8")) if self.path.exists() else []
        entries = zip(pieces[1::2], pieces[2::2], strict=True)
        self.known = {mark: text.strip("\n") for mark, text in entries}
        self.unused = set(self.known)
        self.missing: dict[str, str] = {}

    def __call__(self, english: str) -> str:
        if self.code == "en":
            return english
        mark = fingerprint(english)
        self.unused.discard(mark)
        if not self.known.get(mark):
            self.missing[mark] = english
        return self.known.get(mark, english)

    def to_do(self) -> str:
        entries = [f"<!-- {mark} -->\n{english}\n" for mark, english in self.missing.items()]
        entries += [f"Delete the outdated entry {mark}." for mark in sorted(self.unused)]
        return "\n".join([f"== {self.code}/{self.path.name}", *entries]) if entries else ""


def messages_to_do(code: str) -> str:
    """Each line of a translated message file ends in the fingerprint of its English."""
    if code == "en":
        return ""
    text = (language.MESSAGES / f"{code}.toml").read_text(encoding="utf-8")
    marks = dict(re.findall(r"^(\w+) = .*# (\w{8})$", text, re.MULTILINE))
    english = language.messages("en")
    entries = [
        '{} = "{}"  # {}'.format(key, message.replace('"', r"\""), fingerprint(message))
        for key, message in english.items()
        if marks.get(key) != fingerprint(message)
    ]
    entries += [f"Delete the outdated key {key}." for key in marks if key not in english]
    return "\n".join([f"== bpcore/messages/{code}.toml", *entries]) if entries else ""
