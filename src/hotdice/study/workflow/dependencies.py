"""What the rules must tell Snakemake, since it cannot see imported code or the inside of a page."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from hotdice.files.folders import files_under
from hotdice.files.names import spelled
from hotdice.paths import HOME, PACKAGE

_AFTER_THE_JOBS = ("report", "cli", "bundled", "__pycache__")
JOB_CODE = [path for path in sorted(PACKAGE.iterdir()) if path.name not in _AFTER_THE_JOBS]
JOB_CODE += [HOME / "scripts" / "run_job.py"]
DATABASE_CODE = [*JOB_CODE, PACKAGE / "report" / "findings", PACKAGE / "report" / "database.py"]
SITE_CODE = [*DATABASE_CODE, PACKAGE / "report", HOME / "reports"]
_TEXTS = (".qmd", ".py", ".sql", ".yaml", ".yml")


def outputs_wanted_by(
    folder: Path, read_before: Sequence[str], is_made: Callable[[str], bool]
) -> list[str]:
    """The outputs of the user's own rules that a folder's pages or claims name, or read last time.

    This only decides which of those rules run first. Whether a page is out of date is decided by
    the record of what it read.
    """
    names = set(read_before)
    for file in files_under(folder):
        if file.suffix.lower() in _TEXTS:
            for word in _possible_paths(file.read_text(encoding="utf-8", errors="replace")):
                names.update(spelled(root / word) for root in (Path(), folder.parent, folder))
    return sorted(filter(is_made, names))


def _possible_paths(text: str) -> set[str]:
    """Whatever stands between quotes or brackets, or alone with a dot in it."""
    words = set(re.findall(r"(?<=['\"])[^'\"\n]+(?=['\"])", text))
    for marks in (r"['\"`()<>\n]", r"['\"`()<>\[\]\s=,]"):
        words.update(word for word in re.split(marks, text) if "." in word)
    return {word.strip() for word in words if 0 < len(word.strip()) < 250}
