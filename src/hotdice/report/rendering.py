"""Quarto's part: from filled pages to HTML and PDF.

Renders in one project race, so each core gets a website of its own, with a share of the pages.
"""

import json
import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from hotdice.errors import BuildError, HotdiceError
from hotdice.files.reads import Reads
from hotdice.files.writing import replacing, replacing_folder
from hotdice.report.cells import (
    CELLS_READ,
    FILTER_READ,
    MADE,
    OWN_PAGES,
    READS,
    cell_failure,
    kernel_settings,
)
from hotdice.report.outline import Outline
from hotdice.report.project import write_project
from hotdice.report.quarto import QuartoError, run_quarto, tail
from hotdice.report.theme import compiled_theme
from hotdice.study.page_sources import REPORTS, TEMPLATES, Source

MOST_RENDERS = 8  # at once; each takes about 400 MB
LIBRARIES = "site_libs"
SEARCH, WARNINGS = ".search.json", ".warnings"  # beside each rendered page

_PROGRESS = re.compile(r"^\s*\[\s*\d+/\d+\] (\S+)\.qmd$", re.MULTILINE)
_WARNING = re.compile(r"^(?:WARN:|WARNING \(.*?\)|\(W\)|\[WARNING\]) (.*)", re.MULTILINE)
# A page is rendered apart from most of the files that it links to.
_FALSE_ALARM = re.compile("Unable to resolve link target|' was not found")
_WHOLE_PATH = re.compile(r"""(?<=")/[^"\n]+|(?<=')/[^'\n]+|(?<=\s)/\S+""")
_VARIABLE = re.compile(r"\{\{<\s*env\s+(\w+)")


class Job(NamedTuple):
    name: str
    sources: Sequence[Source]  # the page's own, then its parts
    filled: Path
    rendered: Path
    has_cells: bool

    @property
    def text(self) -> Path:
        return self.filled / f"{self.name}.qmd"

    @property
    def seconds(self) -> float:
        """Roughly, so as to share the work evenly."""
        return 1 + self.text.stat().st_size / 100_000 + 4 * self.has_cells

    @property
    def is_built_in(self) -> bool:
        return all(source.path.parent == TEMPLATES for source in self.sources)

    @property
    def is_card(self) -> bool:
        """A built-in printout, which uses nothing of Quarto's but Pandoc and Typst."""
        return self.is_built_in and self.sources[0].suffixes == ["pdf"]


def render_pages(outline: Outline, jobs: Sequence[Job], libraries: Path, cores: int) -> None:
    """Make each job's `rendered` folder, and add the scripts and styles to `libraries`."""
    cores, stop = min(cores, MOST_RENDERS), Event()
    shares = _shared_out([job for job in jobs if not job.is_card], cores)
    with ThreadPoolExecutor(cores) as pool:
        tasks = [pool.submit(_render_share, outline, share, libraries, stop) for share in shares]
        tasks += [pool.submit(_render_card, job, stop) for job in jobs if job.is_card]
        try:
            for task in as_completed(tasks):
                task.result()
        finally:
            stop.set()


def _shared_out(jobs: list[Job], count: int) -> list[list[Job]]:
    """Each share keeps the given order."""
    shares: list[list[Job]] = [[] for _ in range(min(count, len(jobs)))]
    for job in sorted(jobs, key=lambda job: -job.seconds):
        min(shares, key=lambda share: sum(each.seconds for each in share)).append(job)
    return [sorted(share, key=jobs.index) for share in shares]


def _render_share(outline: Outline, jobs: list[Job], libraries: Path, stop: Event) -> None:
    # Outside the study, as Quarto finds no pages under a path with brackets or braces in it.
    with TemporaryDirectory(prefix="hotdice-") as scratch:
        project = Path(scratch, "pages").resolve()
        write_project(outline, [job.text for job in jobs], project)
        settings = kernel_settings(Path(scratch, "jupyter"), outline.database)
        settings |= {OWN_PAGES: str(outline.own.absolute()), "HOTDICE_WORKING": str(Path.cwd())}
        try:
            with compiled_theme(project) as sass:
                command = ["render", "--execute-dir", str(Path.cwd())]
                output = run_quarto(command, project, settings | sass, stop)
        except QuartoError as error:
            job, said = _by_page(error.output, jobs)[-1]
            raise cell_failure(project, job.sources) or _failure(job, said) from None
        _add_libraries(project / "_site" / LIBRARIES, libraries)
        said_of = {job.name: said for job, said in _by_page(output, jobs)}
        for job in jobs:
            _collect(job, project, said_of.get(job.name, ""))


