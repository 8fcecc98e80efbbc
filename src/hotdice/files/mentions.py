"""The files that a page, a query or a strategy names, and so may read.

This goes by the text alone, and errs towards too many: a folder that is named counts whole.
"""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

MAX_BYTES = 5_000_000  # of a source; anything larger is data


def names_in(sources: Iterable[Path]) -> set[str]:
    """Whatever stands between quotes or brackets, or alone, and could be a path or a pattern."""
    names: set[str] = set()
    for source in sources:
        if source.stat().st_size <= MAX_BYTES:
            text = source.read_text(encoding="utf-8", errors="replace")
            text = re.sub(r"\{\w[^{}\n'\"]*\}", "*", text)  # the gaps of an f-string
            names.update(re.findall(r"(?<=['\"])[^'\"\n]+(?=['\"])", text))
            for marks in (r"['\"`()<>\n]", r"['\"`()<>\[\]\s=,]"):
                names.update(word for word in re.split(marks, text) if "." in word)
    return {
        name for name in map(str.strip, names) if len(name) < 250 and re.search(r"[^\W_]", name)
    }


def files_named_in(sources: Iterable[Path], roots: Sequence[Path]) -> list[Path]:
    """The files that exist, taking a relative name from each of the roots."""
    found: set[Path] = set()
    for name, root in product(names_in(sources), roots):
        path = root / name
        with suppress(OSError, ValueError):  # Most text is no path at all.
            if path.is_file():
                found.add(path)
            elif "*" in name and not name.startswith(("**", "/")):
                found.update(match for match in root.glob(name) if match.is_file())
            elif path.is_dir() and _is_data(path, root):
                found.update(files_under(path))
    return sorted({Path(os.path.normpath(path)) for path in found})


def _is_data(folder: Path, root: Path) -> bool:
    """`open_results("results")` does not make a page depend on the site itself."""
    return root.resolve() in folder.resolve().parents and "results" not in folder.parts[-2:]


def files_open_to_cells(study: Path) -> list[Path]:
    """A page's Python may solve the study's games, and import from the working directory."""
    folders = [study / part for part in ("games", "strategies", "experiments", "published")]
    folders += [found.parent for found in sorted(Path().glob("*/__init__.py"))]
    return [*sorted(Path().glob("*.py")), *(file for each in folders for file in files_under(each))]


def files_under(folder: Path) -> list[Path]:
    """Less hidden files, bytecode and the droppings of editors."""
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        found += [Path(parent, name) for name in files if name[0] not in ".#" and name[-1] != "~"]
    return sorted(path for path in found if path.is_file())
