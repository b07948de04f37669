"""A student's working code as a file to hand in."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bpcore.checking.check import check
from bpcore.checking.standalone import Script
from bpcore.files import write_new
from bpcore.language import say

WITHOUT_BPCORE = (
    "import runpy, sys; sys.modules['bpcore'] = None; runpy.run_path(sys.argv[1], None, '__main__')"
)


def hand_in(
    answer: Callable[..., Any],
    path: str | Path,
    main: Callable[[], Any] | None = None,
    overwrite: bool = False,
) -> None:
    """Write `answer`, with all that it uses, as a script. Running the script calls `main`."""
    if not (report := check(answer)).passed:
        raise ValueError(f"{say('hand_in_not_passing')}\n{report}")
    name = answer.__name__
    text = str(Script(answer, main) if main else Script(answer))
    if name == "backprop_gradients_numpy":
        text += f"\n\nbackprop_gradients = {name}\n"  # the name that a judge calls
    if main:
        text += f'\n\nif __name__ == "__main__":\n    {main.__name__}()\n'

    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.py")
        write_new(draft, text)
        command = [sys.executable, "-X", "utf8", "-c", WITHOUT_BPCORE, str(draft)]
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", input="")
    if run.returncode:
        raise ValueError(f"{say('hand_in_broken')}\n{run.stderr[-500:]}")
    namespace: dict[str, Any] = {"__name__": "handed_in"}
    exec(text, namespace)
    if not (report := check(namespace[name])).passed:
        raise ValueError(f"{say('hand_in_broken')}\n{report}")
    write_new(Path(path), text, overwrite)
    print(say("handed_in", path=path))
