"""Removing what earlier builds wrote and no job now wants. Nothing else is ever removed."""

import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from hotdice.files.publishing import remove_site
from hotdice.study.kinds import KINDS, JobKind
from hotdice.study.store.layout import Layout
from hotdice.study.workflow.soundness import is_marked

_WILDCARD = re.compile("[a-z0-9_-]+")


def stale_tables(layout: Layout, wanted: Collection[Path]) -> list[Path]:
    found = set(layout.root.glob("tables/*/*.parquet")) - set(wanted)
    return [path for path in found if _job_named(path.stem) and is_marked(path)]


def remove_stale(layout: Layout, tables: Collection[Path], wanted: Collection[Path]) -> None:
    """The stale `tables`, and the other files of the jobs that are gone."""
    for path in tables:
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
    for name in {path.stem for path in tables} - {path.stem for path in wanted}:
        for kind, values in _with_its_export(name):
            job = kind.job_name(values)
            for path in *kind.outputs(layout, values), layout.log(job), layout.reads(job):
                if path.suffix != ".parquet":
                    path.unlink(missing_ok=True)


def outdated_grades(other: Layout, current_keys: Collection[str]) -> list[Path]:
    """Those in another results folder. They may hold names that the study has since dropped."""
    grades = other.root.glob(f"tables/*/{KINDS['grade'].name}.*.parquet")
    return [path for path in grades if not any(is_marked(path, key) for key in current_keys)]


def remove_summaries(layout: Layout) -> None:
    """The database, the site and the pages kept for it. Another build makes them again."""
    for path in layout.database, layout.loaded, layout.rendered:
        path.unlink(missing_ok=True)
    shutil.rmtree(layout.pages, ignore_errors=True)
    remove_site(layout.site)


def _job_named(name: str) -> tuple[JobKind, dict[str, str]] | None:
    rule, *values = name.split(".")
    if not (kind := KINDS.get(rule)) or len(values) != len(kind.pattern):
        return None
    is_ours = all(map(_WILDCARD.fullmatch, values))
    return (kind, dict(zip(kind.pattern, values, strict=True))) if is_ours else None


def _with_its_export(name: str) -> Iterator[tuple[JobKind, dict[str, str]]]:
    """An export has no table by which it would be found, so it goes when its game does."""
    if job := _job_named(name):
        yield job
        if job[0].name == "solve":
            yield KINDS["export"], job[1]
