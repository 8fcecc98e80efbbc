"""How a failure inside Snakemake reaches the person who ran `hotdice build`."""

import errno
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from hotdice.errors import BuildError, HotdiceError

# Names a file. Snakemake's own report buries the cause, so `hotdice build` repeats it last.
REPORT_TO = "HOTDICE_FAILURE_FILE"


def report(error: HotdiceError | OSError, logged: bool = False) -> int:
    """Say what went wrong, and return the exit code. A step that is `logged` always prints it."""
    if isinstance(error, OSError):
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "space" in str(error)
        fix = "Free some disk space" if full else "Check the folder's space and permissions"
        cause = error.strerror or str(error).splitlines()[0]
        error = BuildError(
            f"cannot write {error.filename or 'the results'}: {cause}. {fix}, and run the build "
            "again; finished work is kept."
        )
    with suppress(OSError, KeyError):
        Path(os.environ[REPORT_TO]).write_text(json.dumps([error.exit_code, str(error)]))
        if not logged:
            return error.exit_code
    print(f"error: {error}", file=sys.stderr, flush=True)
    return error.exit_code


def reported(path: Path) -> HotdiceError | None:
    with suppress(OSError, ValueError):
        code, message = json.loads(path.read_text())
        return (HotdiceError if code == HotdiceError.exit_code else BuildError)(message)
    return None
