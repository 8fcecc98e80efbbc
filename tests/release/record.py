"""Records a release. Run it with that release's Python, from the top of this repository:

    python -m tests.release.record FOLDER

It builds the folder's `study/`, stores the results, and notes what the folder's scripts see.
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release.frozen import BUILT_AT, observed, python, unpack
from tests.release.tables import database


def write(release, name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (release / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mtime = BUILT_AT
    return member


def worth_storing(study):
    """The tables and the user's own pages. Logs and work files would name this machine's paths."""
    patterns = ["results.duckdb", "tables/*/*.parquet", "site/.hotdice-files.json"]
    for page in (study / "pages").glob("*.qmd"):
        patterns += [f"site/{page.stem}.*", f"site/data/{page.stem}-*.csv"]
    return sorted(path for pattern in patterns for path in (study / "results").glob(pattern))


def record_results(release, study):
    shutil.copytree(release / "study", study)
    python("-m", "hotdice", "build", cwd=study)
    with tarfile.open(release / "results.tar.xz", "w:xz") as archive:
        for path in worth_storing(study):
            archive.add(path, path.relative_to(study), filter=anonymous)
    tables = database(study / "results")
    write(release, "tables", {name: [t.height, t.columns] for name, t in tables.items()})


def record(release, scratch):
    record_results(release, scratch / "built")
    for script in release.glob("*.py"):
        write(release, script.stem, observed(script, unpack(scratch / script.stem, release)))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).resolve(), Path(scratch))
