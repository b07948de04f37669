"""Tools for instructors: handouts, marking with nbgrader, and variants of the lab."""

import argparse
import sys
from pathlib import Path

from bpcore import lab
from bpcore.editions import lessons
from bpcore.files import write_new
from bpcore.language import languages


def write_handout(options: argparse.Namespace) -> None:
    from bpcore.classroom.handout import handout  # needs the "teach" extra

    known = lessons(options.lang, options.solutions)
    matching = [path for path in known if path.name.startswith(options.lesson)]
    if len(matching) != 1:
        raise ValueError(f"No lesson {options.lesson!r}. Choose from {[p.stem for p in known]}.")
    name = f"{matching[0].stem}-{options.lang}{'-solutions' * options.solutions}.html"
    write_new(options.dir / name, handout(matching[0]))
    print(options.dir / name)


def write_marking(options: argparse.Namespace) -> None:
    from bpcore.classroom.marking import source_notebook

    for lesson in lessons(options.lang, solved=True):
        path = options.dir / "source" / lesson.stem / lesson.name
        write_new(path, source_notebook(lesson))
        print(path)


def write_variants(options: argparse.Namespace) -> None:
    for number in range(1, options.count + 1):
        print(*lab.write_variant(number, options.dir), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bpcore-teach", description=__doc__)
    commands = parser.add_subparsers(required=True)
    handout = commands.add_parser("handout", help="a lesson as one HTML file")
    handout.add_argument("lesson", help="such as 03")
    handout.add_argument("--solutions", action="store_true")
    marking = commands.add_parser("marking", help="source notebooks for nbgrader")
    variants = commands.add_parser("variants", help="a lab for each student, with answer keys")
    variants.add_argument("count", type=int)
    actions = {handout: write_handout, marking: write_marking, variants: write_variants}
    for command, action in actions.items():
        command.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
        command.set_defaults(action=action)
    for command in (handout, marking):
        command.add_argument("--lang", choices=languages(), default="en")
    options = parser.parse_args()
    try:
        options.action(options)
    except ModuleNotFoundError as error:
        sys.exit(f'{error}. In the course\'s checkout, run: pip install ".[teach]"')
    except (OSError, ValueError) as error:
        sys.exit(str(error))
