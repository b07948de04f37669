"""Copy the lessons into a folder of your own, and open them in JupyterLab."""

import argparse
import os
import sys
from pathlib import Path

from bpcore.editions import lessons
from bpcore.language import languages, say, set_language


def copy_lessons(folder: Path, language: str, solved: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in lessons(language, solved):
        try:
            with (folder / lesson.name).open("xb") as copy:  # "x" fails where a file exists
                copy.write(lesson.read_bytes())
            print(say("copied", name=lesson.name))
        except FileExistsError:
            print(say("kept", name=lesson.name))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bpcore", description=__doc__)
    parser.add_argument("dir", nargs="?", type=Path, metavar="DIR", help="default: bpcore-LANG")
    parser.add_argument("--lang", choices=languages(), default="en")
    parser.add_argument("--solutions", action="store_true", help="the solved edition")
    parser.add_argument("--no-launch", action="store_true", help="only copy")
    options = parser.parse_args()
    set_language(options.lang)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    folder = options.dir or Path(f"bpcore-{options.lang}" + "-solutions" * options.solutions)
    folder = folder.expanduser().resolve()
    try:
        copy_lessons(folder, options.lang, options.solutions)
    except OSError as error:
        sys.exit(say("cannot_copy", folder=folder, cause=error))
    print(say("lessons_are_in", folder=folder), flush=True)
    if not options.no_launch:
        from jupyterlab.labapp import LabApp  # slow to import, and only needed here

        os.chdir(folder)
        LabApp.launch_instance([lessons(options.lang, options.solutions)[0].name])
