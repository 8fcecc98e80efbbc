"""Replacing a site whole, while keeping what others put into it, such as CNAME or .git/."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hotdice.files.writing import replacing_folder, restore_folder

LIST = ".hotdice-files.json"  # in the site: the files that hotdice wrote there


@contextmanager
def replacing_site(site: Path) -> Iterator[Path]:
    with replacing_folder(site) as new:
        yield new
        written = sorted(_names_in(new))
        (new / LIST).write_text(json.dumps(written, indent=0))
        restore_folder(site)
        if site.is_dir():
            _carry_over(site, new, {*_written_before(site), LIST})


def remove_site(site: Path) -> None:
    """All that hotdice wrote there."""
    if site.is_dir():
        with replacing_site(site):
            pass


def _names_in(folder: Path) -> Iterator[str]:
    return (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _written_before(site: Path) -> list[str]:
    """Without its list, no file of the old site is known to be hotdice's, so none is removed."""
    try:
        return list(json.loads((site / LIST).read_bytes()))
    except (FileNotFoundError, ValueError):
        return []


def _carry_over(old: Path, new: Path, ours: set[str]) -> None:
    """The old site stays untouched until the swap. A file that hotdice now writes wins."""
    our_folders = {str(parent) for name in ours for parent in Path(name).parents}
    for parent, folders, files in os.walk(old):
        place = Path(parent).relative_to(old)
        if os.path.lexists(new / place) and not (new / place).is_dir():
            folders.clear()
            continue
        if str(place) not in our_folders:
            (new / place).mkdir(parents=True, exist_ok=True)
        for name in [*files, *(name for name in folders if Path(parent, name).is_symlink())]:
            if (place / name).as_posix() not in ours and not os.path.lexists(new / place / name):
                _link_or_copy(Path(parent, name), new / place / name)


def _link_or_copy(path: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(path, to, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(path, to, follow_symlinks=False)