def _by_page(output: str, jobs: list[Job]) -> list[tuple[Job, str]]:
    """What Quarto said of each page that it began. It counts them only if there are several."""
    named = {job.name: job for job in jobs}
    _, *parts = _PROGRESS.split(output)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    found = [(named[name], said) for name, said in pairs if name in named]
    mentioned = [job for job in jobs if re.search(rf"(?<![\w-]){job.name}\.qmd", output)]
    return found or [((mentioned or jobs)[0], output)]


def _failure(job: Job, said: str) -> HotdiceError:
    said = re.sub(r"(?m)^(pandoc |metadata)\n(  .*\n)*|^Starting .* kernel.*", "", said)  # chatter
    return HotdiceError(f"{job.sources[0].path}: Quarto could not render it:\n{tail(said)}")


def _add_libraries(made: Path, libraries: Path) -> None:
    for path in made.rglob("*"):
        if path.is_file() and not (kept := libraries / path.relative_to(made)).exists():
            with replacing(kept) as temporary:
                shutil.copyfile(path, temporary)


def _collect(job: Job, project: Path, said: str) -> None:
    site = project / "_site"
    with replacing_folder(job.rendered) as folder:
        for suffix in job.sources[0].suffixes:
            if not (page := site / f"{job.name}.{suffix}").is_file():
                problem = f"Quarto made no {page.name} of it. Check its `format`."
                raise BuildError(f"{job.sources[0].path}: {problem}")
            shutil.copyfile(page, folder / page.name)
        if (figures := site / f"{job.name}_files").is_dir():
            shutil.copytree(figures, folder / figures.name)
        for made in project.glob(f"*/{job.name}{MADE}*"):
            (folder / made.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(made, folder / made.relative_to(project))
        index = site / "search.json"
        sections = json.loads(index.read_bytes()) if index.exists() else []
        own = [each for each in sections if each["href"].partition("#")[0] == f"{job.name}.html"]
        (folder / SEARCH).write_text(json.dumps(own))
        warnings = [words for words in _WARNING.findall(said) if not _FALSE_ALARM.search(words)]
        (folder / WARNINGS).write_text("\n".join(dict.fromkeys(warnings)), encoding="utf-8")
        _read_by(job, project).save(folder / READS)


def _read_by(job: Job, project: Path) -> Reads:
    """What a page took from outside its project as it was rendered."""
    cells, pictures = (project / f"{job.name}{ending}" for ending in (CELLS_READ, FILTER_READ))
    reads = Reads.load(cells) if cells.exists() else Reads()
    outside = pictures.read_text(encoding="utf-8").splitlines() if pictures.exists() else []
    # Quarto itself can only find its way out by a whole path, as in `bibliography: /lib/dice.bib`.
    text = job.text.read_text(encoding="utf-8") if not job.is_built_in else ""
    outside += [path for path in _WHOLE_PATH.findall(text) if os.path.isfile(path)]  # noqa: PTH113
    for path in outside:
        reads.note("contents", path)
    for name in _VARIABLE.findall(text):
        reads.note("variable", name)
    return reads


def _render_card(job: Job, stop: Event) -> None:
    with TemporaryDirectory(prefix="hotdice-") as scratch, replacing_folder(job.rendered) as folder:
        work = shutil.copytree(job.filled, Path(scratch, "card"))
        template = f"--template={REPORTS / 'printout.typ'}"
        convert = ["pandoc", job.text.name, "--from=markdown", template, "--output", "card.typ"]
        run_quarto(convert, work, stop=stop)
        run_quarto(["typst", "compile", "card.typ", "card.pdf"], work, stop=stop)
        shutil.copyfile(work / "card.pdf", folder / f"{job.name}.pdf")
        Reads().save(folder / READS)
