"""Where the built notebooks lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them beside it.
NOTEBOOKS = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"


def edition_folder(language: str, solved: bool, root: Path = NOTEBOOKS) -> Path:
    return root / ("" if language == "en" else language) / ("solutions" if solved else "")


def lessons(language: str, solved: bool) -> list[Path]:
    return sorted(edition_folder(language, solved).glob("[0-9]*.ipynb"))
