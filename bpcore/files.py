"""Writing files without ever losing somebody's work, and refusing in few words."""

import os
from collections.abc import Mapping
from pathlib import Path

from bpcore.language import say


class Refusal(ValueError):
    """Something that a student should expect now and then. Jupyter shows only its message."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class FileIsThere(Refusal, FileExistsError):
    pass


class FileIsMissing(Refusal, FileNotFoundError):
    pass


def write_new(files: Mapping[Path, str | bytes], overwrite: bool = False) -> None:
    """Write them all, or none if one exists and holds something else."""
    contents = {p: data.encode() if isinstance(data, str) else data for p, data in files.items()}
    for path, data in contents.items():
        if not overwrite and path.exists() and path.read_bytes() != data:
            raise FileIsThere(say("file_exists", path=path))
    for path, data in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        # Under its real name, a file is whole or not there at all.
        draft = path.with_name(f".{path.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
