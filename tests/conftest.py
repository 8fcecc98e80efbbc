"""Settings for every test."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.chromium"]

# Not the user's own cache, yet the same in every run and subprocess, so that kernels stay warm.
os.environ.setdefault("HOTDICE_CACHE", str(Path(__file__).parents[1] / ".test_cache"))

_SEEDED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=25, derandomize=True, **_SEEDED)
settings.register_profile("thorough", max_examples=120, **_SEEDED)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

gc.set_threshold(100_000)  # The collector would spend a tenth of the run on libraries' objects.

# Each of these xdist groups shares builds or pages that take minutes.
SLOW_GROUPS = {
    *("advisor", "practice", "table", "class", "lab"),
    *("report", "docs", "release", "tiny study"),
}


def pytest_itemcollected(item):
    group = item.get_closest_marker("xdist_group")
    if group and group.args[0] in SLOW_GROUPS:
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """Groups take longest, so they start first, and short tests fill the gaps at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("xdist_group"))


@pytest.fixture
def solved_afresh(tmp_path, monkeypatch):
    """Keeps the kernels, but none of the games that earlier runs solved."""
    monkeypatch.setattr("hotdice.engines.native.cache.ENGINE_CACHE", tmp_path / "cache")
    return tmp_path / "cache" / "solved"
