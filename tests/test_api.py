import numpy as np
import pytest
from pytest import approx

import hotdice
from hotdice import HotdiceError


def test_a_function_plays_like_the_built_in_that_it_copies():
    @hotdice.strategy(family="press-your-luck")
    def twenty(turn):
        return turn.points >= 20

    assert hotdice.evaluate("pig", twenty) == hotdice.evaluate("pig", "bank-at:points=20")


def test_a_study_adds_games_and_strategies_to_the_built_in_ones(tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "one.yaml").write_text("name: One die\nextends: threes\ndice: 1")
    assert hotdice.solve("one", study=tmp_path).mean == 3
    monkeypatch.chdir(tmp_path)
    assert {"one", "greed"} <= {game.id for game in hotdice.list_games()}
    assert "bank-at" in {strategy.name for strategy in hotdice.list_strategies()}


def test_the_standard_error_is_the_spread_over_the_root_of_n():
    exact, found = hotdice.evaluate("threes", "keep-all"), hotdice.simulate("threes", "keep-all")
    assert found.stderr == approx(exact.sd / found.n**0.5, rel=0.02)
    assert found.mean == approx(exact.mean, abs=6 * found.stderr)
    assert sum(found.pdf.values()) == approx(1)


def test_replay_counts_games_from_one():
    scores = [hotdice.replay("greed", "bank-at", number=n, seed=3)[-1].score for n in (1, 2, 3, 4)]
    assert hotdice.simulate("greed", "bank-at", n=4, seed=3).mean == sum(scores) / 4


def test_numpy_numbers_serve_as_arguments():
    plays = hotdice.advise("pig", np.array([4]), turn=np.int64(6), scores=np.array([10, 20]))
    assert plays == hotdice.advise("pig", "4", turn=6, scores=[10, 20])
    assert hotdice.simulate("pig", "bank-at", n=np.int64(9), seed=np.int64(2)) == hotdice.simulate(
        "pig", "bank-at", n=9, seed=2
    )


@pytest.mark.parametrize(
    "ask",
    [
        lambda: hotdice.solve("pig", 2.0),
        lambda: hotdice.simulate("pig", "bank-at", n=1e6),
        lambda: hotdice.simulate("zilch", "bank-at", busts=0.5),
        lambda: hotdice.evaluate("zilch", "bank-at", busts="1"),
        lambda: hotdice.evaluate("pig"),
        lambda: hotdice.evaluate("pig", lambda turn: True),
        lambda: hotdice.advise("pig", "4", turn=1.5),
        lambda: hotdice.advise("pig", "4", scores=[1.5, 2]),
    ],
)
def test_arguments_of_the_wrong_type_are_explained(ask):
    with pytest.raises(HotdiceError, match=r"whole number|@strategy"):
        ask()
