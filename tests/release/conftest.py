import pytest

from tests.release.frozen import LATEST, python, unpack


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """The results as the latest release wrote them, in their study."""
    return unpack(tmp_path_factory.mktemp("stored"), LATEST) / "results"


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    """The same after today's build in that folder. Its users are in the xdist group `release`."""
    study = unpack(tmp_path_factory.mktemp("rebuilt"), LATEST)
    python("-m", "hotdice", "build", "--cores", 2, cwd=study)
    return study / "results"
