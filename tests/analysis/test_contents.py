import polars as pl

from hotdice.report.findings import contents, positions
from hotdice.strategies.roster import Roster
from hotdice.study.store.frames import Tables


def test_tables_are_loaded_once():
    loaded = []

    def load(table):
        loaded.append(table)
        return pl.DataFrame({"game": ["a", "b"], "mean": [1.0, 2.0]})

    tables = Tables(load)
    assert tables.row("solutions", game="b") == {"game": "b", "mean": 2}
    assert tables.read("solutions", game="c").shape == (0, 2)
    assert tables.read("solutions", game=None).height == 2
    assert loaded == ["solutions"]


def test_games_and_experiments(kitchen):
    assert contents.rules(kitchen, "dash")["target"] == 12
    assert any("12" in sentence for sentence in contents.rules_in_words(kitchen, "dash"))
    assert contents.experiment(kitchen, "grid")["title"] == "When to stop"
    listed = contents.experiments(kitchen)["experiment"].to_list()
    assert listed == ["fewer-dice", "grid", "league", "owing"]
    assert contents.experiment_games(kitchen, "baseline")["game"].to_list() == [
        *("low", "dash", "debt")
    ]
    assert contents.turn_experiments(kitchen, "dash") == ["grid"]
    assert contents.description(kitchen, "league", "dash", "moody")
    assert contents.notes(kitchen, "league")[0].startswith("moody is random")


def test_many_games_that_the_study_does_not_order_are_folded_away():
    games = [{"game": name} for name in "abcde"]
    assert contents.shelves(games, ["c"]) == ([games[2]], games[:2] + games[3:])
    assert contents.shelves(games, ["a", "b"]) == contents.shelves(games, []) == (games, [])


def test_strategies_go_by_their_titles(written):
    keen, usual = (Roster().entry("press-your-luck", name) for name in ("chase:pace=3", "chase"))
    assert keen.title([keen]) == usual.title([keen, usual]) == "Bank at 20, later when behind"
    bold = Roster().entry("press-your-luck", "chase:base=30")
    assert bold.title([keen, bold]) == "Bank at 30, later when behind (pace 8)"
    tables = written(entries=[{"title": keen.title([keen, usual])}])
    assert contents.title(tables, "s") == "Bank at 20, later when behind (pace 3)"
    others = contents.titled(tables, pl.DataFrame({"strategy": ["optimal-win", "mine"]}))
    assert others["title"].to_list() == ["Best play to win", "mine"]


def test_numbers_of_players(kitchen, written):
    assert contents.player_counts(kitchen, "fewer-dice") == [1, 2]
    assert contents.player_counts(kitchen, "league", "dash") == [2]
    assert contents.has_few_rankings(kitchen, "fewer-dice")
    assert not contents.has_few_rankings(kitchen, "baseline")  # three games, for one and for two
    tables = written(
        games=[{"game": game, "name": game.upper()} for game in "ab"],
        wins=[{"game": "a", "players": 2}],
        unsolved=[{"game": "b", "players": players, "reason": "why"} for players in (3, 2)],
    )
    assert contents.solver_player_counts(tables, ["a", "b"]) == [2]
    assert contents.unsolved(tables, "b")["players"].to_list() == [2, 3]
    assert contents.unsolved_of(tables, ["a", "b"]).rows() == [("b", "B", 2, "why")]


def test_the_first_sample_game_gives_a_lineup(kitchen, written):
    samples = contents.sample_games(kitchen, "league")
    assert (samples.game, samples.lineup) == ("dash", ["moody", "racer:limit=5"])
    assert contents.sample_games(written(), "e") is None


def test_listed_positions(kitchen):
    assert positions.positions(kitchen, "grid", "dash").rows() == [(1, "1-4-4"), (2, "1-4")]
    for_points, to_win = (positions.advice(kitchen, "grid", "dash", place) for place in (1, 2))
    assert (for_points.to_win, to_win.to_win) == (False, True)
    assert for_points.plays.filter(action="bank").drop("name").rows() == [
        ("1-4-4", "bank", 4, 4),
        ("4-4", "bank", 3, 3),
    ]
    assert to_win.position["scores"] == "2,7"


def test_losses_add_up_to_the_shortfall(kitchen):
    # Two dice average 39/16 at best. Keeping the second only if it is a 3 wastes a 1 in 3 rolls of
    # 16 (1-1, 1-3, 3-1), where the new die averages 7/4.
    losses = positions.losses(kitchen, "fewer-dice", "low[dice=2]", "under:limit=1")
    assert abs(losses["loss"].sum() - 3 / 16 * (7 / 4 - 1)) < 1e-12
    assert losses["loss"].is_sorted(descending=True)
    assert positions.has_losses(kitchen, "league", "dash", 2)
    assert not positions.has_losses(kitchen, "grid", "dash", 2)
    assert positions.losses(kitchen, "league", "dash", "watchful:base=4", 3).is_empty()
