"""Threads for kernels, which release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]  # told the fraction that is done


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads. They start only as they are needed."""
    return ThreadPoolExecutor(max_workers=256)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_together(work: Callable[[T], object], shares: Sequence[T]) -> None:
    """Do each share in a thread of its own, the first in this one."""
    others = [_pool(os.getpid()).submit(work, share) for share in shares[1:]]
    try:
        work(shares[0])
    finally:
        wait(others)
    for other in others:
        other.result()
