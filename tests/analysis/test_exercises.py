from fractions import Fraction

import pytest
from pytest import approx

from hotdice.report.findings import decisions, exercises
from hotdice.rules import load_game


def game_like(built_in):
    return [{"rules": load_game(built_in).rules.model_dump_json()}]


def odds_row(dice, scoring, mean):
    chance = Fraction(scoring, 6**dice)
    counts = {"dice": dice, "outcomes": 6**dice, "scoring": scoring, "chance": float(chance)}
    return counts | {"chance_fraction": str(chance), "mean_fraction": mean}


def limit(dice, bank_from):
    return {"dice": dice, "hot": "", "bank_from": bank_from, "single": True, "checked_to": 99}


def test_the_tables_of_dash_add_up_to_its_odds(kitchen):
    (one, _), (two, odds) = exercises.scoring_tables(kitchen, "dash")
    assert (one.faces, one.cells) == (["1", "2", "3", "4"], [["1", "0", "0", "0"]])
    assert ["".join(row) for row in two.cells] == ["2111", "1000", "1020", "1003"]
    assert (two.fair, odds["scoring"], odds["mean_fraction"]) == (True, 9, "13/16")


def test_loaded_dice_are_not_counted_as_equally_likely(kitchen):
    assert [table.fair for table, _ in exercises.scoring_tables(kitchen, "debt")] == [False, False]


def test_a_first_roll_that_can_bust(kitchen):
    # With no 1, and no two 3s or 4s: 2-2-2, 2-2-3 and 2-2-4 in three orders, and 2-3-4 in six.
    found = exercises.first_roll_busts(kitchen, "dash")
    assert (found.ways, found.example) == (1 + 3 + 3 + 6, "2-2-2")


def test_why_four_dice_never_bust_in_greed(written):
    odds = [odds_row(4, 1296, "0")]
    tables = written(games=game_like("greed"), odds=odds, thresholds=[limit(4, None)])
    found = exercises.first_roll_busts(tables, "g")
    assert (found.example, found.with_one_fewer) == (None, ["3-5-6", "4-5-6"])


def test_six_dice_never_bust_in_zilch_because_a_rule_says_so(written):
    odds = [odds_row(6, 6**6, "0")]
    tables = written(games=game_like("zilch"), odds=odds, thresholds=[limit(6, None)])
    assert exercises.first_roll_busts(tables, "g").consoled


def test_pig_has_no_choice_of_keep(written, kitchen):
    tables = written(
        games=game_like("pig"), odds=[odds_row(1, 5, "10/3")], thresholds=[limit(1, 20)]
    )
    assert not exercises.has_choice_of_keep(tables, "g")
    assert exercises.has_choice_of_keep(kitchen, "dash")


@pytest.mark.parametrize(("with_one", "falls"), [(350, True), (300, False), (None, False)])
def test_where_one_roll_breaks_even(written, with_one, falls):
    odds = [odds_row(1, 2, "25"), odds_row(2, 20, "50"), odds_row(3, 216, "90")]
    limits = [limit(1, with_one), limit(2, 300), limit(3, None)]
    found = exercises.limit_estimates(written(odds=odds, thresholds=limits), "g")
    assert (found.by_dice["even"].to_list(), found.falls) == ([37.5, 112.5, None], falls)


@pytest.mark.parametrize(
    ("game", "caveats"),
    [
        ("greed", (True, False, False)),
        ("two-dice-pig", (True, True, False)),
        ("zilch", (False, False, True)),
    ],
)
def test_what_a_limit_of_204_leaves_out(written, game, caveats):
    tables = written(games=game_like(game), thresholds=[limit(3, 204), limit(4, None)])
    assert exercises.limit_caveats(tables, "g") == caveats


def test_the_risk_of_an_opening_is_that_of_the_choice_that_best_play_makes(written):
    best = {"experiment": "baseline", "strategy": "optimal-points"}
    step, turns = best | {"turn": 1, "seat": 1, "step": 1}, [best | {"bust": 0.6}]
    steps = [step | {"name": "9 dice", "strategy": "other"}, step | {"name": "5 dice"}]
    assert decisions.opening_risk(written(samples=steps, turns=turns), "g") == ("5 dice", 0.6)
    assert decisions.opening_risk(written(turns=turns), "g") is None


def test_pig_is_an_even_gamble_at_twenty_and_its_table_shows_its_busts(written):
    odds = [odds_row(1, 5, "10/3")]
    tables = written(games=game_like("pig"), odds=odds, thresholds=[limit(1, 20)])
    assert exercises.last_gamble(tables, "g")[1:] == (20, 20, 0, False)
    assert exercises.first_roll_busts(tables, "g") is None


def test_one_more_roll_counts_the_loss_of_the_points_in_hand(kitchen):
    assert exercises.last_gamble(kitchen, "dash")[1:] == (2, (2 + 1) / 4, -1, False)
    assert exercises.last_gamble(kitchen, "debt")[1:] == (2, approx((2 + 1) * 2 / 11), -1, True)


