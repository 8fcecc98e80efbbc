"""Whole builds, beside those of the first release."""

import compileall
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from measuring import Finished, Line, MismatchError, MissingError, command, duration, verdict

from hotdice import open_results
from hotdice.paths import HOME, cache_folder
from hotdice.report.quarto import VERSION, run_quarto

RELEASE = "45b0b29"
EDITS = 3
SMALL_STUDY = {
    "games/dash.yaml": "name: Dash\nextends: pig\ntarget: 20\n",
    "games/low.yaml": "name: Low\nfamily: keep-and-reroll\ndice: 3\nsides: 4\ngoal: lowest\n",
    "experiments/limits.yaml": "games: dash\nplayers: [1, 2]\n"
    "strategies: [{bank-at: {points: [5, 10, 15]}}, optimal-points]\n",
    "experiments/keeps.yaml": "games: low\nplayers: [1, 2]\nstrategies: [keep-best, keep-all]\n",
    "pages/notes.qmd": '---\ntitle: Notes\n---\n\n<< value("SELECT count(*) FROM games") >>.\n',
}


class Version:
    """hotdice's source at one commit, with a cache of its own. Both run in this environment."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.source, self.folder, self.cache = source, folder, folder / "cache"
        self.cache.mkdir(parents=True)
        (self.cache / f"quarto-{VERSION}").symlink_to(cache_folder() / f"quarto-{VERSION}")
        compileall.compile_dir(source / "src", quiet=1)

    def build(self, study: str) -> Finished:
        settings = {"PYTHONPATH": str(self.source / "src"), "HOTDICE_CACHE": str(self.cache)}
        return command("build", "--cores", "2", folder=self.folder / study, **settings)

    def edit(self, study: str, page: str) -> Finished:
        """The quickest of a few."""
        builds = []
        for _ in range(EDITS):
            with (self.folder / study / "pages" / page).open("a") as file:
                file.write("\nOne more line.\n")
            builds.append(self.build(study))
        return min(builds)

    def shares(self, study: str) -> set[tuple]:
        results = open_results(self.folder / study / "results")
        query = "SELECT game, players, seat, round(share, 9) FROM wins"
        return set(results.sql(query).rows())


def versions(scratch: Path) -> tuple[Version, Version]:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=HOME, capture_output=True)
    if archive.returncode:
        raise MissingError(f"git cannot find the commit {RELEASE}.")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(scratch / "source", filter="data")
    run_quarto(["--version"], scratch)  # Installing it is not timed.
    return Version(HOME, scratch / "now"), Version(scratch / "source", scratch / "then")


def line(title: str, ours: Finished, theirs: Finished, goal: float | None) -> Line:
    ratio = theirs.seconds / ours.seconds
    return Line(
        title,
        f"{duration(ours.seconds)}, {ours.megabytes:,.0f} MB",
        f"{RELEASE}: {duration(theirs.seconds)}, {theirs.megabytes:,.0f} MB",
        f"{ratio:.2f}×",
        verdict(f"{goal:g}×", ratio >= goal) if goal else "",
    )


def built_in_study(scratch: Path) -> Iterator[Line]:
    """Each starts with no compiled kernel and no solved game."""
    now, then = both = versions(scratch / "built-in")
    for each in both:
        strategies = shutil.ignore_patterns("strategies")  # They stay the built-in ones.
        shutil.copytree(each.source / "data", each.folder / "study", ignore=strategies)
    yield line("each version's built-in study, cold", now.build("study"), then.build("study"), 3)
    if not now.shares("study") >= then.shares("study"):  # The release solved fewer games.
        raise MismatchError("the builds' solutions differ")
    yield line("one page edited", *(each.edit("study", "threes-table.qmd") for each in both), 10)
    yield line("nothing to do", now.build("study"), then.build("study"), None)


def small_study(scratch: Path) -> Iterator[Line]:
    """A first build compiles the kernels, and the one that is timed then starts with no results."""
    now, then = both = versions(scratch / "small")
    for each in both:
        for study in ("first", "study"):
            for name, text in SMALL_STUDY.items():
                (each.folder / study / name).parent.mkdir(parents=True, exist_ok=True)
                (each.folder / study / name).write_text(text)
    first = now.build("first"), then.build("first")
    for solved in then.cache.glob("engines/*/solved"):
        shutil.rmtree(solved)
    yield line("a study of two tiny games", now.build("study"), then.build("study"), 3)
    if now.shares("study") != then.shares("study"):
        raise MismatchError("the builds' solutions differ")
    yield line("the same, with an empty cache", *first, None)
    yield line("one of its pages edited", *(each.edit("study", "notes.qmd") for each in both), 4)


def optimal_for_three(scratch: Path) -> Iterator[Line]:
    """A game of Greed to 100, once it is solved. The release is given fewer games."""
    found = []
    for each, games in zip(versions(scratch / "three"), (1_000_000, 20_000), strict=True):
        settings = {"PYTHONPATH": str(each.source / "src"), "HOTDICE_CACHE": str(each.cache)}
        ask = partial(command, "simulate", "greed", *["optimal-win"] * 3, folder=each.folder)
        ask("-n", "2", **settings)
        whole = ask("-n", str(games), **settings)
        found.append(whole._replace(seconds=whole.seconds / games))
    yield line("a game of `optimal-win` for three", *found, 20)
