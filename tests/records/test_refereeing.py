"""Grades against the reference and the solver, and slips against their fixes."""

import json
from random import Random

import pytest
from pytest import approx
from typer.testing import CliRunner

import hotdice
from hotdice.cli import app
from hotdice.engines.choosing import choose_engine
from hotdice.rules import load_game
from tests.records.playing import ARTICLE, GAMES, play, save, with_slips, write_games
from tests.support import large_ones_slow

HEAD = "player,roll,keep,then\n"
GOOD_TURN = "B,3555,555,bank\n"


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("games"))


def test_the_articles_first_two_turns_cost_what_the_reference_says(tmp_path):
    (tmp_path / "two.csv").write_text("".join(ARTICLE.splitlines(keepends=True)[:7]))
    ran = CliRunner().invoke(app, ["grade", "greed", str(tmp_path / "two.csv"), "--json"])
    found = json.loads(ran.stdout)
    assert [(p["player"], p["turns"], p["decisions"], p["cost"]) for p in found["players"]] == [
        ("A", 1, 1, approx(9.509977, abs=5e-7)),
        ("B", 1, 4, approx(23.257227, abs=5e-7)),
    ]
    assert found["problems"] == []
    assert found["players"][1]["worst"][0]["better"] == "keep 3334, then roll"


def test_the_whole_example_is_legal_even_without_then(graded):
    grades = graded(ARTICLE)
    assert [(p.turns, p.points) for p in grades.players] == [(3, 49), (3, 71)]
    assert graded("".join(f"{line.rpartition(',')[0]}\n" for line in ARTICLE.split())) == grades


def test_the_command_prints_grades_the_better_moves_and_the_problems(tmp_path):
    (tmp_path / "class.csv").write_text(f"{ARTICLE}A,1234,6,bank\n")
    printed = CliRunner().invoke(app, ["grade", "greed", str(tmp_path / "class.csv")]).stdout
    assert "24.44" in printed and "keep 3334, then roll" in printed
    assert "row 21: The keep 6 has dice that the roll 1234 does not." in printed


@pytest.mark.parametrize(
    "name", large_ones_slow(["short", "hottest", "pair", "night", "hog", "martian-dice"])
)
def test_points_are_the_best_mean_with_luck_and_less_cost(name, games, tmp_path):
    game, rng = games.get(name, name), Random(0)
    engine = choose_engine(load_game(game))
    played = [play(engine, 2, rng, str(n), most_turns=6) for n in range(10)]
    grades = hotdice.grade(game, save(tmp_path / "a.csv", [r for g in played for r in g.rows]))
    assert grades.problems == []
    assert sum(p.turns for p in grades.players) == sum(each.turns for each in played)
    sign, mean = -1 if name == "pair" else 1, engine.solve_points().mean
    for player in grades.players:
        assert player.cost > 0
        assert player.points == approx(player.turns * mean + sign * (player.luck - player.cost))


@pytest.mark.parametrize("name", [name for name in GAMES if name not in ("pair", "night")])
def test_a_result_is_the_first_seats_share_with_luck_and_less_cost(name, games, tmp_path):
    engine, rng = choose_engine(load_game(games[name])), Random(1)
    played = [play(engine, 2, rng, str(n), most_turns=10_000) for n in range(8)]
    record = save(tmp_path / "a.csv", [row for each in played for row in each.rows])
    grades = hotdice.grade(games[name], record, aim="win")
    first, second = (p.luck - p.cost for p in grades.players)
    start = len(played) * hotdice.solve(games[name], players=2).win[0]
    assert grades.problems == []
    assert start + first - second == approx(sum(each.shares[0] for each in played), abs=1e-6)


def test_a_keep_in_a_pot_costs_what_the_advisor_says(graded):
    first = "A,33345,33345,bank\n"
    grades = graded(f"{HEAD}{first}B,12366,12366,bank\n", "threes", "win")
    plays = hotdice.advise("threes", "12366", scores=[9], players=2)
    made = next(play for play in plays if len(play.keep) == 5)
    assert grades.players[1].cost == approx(plays[0].value - made.value)


