"""Keeping the compiled theme between renders.

Left alone, Quarto spends seconds of every run on Bootstrap: it analyses the Sass, which it
remembers only within one project, and then compiles it, which it never remembers.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from hotdice.files.hashing import source_hash
from hotdice.paths import cache_folder
from hotdice.report.quarto import VERSION, own_tool

# Quarto calls `sass INPUT OUTPUT OPTIONS`.
_SASS = """#!/bin/sh
kept="$HOTDICE_CSS/$(cksum < "$1" | tr ' ' -).css"
[ -s "$kept" ] && exec cp "$kept" "$2"
"$HOTDICE_SASS" "$@" && cp "$2" "$kept"
"""


@contextmanager
def compiled_theme(project: Path) -> Iterator[dict[str, str]]:
    """Environment variables for one render, which starts from what an earlier one left."""
    if not (sass := own_tool("sass")):
        yield {}
        return
    styles = source_hash(sorted(project.rglob("*.scss")))
    kept, memory = cache_folder() / f"theme-{VERSION}-{styles}", project / ".quarto/project-cache"
    if kept.is_dir():
        shutil.copytree(kept, memory)
    else:
        memory.mkdir(parents=True)
    script = project / "_hotdice" / "sass"
    script.write_text(_SASS)
    script.chmod(0o755)
    settings = {"HOTDICE_SASS": str(sass), "HOTDICE_CSS": str(memory)}
    # A temporary folder may forbid programs, and Sass is then merely slow.
    yield settings | {"QUARTO_DART_SASS": str(script)} if os.access(script, os.X_OK) else {}
    if not kept.is_dir() and any(memory.glob("*.css")):
        temporary = shutil.copytree(memory, kept.with_name(f".{uuid4().hex}"))
        with suppress(OSError):  # Another render got there first.
            temporary.rename(kept)
        shutil.rmtree(temporary, ignore_errors=True)
