"""Writing files without ever losing somebody's work."""

from pathlib import Path

from bpcore.language import say


def write_new(path: Path, text: str, overwrite: bool = False) -> None:
    """Write `text`, unless the file exists and holds something else."""
    data = text.encode()
    if not overwrite and path.exists() and path.read_bytes() != data:
        raise FileExistsError(say("file_exists", path=path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
