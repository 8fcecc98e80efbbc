from fractions import Fraction
from itertools import permutations

import pytest

from hotdice.engines.pot import game_survey as duel
from hotdice.engines.pot import turn_survey as survey
from tests.support import engine_for, seated


@pytest.fixture(scope="module")
def threes():
    return engine_for("threes")


@pytest.fixture(scope="module")
def found(threes):
    return survey.describe_game(threes.table)


def test_means_by_dice(found):
    fractions = ["3", "79/18", "2261/432", "1633107/279936", "504205555/80621568"]
    assert [Fraction(row["fraction"]) for row in found["stages"]] == list(map(Fraction, fractions))


def test_the_articles_two_rolls(found):
    keeps = {row["roll"]: row["keep"] for row in found["keeps"]}
    assert (keeps["3-3-3-2-2"], keeps["3-3-2-2-2"]) == ("3-3-3-2-2", "3-3")


def test_best_chance_of_each_target(found):
    chances = [row["chance"] for row in found["targets"]][0:9:2]
    expected = [0.02107452, 0.16207203, 0.38231858, 0.61891058, 0.81159202]
    assert chances == pytest.approx(expected, abs=5e-9)


def test_33222_needing_four(found):
    (row,) = [r for r in found["target_keeps"] if (r["roll"], r["room"]) == ("3-3-2-2-2", 4)]
    assert (row["keep"], row["fraction"]) == ("3-3", "427/864")


@pytest.mark.parametrize("strategy", ["keep-best", "keep-by-roll", "memory-aid"])
def test_a_turns_losses_add_up_to_its_shortfall(threes, strategy):
    turn = survey.describe_turn(threes.table, *seated(threes, strategy))
    shortfall = turn["turns"][0]["mean"] - threes.solve_points().mean
    assert sum(row["loss"] for row in turn["turn_losses"]) == pytest.approx(shortfall, abs=1e-9)


def test_ties_and_antes_with_three_players(threes):
    pots = duel.describe_match(threes.table, 3)
    tie = pots["pots"][0]["tie"]
    assert tie == pytest.approx(0.11056, abs=5e-6)
    assert sum(row["gain"] for row in pots["pots"]) == pytest.approx(0, abs=1e-10)
    assert pots["lengths"][1] == {"turns": 6, "chance": pytest.approx(tie * (1 - tie))}


def test_with_two_players_a_seats_gain_is_its_edge_in_the_first_round(threes):
    # After a tie the seats are drawn by lot, so later rounds are worth nothing to either.
    first, second = threes.solve_win(2).win
    gain = duel.describe_match(threes.table, 2)["pots"][1]["gain"]
    assert gain == pytest.approx(second - first, abs=1e-10)


def test_losses_and_best_responses(threes):
    weak, best = seated(threes, "keep-value", "optimal-win")
    match = duel.PotDuel(threes.table)
    share = (match.shares([weak, best]).win[0] + match.shares([best, weak]).win[1]) / 2
    assert sum(row["loss"] for row in match.losses(weak)) == pytest.approx(0.5 - share, abs=1e-7)
    assert match.against_best_response(weak) < share
    assert match.against_best_response(best) == pytest.approx(0.5, abs=1e-10)


def test_one_chain_serves_every_seating(threes):
    players, match = (
        seated(threes, "keep-value", "optimal-win", "keep-best"),
        duel.PotDuel(threes.table),
    )
    for seats in permutations(players):
        assert match.shares(seats).win == pytest.approx(threes.evaluate_game(seats).win, abs=1e-12)
