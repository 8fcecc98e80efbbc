import pytest

from tests.workflow.harness import BUILD, TINY, copy_study, succeed


@pytest.fixture(scope="session")
def first_build(tmp_path_factory):
    folder = copy_study(TINY, tmp_path_factory.mktemp("built"))
    return folder, succeed(BUILD, folder)


@pytest.fixture(scope="session")
def built(first_build):
    """The built study, to read."""
    return first_build[0]


@pytest.fixture
def study(built, tmp_path):
    """A copy of it, to change."""
    return copy_study(built, tmp_path)
