"""Where the built notebooks lie."""

import re
from pathlib import Path

LESSON = re.compile(r"\d\d_[a-z_]+\.ipynb")  # and not 00_start-Copy1.ipynb
PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them beside it.
NOTEBOOKS = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"


def edition_folder(language: str, solved: bool, root: Path = NOTEBOOKS) -> Path:
    return root / ("" if language == "en" else language) / ("solutions" if solved else "")


def lessons(language: str, solved: bool) -> list[Path]:
    return lessons_in(edition_folder(language, solved))


def lessons_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.ipynb") if LESSON.fullmatch(path.name))
