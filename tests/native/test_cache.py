import os
import re
import shutil
import subprocess
import sys

import pytest

from hotdice.engines.native import jit
from hotdice.engines.native.cache import cached

KERNEL = """
from hotdice.engines.native.jit import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""
COMPILED, LOADED = ["42", "0"], ["42", "1"]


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


def test_one_entry_cannot_pass_for_another(solved_afresh):
    cached("first", lambda: 1)
    shutil.copy(solved_afresh / "first", solved_afresh / "second")
    assert cached("second", lambda: 2) == 2


@pytest.fixture
def start_kernel(tmp_path):
    """Starts a kernel in a new process."""
    (tmp_path / "double.py").write_text(KERNEL)

    def start(**settings):
        environment = os.environ | {"HOTDICE_CACHE": str(tmp_path / "cache")} | settings
        command = [sys.executable, tmp_path / "double.py"]
        return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE)

    return start


def outcome(process):
    """The kernel's answer, and whether it came from the cache."""
    return process.communicate()[0].split()


@pytest.mark.slow
def test_a_kernel_with_damaged_machine_code_is_compiled_again(tmp_path, start_kernel):
    assert outcome(start_kernel()) == COMPILED
    (file,) = (tmp_path / "cache").rglob("*.nbc")
    data = file.read_bytes()
    code = re.search(rb"\x7fELF|\xcf\xfa\xed\xfe", data).start() + 64
    file.write_bytes(data[:code] + bytes(512) + data[code + 512 :])
    assert outcome(start_kernel()) == COMPILED
    assert outcome(start_kernel()) == LOADED


@pytest.mark.slow
def test_two_kinds_of_cpu_fill_one_cache_at_once(tmp_path, start_kernel):
    kinds = [{}, {"NUMBA_CPU_NAME": "generic"}]
    for expected in (COMPILED, LOADED):
        processes = [start_kernel(**kind) for kind in kinds]
        assert [outcome(process) for process in processes] == [expected, expected]
    # Each has its machine code and its lock. There is no index, nor any other file that both write.
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert (len(files), sum(path.suffix == ".lock" for path in files)) == (4, 2)


def test_other_versions_and_signatures_get_their_own_kernels(tmp_path, monkeypatch):
    def is_loaded(argument):
        compiled = jit.kernel(halve)
        assert compiled(argument) == argument / 2
        return bool(compiled.stats.cache_hits)

    monkeypatch.setattr(jit, "ENGINE_CACHE", tmp_path)
    assert [is_loaded(3), is_loaded(3), is_loaded(0.5)] == [False, True, False]
    monkeypatch.setattr(jit, "_VERSIONS", ("another",))
    assert not is_loaded(3)


def halve(number):
    return number / 2


def test_kernels_are_never_cached_beside_the_source(tmp_path, start_kernel):
    (tmp_path / "cache").write_text("a file, where a folder is needed")
    assert outcome(start_kernel()) == COMPILED
    assert not list(tmp_path.rglob("*.nb?"))
