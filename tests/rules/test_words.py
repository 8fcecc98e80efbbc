import pytest

from hotdice.rules import rules_in_words


@pytest.mark.parametrize(
    ("game", "change", "phrase"),
    [
        ("greed", "sides: 8", "four dice, numbered 1 to 8"),
        ("greed", "weights: [1, 1, 1, 1, 0, 4]", "1/8 for a 4, 0 for a 5 and 1/2 for a 6"),
        ("greed", "", "7 points for any two dice that add up to 7"),
        ("greed", "", "the sum of the pips for a pair"),
        ("greed", "", "100 or more, each other player has one last turn"),
        ("greed", "opening: 20", "first time that you bank, your turn must be worth at least 20"),
        ("greed", "combos: {x: {faces: [6, 1], points: 9}}", "9 points for 1 and 6 together"),
        ("pig", "", "brings somebody's score to 100 or more, that player wins"),
        ("pig", "", "A roll of a 1 is a bust"),
        ("two-dice-pig", "", "roll all the dice. If the roll scores, add its points"),
        ("two-dice-pig", "", "ends your turn, or roll again."),
        ("two-dice-pig", "", "If you bust, your turn ends"),
        ("two-dice-pig", "", "check for “Snake eyes”, then for “One”. Only the first that fits"),
        ("zilch", "", "Except with six dice, a roll in which nothing scores is a bust"),
        ("farkle", "", "1,000 for three 1s, 200 for three 2s"),
        ("ten-thousand", "", "That number becomes hot"),
        ("ten-thousand", "", "four of a kind and a pair, each of a different number"),
        ("ten-thousand", "", "you must roll again"),
        ("ten-thousand", "", "rolling six dice also takes 1,000 points"),
        ("zilch", "", "500 points for a roll of six dice in which nothing else scores"),
        ("zilch", "", "may not bank less than 300 points"),
        ("zilch", "", "bust 3 turns in a row, you lose 500 points"),
        ("threes", "", "a 3 counts as 0"),
        ("threes", "goal: highest", "The highest score takes the pot"),
    ],
)
def test_each_rule_is_stated(load, game, change, phrase):
    assert phrase in " ".join(rules_in_words(load(f"extends: {game}\n{change}").rules))


def test_rules_that_need_more_dice_than_there_are_go_unsaid(load):
    words = " ".join(rules_in_words(load("extends: ten-thousand\ndice: 2").rules))
    assert "100 points for a 1" in words
    assert not any(absent in words for absent in ("hot", "Straight", "below zero"))
