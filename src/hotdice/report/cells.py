"""The Jupyter kernel that Quarto starts for Python cells, as seen from outside. See kernel.py."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from hotdice.errors import HotdiceError
from hotdice.paths import cache_folder
from hotdice.study.page_sources import Source, cells_in

# Environment variables for the kernel: the database, and the folder of the study's own pages.
RESULTS, OWN_PAGES = "HOTDICE_RESULTS", "HOTDICE_PAGES"
MADE = ".made"  # follows a page's name, in the names of the files that are made as it renders
FAILURE = "_failure.json"  # in the Quarto project
# These follow a page's name in the Quarto project. They list what its cells and `filter.lua` read.
CELLS_READ, FILTER_READ = ".cells-read", ".filter-read"
READS = ".reads.json"  # in the folder of a filled or a rendered page


def kernel_settings(folder: Path, database: Path) -> dict[str, str]:
    """Makes hotdice's own Python the first kernel, with Jupyter's files in a scratch folder."""
    command = [sys.executable, "-P", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    command += ["--ext=hotdice.report.kernel", "--HistoryManager.enabled=False"]
    env = {"HOME": os.environ.get("HOME", "")}  # On a Mac, Quarto is given another.
    kernel = {"argv": command, "env": env, "display_name": "Python 3", "language": "python"}
    (folder / "kernels/python3").mkdir(parents=True)
    (folder / "kernels/python3/kernel.json").write_text(json.dumps(kernel))
    folders = ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR")
    return dict.fromkeys(folders, str(folder)) | {
        RESULTS: str(database.absolute()),
        "HOTDICE_CACHE": str(cache_folder()),
        "QUARTO_PYTHON": sys.executable,
        "VIRTUAL_ENV": "",  # Quarto would prefer a kernel from there.
    }


def cell_failure(project: Path, sources: Sequence[Source]) -> HotdiceError | None:
    """The error of the cell that stopped a render, at its line in the author's own file."""
    if not (project / FAILURE).exists():
        return None
    failure = json.loads((project / FAILURE).read_text(encoding="utf-8"))
    for code, line in failure["places"]:
        ran = [text.strip() for text in code.strip().splitlines()]
        for source in sources:
            for cell in cells_in(source.text):
                written = [text.strip() for text in cell.code.splitlines()]
                # Quarto takes a cell's options off its top, and blank lines off both ends.
                for start in range(len(written)):
                    rest = written[start + len(ran) :]
                    if written[start : start + len(ran)] == ran and not any(rest):
                        return source.refusal(cell.line + start + line - 1, failure["problem"])
    return HotdiceError(f"{sources[0].path}: {failure['problem']}")
