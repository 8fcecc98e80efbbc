"""A quicker start and end for a build's own processes."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn


def end_quietly_on_interrupt() -> None:
    """After Ctrl-C a step clears up, but prints nothing. The build says what happened, once.

    Catching KeyboardInterrupt is not enough, since DuckDB turns it into an error of its own.
    """

    def interrupt(*_: object) -> NoReturn:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)


def collect_seldom() -> None:
    """Call this before large imports, which make many objects and no garbage."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or the collector would go through them all again at the exit
