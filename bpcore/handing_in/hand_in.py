"""Writing the file, but only after it has done what the notebook does."""

import ast
import io
import os
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from bpcore.arguments import require_kind, require_value
from bpcore.checking.check import check
from bpcore.diagnosis.memory import Memory
from bpcore.files import FileIsThere, Refusal, write_new
from bpcore.handing_in.script import Script
from bpcore.handing_in.sources import essence
from bpcore.language import say

# Run as a teacher would run it. The last line shows what main returned, if there is a main.
WITHOUT_BPCORE = """
import runpy, sys
sys.modules["bpcore"] = None
script = runpy.run_path(sys.argv[1])
for main in sys.argv[2:]:
    result = script[main]()
    print(repr(getattr(result, "weights", result)))
"""


def hand_in(
    answer: Callable[..., Any],
    path: str | Path,
    main: Callable[[], Any] | None = None,
    overwrite: bool = False,
) -> None:
    """Write `answer`, with all that it uses, as a script. Running the script calls `main`."""
    require_kind("path", path, str | Path, "the name of a file")
    require_value(main is None or hasattr(main, "__code__"), "main", main, "a function")
    if not (report := check(answer)).passed:
        raise Refusal(f"{say('hand_in_not_passing')}\n{report}")
    path, name = Path(path).expanduser(), answer.__name__
    script = Script(path.stem, [answer, main] if main else [answer])
    text = str(script)
    if name == "backprop_gradients_numpy" and "backprop_gradients" not in script.values:
        text += f"\n\nbackprop_gradients = {name}\n"  # the name that a judge calls
    if main:
        text += f'\n\nif __name__ == "__main__":\n    {main.__name__}()\n'
    files = {path.name: text, **script.tables}

    in_the_notebook = output_of(main, script) if main else None
    with tempfile.TemporaryDirectory() as folder:
        write_new({Path(folder, file): content for file, content in files.items()})
        draft = str(Path(folder, path.name))
        by_itself = output_by_itself([draft, main.__name__] if main else [draft])
        written = runpy.run_path(draft)
        for defined, value in script.values.items():
            if essence(written.get(defined)) != essence(value):
                raise Refusal(say("changed_since", name=defined))
        if not (report := check(written[name])).passed:
            raise Refusal(f"{say('hand_in_broken')}\n{report}")
    if in_the_notebook and without_addresses(by_itself) != without_addresses(in_the_notebook):
        raise Refusal(say("other_output"))

    try:
        write_new({path.with_name(file): content for file, content in files.items()}, overwrite)
    except FileIsThere as refusal:
        raise FileIsThere(f"{refusal} {say('or_overwrite')}") from None
    print(say("handed_in", path=path))
    if beside := dict.fromkeys([*script.tables, *files_named_in(text)]):
        print(say("hand_in_with", names=", ".join(beside)))


def output_of(main: Callable[[], Any], script: Script) -> str:
    """What it prints now. If it changes a variable, then so have the earlier runs."""
    before = {name: essence(value) for name, value in script.values.items()}
    memory, printed = Memory(main), io.StringIO()
    try:
        with redirect_stdout(printed):
            try:
                result = main()
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                raise Refusal(say("main_fails", main=main.__name__, error=cause)) from None
            print(repr(getattr(result, "weights", result)))
        for name, value in script.values.items():
            if essence(main.__globals__.get(name, value)) != before[name]:
                raise Refusal(say("changed_by_main", name=name, main=main.__name__))
    finally:
        memory.restore()
    return printed.getvalue()


def output_by_itself(arguments: list[str]) -> str:
    """In this folder, where its data files lie, but with none of this folder's modules (-P)."""
    command = [sys.executable, "-P", "-X", "utf8", "-c", WITHOUT_BPCORE, *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", input="")
    if run.returncode:
        last_line = run.stderr.strip().rpartition("\n")[2]
        raise Refusal(f"{say('hand_in_broken')}\n{last_line}")
    return run.stdout


def without_addresses(text: str) -> str:
    return re.sub(r"<[^<>]* at 0x\w+>", "", text)


def files_named_in(text: str) -> list[str]:
    strings = [node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)]
    names = [name for name in strings if isinstance(name, str) and os.path.isfile(name)]
    return list(dict.fromkeys(names))