@pytest.mark.parametrize(
    ("rows", "row", "message"),
    [
        ("A,3556,56,bank", 2, "The rules do not let 56 be kept from 3556. Was it 55?"),
        ("A,3556,555,bank", 2, "The keep 555 has dice that the roll 3556 does not. Was it 55?"),
        ("A,3556,,", 2, "The roll 3556 is no bust, but the keep is empty. Was it 55?"),
        ("A,355,55,bank", 2, "has 3 dice, but this turn starts with 4."),
        ("A,3556,55,roll\nA,123,1,bank", 3, "has 3 dice, but the row above leaves 2."),
        ("A,3556,55,roll\nA,46,4,bank", 3, "The roll 46 is a bust."),
        ("A,3556,55,roll", 2, "its next row is missing."),
        ("A,3557,55,bank", 2, "“3557” is not a list of these dice’s faces."),
        ("A,3556,55,maybe", 2, "“maybe” means nothing."),
        ("A,,55,bank", 2, "The roll is missing."),
        ("A,3,5,5,6,55,bank", 2, "The dice have run over several cells."),
        ("A,1556,1,roll\nA,3/5/2005,55,roll\nA,1,1,bank", 3, "“3/5/2005” is a date"),
        ("A,1556,55,roll\nA,02-Jan,1,bank", 3, "“02-Jan” is a date"),
        ("A,1556,1,roll\nA,38416,55,bank", 3, "It may be a date in disguise."),
    ],
)
def test_a_slip_is_named_once_and_the_next_turn_is_graded(graded, rows, row, message):
    grades = graded(f"{HEAD}{rows}\n{GOOD_TURN}")
    [problem] = grades.problems
    assert problem.row == row and message in problem.message
    assert [(p.player, p.points) for p in grades.players] == [("B", 15)]


def test_a_bank_under_the_opening_is_a_slip_only_until_a_player_has_opened(graded, games):
    grades = graded(f"{HEAD}A,15,1,bank\nA,55,55,bank\nA,15,1,bank\n", games["owing"])
    assert [(p.row, p.message[:26]) for p in grades.problems] == [(2, "It takes 4 points to bank,")]
    assert grades.players[0].points == 11


def test_a_turn_out_of_order_stops_its_match_alone(graded):
    one, two = "A,3555,555,bank,1\nB,3555,555,bank,1\n", "A,3555,555,bank,2\nB,3555,555,bank,2\n"
    grades = graded(f"player,roll,keep,then,match\n{one}B,3555,555,bank,1\n{one}{two}", aim="win")
    assert [(p.row, p.message[:28]) for p in grades.problems] == [
        (4, "It is another player’s turn.")
    ]
    assert [p.turns for p in grades.players] == [2, 2]


def test_after_a_slip_no_turn_is_graded_to_win_from_a_false_score(graded):
    rows = f"A,3555,555,bank\n{GOOD_TURN}A,3556,555,bank\n{GOOD_TURN}A,3555,555,bank\n"
    grades = graded(HEAD + rows, aim="win")
    assert [p.turns for p in grades.players] == [1, 1]
    assert [p.row for p in grades.problems] == [4] and grades.groups[0].left_out == 3


def test_a_game_that_is_won_on_its_first_turn_is_graded(graded, tmp_path):
    (game := tmp_path / "pig-12.yaml").write_text("{extends: pig, target: 12}")
    rows = "1,A,6,6,roll\n1,A,6,6,bank\n2,A,1,,\n2,B,6,6,roll\n2,B,6,6,bank\n"
    grades = graded(f"match,{HEAD}{rows}", game, "win")
    assert (grades.problems, [p.turns for p in grades.players]) == ([], [2, 1])


@pytest.mark.parametrize("rows", ["2,2,roll\nA,5,5,bank", "2,2,\nA,5,5,", "2,2 1,roll\nA,5,5,bank"])
def test_in_a_pot_one_keep_may_stop_or_roll_on(graded, games, rows):
    grades = graded(f"{HEAD}A,{rows}\nB,6,6,\n", games["throws"])
    assert grades.problems == []
    assert [(p.turns, p.points, p.mistakes) for p in grades.players] == [(1, 7, 0), (1, 6, 1)]


def test_a_lone_players_unmarked_turns_are_not_guessed(graded):
    grades = graded("player,roll,keep\nA,3556,55\nA,1111,1111\nA,3556,55\n")
    assert [p.row for p in grades.problems] == [3]
    assert (grades.players[0].turns, grades.players[0].points) == (1, 10)


@pytest.mark.slow
@pytest.mark.parametrize("aim", ["points", "win"])
@pytest.mark.parametrize("name", ["short", "owing", "rider", "pair"])
def test_no_slip_stops_the_grading(name, aim, games, tmp_path):
    engine, rng = choose_engine(load_game(games[name])), Random(2)
    rows = [row for n in range(30) for row in play(engine, 2, rng, str(n), 12).rows]
    grades = hotdice.grade(games[name], save(tmp_path / "a.csv", with_slips(rows, rng)), aim=aim)
    assert grades.problems and all(player.cost >= 0 for player in grades.players)
    assert {"Ann", "Bob"} <= {player.player for player in grades.players}
