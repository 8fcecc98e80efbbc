"""The releases' files, and the one rule for comparing with them: things may be added, no more."""

import json
import math
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).parent
FORMAT_1 = HERE / "format-1"
RELEASES = [FORMAT_1, HERE / "edca5ef"]  # oldest first
LATEST = RELEASES[-1]
TOLERANCE = 1e-9
BUILT_AT = 1_700_000_000  # the time that the stored results' files are given


def recorded(name, release):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def unpack(folder, release=FORMAT_1):
    """The study with its results, as a user of the release left it."""
    shutil.copytree(release / "study", folder, dirs_exist_ok=True)
    with tarfile.open(release / "results.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    for path in folder.rglob("*"):
        when = BUILT_AT if path.is_relative_to(folder / "results") else BUILT_AT - 60
        os.utime(path, (when, when))
    return folder


def python(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def observed(script, study):
    """What one of a release's scripts sees in the study."""
    python(script, study / "seen.json", cwd=study)
    return json.loads((study / "seen.json").read_text(encoding="utf-8"))


def differences(old, new, place=""):
    """A mapping may gain keys, and a float move by rounding. Anything else is a difference."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{place}[{key!r}]")
            else:
                yield f"{place}[{key!r}] is gone"
    elif isinstance(old, list | tuple) and type(new) is type(old) and len(new) == len(old):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif not same(old, new):
        yield f"{place} was {old!r:.300}, and is {new!r:.300}"


def same(old, new):
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return type(old) is type(new) and old == new
