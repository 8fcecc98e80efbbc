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
_REPORT = re.compile(r"^error: (.*)\nexit status (\d)$", re.MULTILINE | re.DOTALL)


def explained(error: HotdiceError | OSError) -> HotdiceError:
    if isinstance(error, HotdiceError):
        return error
    # Polars passes on the system's words, but not its number.
    cause = error.strerror or str(error).splitlines()[0]
    full = error.errno in (errno.ENOSPC, errno.EDQUOT) or "No space" in cause
    fix = "Free some disk space" if full else "Check the disk space and the permissions"
    return BuildError(f"{error.filename or 'writing the results'}: {cause}. {fix}. {GO_ON}")


@contextmanager
def exiting(log: TextIO = sys.stdout) -> Iterator[None]:
    """End the process with one message. A step's log is its standard output."""
    try:
        yield
    except (HotdiceError, OSError) as error:
        failure = explained(error)
        status = f"\nexit status {failure.exit_code}" if log is sys.stdout else ""
        print(f"error: {failure}{status}", file=log, flush=True)
        sys.exit(failure.exit_code)
    except KeyboardInterrupt:  # The build says so, once.
        sys.exit(130)


def reported(log: Path) -> HotdiceError | None:
    found = _REPORT.search(log.read_text("utf-8", "replace")) if log.is_file() else None
    return error_for(found[1], int(found[2])) if found else None


def error_for(message: str, exit_code: int) -> HotdiceError:
    return (HotdiceError if exit_code == HotdiceError.exit_code else BuildError)(message)
