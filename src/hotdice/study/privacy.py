"""Keeping a study's `records/`, which hold people's names, out of git.

The study's `.gitignore` does that. A private repository opts out in git's own way, by a later line
that takes the records back in.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from hotdice.errors import HotdiceError
from hotdice.study.records import SUFFIXES, is_simulated

RULE = "/records/*"
IGNORE_LINES = f"""
# Recorded play holds people's names. `hotdice anonymise` writes a copy that is safe to commit.
{RULE}
"""


def protect_records(study: Path) -> None:
    """Make git ignore the records, and refuse to go on if git tracks some already."""
    ignore_records(study)
    tracked = _tracked_records(study)
    if not tracked:
        return
    more = f" and {len(tracked) - 1} more" if len(tracked) > 1 else ""
    git = shlex.join(["git", "-C", str(study)])
    raise HotdiceError(
        f"git tracks {tracked[0]}{more}, so whoever can read the repository can read the players' "
        f"names. Run `{git} rm -r --cached records`, which keeps the files on disk. Then run "
        "`hotdice anonymise` for a copy that is safe to commit. Earlier commits still hold the "
        "names: if they were pushed, make the repository private or start a new one. If it is "
        f"private and should hold the records, add the line `!{RULE}` at the end of "
        f"{study / '.gitignore'}."
    )


def ignore_records(study: Path) -> None:
    """Add the rule even before there are records or a repository, since either may come later."""
    path = study / ".gitignore"
    lines = path.read_bytes().splitlines() if path.exists() else []
    if RULE.encode() in map(bytes.strip, lines):
        return
    if not os.access(study, os.W_OK):  # A read-only study cannot be given records.
        return
    with path.open("a", encoding="utf-8") as file:
        file.write(IGNORE_LINES)
    print(f"note: {path} now keeps records/ out of git, as records hold names.", file=sys.stderr)


def _tracked_records(study: Path) -> list[Path]:
    """An ignore rule has no effect on the files that git was given before the rule was there."""
    if not shutil.which("git"):
        return []
    command = ["git", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "records"]
    # Outside a repository the command fails, and lists nothing.
    listed = subprocess.run(command, cwd=study, capture_output=True, check=False).stdout
    paths = [Path(os.fsdecode(name)) for name in listed.split(b"\0")]
    return [path for path in paths if path.suffix.lower() in SUFFIXES and not is_simulated(path)]
