"""What the workflow's scripts share: their arguments, and their way of failing."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hotdice.errors import HotdiceError
from hotdice.store.layout import Layout
from hotdice.workflow.failure import report


class Given(NamedTuple):
    job: str
    study: Path
    layout: Layout
    cores: int


@contextmanager
def step(description: str | None) -> Iterator[Given]:
    parser = ArgumentParser(description=description)
    parser.add_argument("job", nargs="?", default="")
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--cores", type=int, default=1)
    given = parser.parse_args()
    try:
        yield Given(given.job, given.study, Layout(given.results), given.cores)
    except (HotdiceError, OSError) as error:
        sys.exit(report(error))
