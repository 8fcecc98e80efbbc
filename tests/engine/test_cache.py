import os
import subprocess
import sys

import pytest

from hotdice.engine.cache import cached

KERNEL = """
from hotdice.engine.jit import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda _: b"", lambda data: data.replace(b"old", b"odd")]
)
def test_a_damaged_entry_is_computed_again(solved_afresh, damage):
    assert cached("entry", lambda: "old") == cached("entry", lambda: "new") == "old"
    entry = solved_afresh / "entry"
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("entry", lambda: "new") == cached("entry", lambda: "newer") == "new"


def test_a_cache_that_cannot_be_written_costs_only_time(solved_afresh):
    solved_afresh.parent.write_text("a file, where a folder is needed")
    assert [cached("entry", lambda: 1), cached("entry", lambda: 2)] == [1, 2]


@pytest.fixture
def run_kernel(tmp_path):
    """Runs a kernel in a new process: its answer, and whether it came from the cache."""
    (tmp_path / "double.py").write_text(KERNEL)
    environment = os.environ | {"HOTDICE_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, tmp_path / "double.py"]
    return lambda: subprocess.check_output(command, env=environment, text=True).split()


def test_a_cut_kernel_is_compiled_again(tmp_path, run_kernel):
    assert run_kernel() == ["42", "0"]
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = (tmp_path / "cache").rglob(pattern)
        file.write_bytes(file.read_bytes()[:100])
        assert run_kernel() == ["42", "0"]
    assert run_kernel() == ["42", "1"]


def test_kernels_are_never_cached_beside_the_source(tmp_path, run_kernel):
    (tmp_path / "cache").write_text("a file, where a folder is needed")
    assert run_kernel() == ["42", "0"]
    assert not list(tmp_path.rglob("*.nb?"))
