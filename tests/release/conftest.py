import pytest

from tests.release.frozen import python, unpack


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """The results as the release wrote them, in their study."""
    return unpack(tmp_path_factory.mktemp("stored")) / "results"


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    """The same after today's build in that folder. Its users are in the xdist group `release`."""
    study = unpack(tmp_path_factory.mktemp("rebuilt"))
    with (study / "pages" / "both.qmd").open("a") as page:
        page.write("\nAn edit, so that even the release itself writes the site anew.\n")
    python("-m", "hotdice", "build", "--cores", 2, cwd=study)
    return study / "results"
