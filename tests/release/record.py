"""Records a release. Run it with that release's Python, from the top of this repository:

python -m tests.release.record results     # builds the study, and stores its results
python -m tests.release.record answers     # what the two scripts see in them
python -m tests.release.record built-in CHECKOUT  # the release's, after its default build
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.release.frozen import BUILT_AT, FORMAT_1, observed, python, unpack
from tests.release.pages import addresses
from tests.release.tables import database

# The built-in study's own pages, and the game that each one needs.
OWN_PAGES = {
    "threes-table": "threes",
    "print-greed-worksheet": "greed",
    "print-greed-worksheet-answers": "greed",
}


def write(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (FORMAT_1 / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def anonymous(member):
    if member.name.endswith("vega.js"):
        return None
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", BUILT_AT
    return member


def record_results(folder):
    shutil.copytree(FORMAT_1 / "study", folder, dirs_exist_ok=True)
    python("-m", "hotdice", "build", cwd=folder)
    with tarfile.open(FORMAT_1 / "results.tar.xz", "w:xz") as archive:
        archive.add(folder / "results", "results", filter=anonymous)
    tables = database(folder / "results")
    write("tables", {name: [table.height, table.columns] for name, table in tables.items()})


def record_answers(folder):
    for script in "program", "commands":
        write(script, observed(script, unpack(folder / script)))


def record_built_in(checkout):
    def read(part):
        files = sorted((checkout / "data" / part).glob("*.yaml"))
        return {path.stem: yaml.safe_load(path.read_text()) for path in files}

    games = read("games")
    needs = {page: {"game": game} for page, game in OWN_PAGES.items()}
    for game in games:
        needs |= {
            f"{kind}-{game}": {"game": game} for kind in ("game", "win", "luck", "print-card")
        }
    for name, experiment in read("experiments").items():
        players = experiment.get("players", 1)
        fewest = min(players) if isinstance(players, list) else players
        needs[f"experiment-{name}"] = {"experiment": name, "fewest players": fewest}
    found = addresses(checkout / "results" / "site").items()
    write("built-in-rules", games)
    write("built-in-site", {n: {"anchors": a, **needs.get(Path(n).stem, {})} for n, a in found})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        if sys.argv[1] == "built-in":
            record_built_in(Path(sys.argv[2]))
        else:
            {"results": record_results, "answers": record_answers}[sys.argv[1]](Path(scratch))