def test_three_in_a_row_is_asked_only_where_the_tree_is_small(written):
    survival = [
        {"keeping": keeping, "rolls": rolls, "chance": chance}
        for keeping, rolls, chance in [
            ("most points", 2, 0.5),
            ("most points", 3, 0.2),
            ("x", 3, 0),
        ]
    ]

    def asked(dice):
        odds = [odds_row(count, 1, "1") for count in range(1, dice + 1)]
        return exercises.three_in_a_row(written(odds=odds, survival=survival), "g")

    assert (asked(2)["chance"], asked(3)) == (0.2, None)


def test_the_tree_of_greed_with_two_dice(written, kitchen):
    odds, limits = [odds_row(1, 2, "1/2"), odds_row(2, 26, "3")], [limit(1, 2), limit(2, 11)]
    tables = written(games=game_like("greed-two-dice"), odds=odds, thresholds=limits)
    # Both dice score in six pairs, six sevens, 1-2 and 2-1. That leaves 12 of the 26.
    assert exercises.branches(tables, "g") == [(2, 2, "7/18"), (2, 1, "1/3"), (1, 2, "1/3")]
    assert exercises.branches(kitchen, "dash") == []


def test_a_dilemma_gives_the_risk_of_each_keep_unless_faces_can_be_hot(kitchen):
    found = exercises.dilemma(kitchen, "debt")
    assert [found.play[key] for key in ("roll", "keep", "most")] == ["1-1-2", "1", "1-1"]
    assert (found.after_keep["dice"], found.after_most["bust"]) == (2, approx(9 / 11))
    assert exercises.dilemma(kitchen, "dash").after_keep is None


def test_a_dilemma_names_the_face_that_turns_hot(written):
    play = {"dice": 6, "points_from": 0, "action": "roll", "gain": 1, "roll": "2-5-5-6-6-6"}
    tables = written(
        games=game_like("ten-thousand"),
        odds=[odds_row(dice, 1, "1") for dice in range(1, 7)],
        thresholds=[limit(3, 500) | {"hot": "6"}],
        leaves=[play | {"keep": "6-6-6", "most": "5-5-6-6-6"}],
    )
    assert exercises.dilemma(tables, "g").hot == ["6"]


def test_the_last_two_dice_of_low(kitchen):
    (one, _), (two, stage) = exercises.value_tables(kitchen, "low")
    assert one.cells == [["1", "2", "0", "4"]]
    assert two.cells[2] == ["1", "1.75", "0", "1.75"]  # Beside a 3, a 2 or a 4 is rolled again.
    assert sum(Fraction(cell) for row in two.cells for cell in row) / 16 == Fraction(39, 16)
    assert stage["fraction"] == "39/16"
    assert exercises.last_die(kitchen, "low") == (["1", "3"], [])


def test_each_way_to_play_an_opening_of_low(kitchen):
    found = exercises.opening_keep(kitchen, "low")
    assert (found.roll, found.keep) == ("3-3-4", "3-3")
    assert found.plays["mean"].to_list() == [39 / 16, 7 / 4, 4]


def test_positions_to_judge_differ_and_have_one_best_play(written):
    def decision(place, state, action, *values):
        about = {"place": place, "state": state, "action": action, "roll": "1-2", "visits": 0.1}
        return [about | {"rank": rank, "value": value} for rank, value in enumerate(values, 1)]

    rows = decision(1, "tied", "roll", 4, 4) + decision(2, "a", "roll", 9, 8, 7, 6, 5)
    rows += decision(3, "a", "roll", 4, 3) + decision(4, "b", "roll", 5, 3)
    rows += decision(5, "c", "roll", 4, 3) + decision(6, "d", "bank", 6, 3)
    found = exercises.positions_to_judge(written(games=game_like("midnight"), decisions=rows), "g")
    assert [(each.asked["place"], each.plays.height, each.more) for each in found] == [
        (2, exercises.MOST_PLAYS, True),
        (6, 2, False),
        (4, 2, False),
    ]


def test_a_position_with_one_keep_asks_only_when_to_stop(written):
    plays = [(1, "1", "roll", 8), (1, "1", "bank", 4), (2, "1", "bank", 7), (2, "2", "roll", 5)]
    plays += [(3, "2", "roll", 8), (3, "2", "bank", 4)]  # as good as the first, so not asked
    rows = [
        dict(zip(("place", "keep", "action", "value"), play, strict=True))
        | {"state": str(play[0]), "rank": n % 2 + 1, "roll": "1-2", "name": "", "visits": 0.1}
        for n, play in enumerate(plays)
    ]
    found = exercises.positions_to_judge(written(games=game_like("midnight"), decisions=rows), "g")
    assert [each.only_when for each in found] == [True, False]
