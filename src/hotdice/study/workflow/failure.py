"""How a step's failure reaches the user: through its log, which a cluster's nodes share."""

import errno
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from hotdice.errors import BuildError, HotdiceError

GO_ON = "Finished work is kept, so the same command goes on from here."
_CALLERS: list[None] = []  # an entry for each `raising_failures` that is running
_REPORT = re.compile(r"^error: (.*)\nexit status (\d)$", re.MULTILINE | re.DOTALL)


def explained(error: HotdiceError | OSError) -> HotdiceError:
    if isinstance(error, HotdiceError):
        return error
    # Polars passes on the system's words, but not its number.
    cause = error.strerror or str(error).splitlines()[0]
    full = error.errno in (errno.ENOSPC, errno.EDQUOT) or "No space" in cause
    fix = "Free some disk space" if full else "Check the disk space and the permissions"
    return BuildError(f"{error.filename or 'writing the results'}: {cause}. {fix}. {GO_ON}")


class _Stopped(SystemExit):
    """Carries an error out through Snakemake, which would wrap an ordinary one in a traceback."""


@contextmanager
def raising_failures() -> Iterator[None]:
    """For code that runs Snakemake in its own process. The Snakefile's error is raised there."""
    _CALLERS.append(None)
    try:
        yield
    except _Stopped as stopped:
        raise stopped.args[0] from None
    finally:
        _CALLERS.pop()


@contextmanager
def exiting(log: TextIO = sys.stdout) -> Iterator[None]:
    """End the process with one message. A step's log is its standard output."""
    try:
        yield
    except (HotdiceError, OSError) as error:
        failure = explained(error)
        if _CALLERS and log is not sys.stdout:
            raise _Stopped(failure) from None
        status = f"\nexit status {failure.exit_code}" if log is sys.stdout else ""
        print(f"error: {failure}{status}", file=log, flush=True)
        sys.exit(failure.exit_code)
    except KeyboardInterrupt:  # The build says so, once.
        sys.exit(130)


def reported(log: Path) -> HotdiceError | None:
    found = _REPORT.search(log.read_text("utf-8", "replace")) if log.is_file() else None
    if not found:
        return None
    return (HotdiceError if int(found[2]) == HotdiceError.exit_code else BuildError)(found[1])
