"""Everything that bpcore says to a student, looked up in messages/<language>.toml."""

import tomllib
from functools import cache
from pathlib import Path

MESSAGES = Path(__file__).parent / "messages"
current = "en"


def languages() -> list[str]:
    return sorted(file.stem for file in MESSAGES.glob("*.toml"))


def set_language(language: str) -> None:
    """Choose the language of reports, labels and messages."""
    global current
    if language not in languages():
        raise ValueError(f"language: got {language!r}, expected one of {languages()}")
    current = language


@cache
def messages(language: str) -> dict[str, str]:
    return tomllib.loads((MESSAGES / f"{language}.toml").read_text(encoding="utf-8"))


def say(key: str, /, **values: object) -> str:
    return messages(current)[key].format(**values)
