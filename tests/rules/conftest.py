import pytest

from hotdice.rules import load_game


@pytest.fixture
def load(tmp_path):
    """Loads a rule file of the given text."""

    def load(text, name="house.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_game(tmp_path / name)

    return load
