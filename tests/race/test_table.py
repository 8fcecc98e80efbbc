from collections import Counter

import pytest
from hypothesis import given, settings
from pytest import approx

import hotdice
from hotdice.errors import HotdiceError
from hotdice.rules import PressRules, load_game
from hotdice.rules.scoring import Scorer, mask_faces
from tests.oracle import games
from tests.oracle import scorer as oracle
from tests.support import COIN, engine_for


def compiled(table, menu, state):
    """A state's rolls as (chance, options), in the oracle's terms."""
    for roll in range(menu.first_roll[state], menu.first_roll[state + 1]):
        options = range(menu.first_move[roll], menu.first_move[roll + 1])
        moves = [
            (menu.points[o] * table.race.unit, named(table, menu.next_state[o]), menu.may_stop[o])
            for o in options
        ]
        yield menu.weight[roll] / menu.total[state], moves


def named(table, state):
    return table.states[state].dice, frozenset(table.states[state].hot)


def chances(rolls, seen_as):
    found = Counter()
    for chance, moves in rolls:
        if moves:
            found[seen_as(moves)] += chance
    return dict(found)


def assert_brute_force_agrees(rules):
    table, expected = engine_for(rules).table, oracle.outcomes(rules)
    assert {named(table, state) for state in range(len(table.states))} == set(expected)
    for state in range(len(table.states)):
        rolls = [
            (chance, [(o.points, oracle.next_state(o), o.may_bank) for o in options])
            for chance, options in expected[named(table, state)]
        ]
        for menu, seen_as in [
            (table.rolls, lambda moves: frozenset(Counter(moves).items())),
            (table.merged, frozenset),
            (table.greedy, lambda moves: moves[0]),
        ]:
            assert chances(compiled(table, menu, state), seen_as) == approx(chances(rolls, seen_as))
        busts = sum(chance for chance, moves in rolls if not moves)
        assert table.bust_chances[state] == approx(busts)
        for roll, (_, options) in zip(
            table.turn.rolls(state), expected[named(table, state)], strict=True
        ):
            assert [move.keep for move in table.turn.moves(roll)] == [o.keep for o in options]


@pytest.mark.parametrize("game", ["greed", "pig", "farkle", "zilch"])
def test_built_in_games_against_brute_force(game):
    assert_brute_force_agrees(load_game(game).rules)


def test_a_small_ten_thousand_against_brute_force():
    """With two faces that can be hot, since the whole game is slow work for the oracle."""
    file = load_game("ten-thousand").rules.model_dump()
    combos = {name: c for name, c in file["combos"].items() if name not in ("five", "straight")}
    combos["triple"]["points"] = {2: 200, 3: 300}
    assert_brute_force_agrees(PressRules.model_validate(file | {"combos": combos, "sides": 5}))


@settings(max_examples=4 * settings().max_examples)
@given(games.press_files())
def test_random_games_are_refused_or_agree_with_brute_force(file):
    rules = PressRules.model_validate(file | {"min_bank": 0, "opening": 0})
    if games.is_playable(rules):
        assert_brute_force_agrees(rules)
    else:
        with pytest.raises(HotdiceError, match=r"never score|for ever"):
            engine_for(rules)


@pytest.mark.slow
def test_the_articles_700_and_then_1400():
    scoring = Scorer(load_game("ten-thousand").rules)
    first = next(iter(scoring.options((3, 3, 3, 4, 4, 4), 0)))
    assert (first.points, first.dice, mask_faces(first.hot)) == (700, 6, (3, 4))
    second = list(scoring.options((2, 2, 2, 2, 3, 6), first.hot))
    kept = next(option for option in second if option.keep == (2, 2, 2, 2, 3))
    assert (kept.points, kept.dice, mask_faces(kept.hot)) == (700, 1, (2, 3))
    plays = hotdice.advise("ten-thousand", "222236", turn=700, hot="3,4")
    worth = {play.action: play.value for play in plays if play.keep == kept.keep}
    assert worth["bank"] == 1400 and "roll" in worth


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"weights": [0, 1]}, "for ever"),
        ({"weights": [1, 0]}, "never score"),
        ({"combos": {"x": {"faces": [2], "points": 1, "must_roll": True}}}, "followed by a roll"),
        ({"dice": 10, "sides": 20}, "ways to roll and keep"),
        ({"combos": {"x": {"alike": [1], "points": {1: 1, 2: 999_999}}}, "sides": 3}, "steps"),
        (
            {"combos": {"x": {"alike": [2], "points": 1, "hot": True}}, "dice": 6, "sides": 10},
            "hot",
        ),
    ],
)
def test_refusals_name_the_file_and_the_cause(changes, problem):
    with pytest.raises(HotdiceError, match=rf"pig\.yaml: .*{problem}"):
        engine_for("pig", **COIN | changes)
