"""A quicker start and end for a build's own processes."""

import atexit
import gc


def collect_seldom() -> None:
    """Call this before large imports, which make many objects and no garbage."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or the collector would go through them all again at the exit
