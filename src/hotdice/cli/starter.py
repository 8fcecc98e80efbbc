"""`hotdice init`: a working study to start from."""

import json
from pathlib import Path

from hotdice.errors import HotdiceError
from hotdice.paths import HOME
from hotdice.rules import json_schema


def write_starter(folder: Path) -> None:
    """Writes nothing at all if any of its files is already there."""
    source = HOME / "starter"
    files = {
        folder / path.relative_to(source): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    files[folder / "rules.schema.json"] = json.dumps(json_schema(), indent=1).encode()
    for path in files:
        if taken := next((p for p in (path, *path.parents) if p.exists() and not p.is_dir()), None):
            raise HotdiceError(
                f"{taken} already exists, so nothing was written. Name a new folder."
            )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
