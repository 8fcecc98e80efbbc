import polars as pl
import pytest
from pytest import approx

from hotdice.report.findings import comparison, sweeps


@pytest.fixture
def tables(written):
    """A has pages and is only simulated; B and C have none, and are solved."""
    seats = {"b": (0.75, 0.25), "c": (0.5, 0.5)}
    simulated = {"turns": 9, "first seat": 0.6, "skill": 1}
    return written(
        games=[{"game": g, "name": g.upper(), "place": n} for n, g in enumerate("abc")],
        experiment_games=[{"experiment": e, "game": game} for e in "ef" for game in "abc"],
        entries=[{"experiment": "f"}],
        solutions=[{"game": g, "mean": mean} for g, mean in {"a": -4, "b": 2, "c": 2}.items()],
        turns=[{"experiment": "baseline", "game": "a", "sd": 6}],
        heuristics=[{"game": "a", "aim": "points", "size": 1, "cost": 1}],
        profiles=[{"game": "a", "measure": m, "mean": x, "n": 1000} for m, x in simulated.items()],
        unsolved=[{"game": "a", "players": 2}],
        wins=[
            {"game": game, "players": 2, "seat": seat, "share": share, "error": 1e-9}
            for game, shares in seats.items()
            for seat, share in enumerate(shares, 1)
        ],
        lengths=[
            {"game": game, "players": 2, "turns": turns, "chance": chance}
            for game, turns, chance in [("b", 1, 0.75), ("b", 2, 0.25), ("c", 4, 1)]
        ],
    )


def test_games_side_by_side(tables):
    compared = comparison.compare_games(tables, ["c", "a"])
    assert compared.select(
        "name", "spread", "one_number", "turns", "first_seat", "method"
    ).rows() == [
        ("C", None, None, 4, 0.5, "solved"),
        ("A", 1.5, 0.25, 9, 0.6, "simulated"),
    ]
    assert comparison.by_measure(compared, "skill").rows() == [
        ("A", 1, approx(1 - 0.003827, abs=1e-6), 1)
    ]
    assert comparison.known(compared, "close", "spread")
    assert not comparison.known(compared, "close")


def test_extremes_name_ties_and_need_a_difference(tables):
    compared = comparison.compare_games(tables, ["a", "b", "c"])
    assert comparison.extremes(compared, "mean") == (-4, 2, ["A"], ["B", "C"])
    assert comparison.extremes(compared[1:], "mean") is None
    one_known = compared.with_columns(skill=pl.Series([0.6, None, None]))
    assert comparison.comparable(compared, "mean")
    assert comparison.comparable(one_known[:1], "skill")
    assert not comparison.comparable(one_known, "skill")
    assert comparison.extremes(compared, "first_seat").highest == ["B"]
    assert (
        comparison.extremes(compared.with_columns(skill=compared["turns"].shift()), "skill") is None
    )


def test_the_seats_of_an_experiments_games(tables):
    games = comparison.games_without_strategies(tables, "e")
    assert (games, comparison.games_without_strategies(tables, "f")) == (["a", "b", "c"], [])
    (two,) = comparison.compare_seats(tables, games)
    assert two.by_game.rows() == [("b", "B", 0.75, 0.25, 1.25), ("c", "C", 0.5, 0.5, 4)]


def test_games_of_one_name_go_by_their_ids(kitchen):
    compared = comparison.compare_games(kitchen, ["low", "low[dice=2]", "dash"])
    assert compared["name"].to_list() == ["low", "low[dice=2]", "Dash"]


def sweep(written, means):
    """Another experiment asked for three players at a target of 20."""
    games = {"g[target=20]": 20, "g[target=5]": 5}
    return written(
        games=[
            {"game": game, "name": "G", "swept_from": "g", "swept_rule": "target", "swept_value": n}
            for game, n in games.items()
        ],
        experiment_games=[{"game": game} for game in games],
        solutions=[{"game": game, "mean": mean} for game, mean in zip(games, means, strict=True)],
        wins=[
            {"game": "g[target=5]", "players": 2, "seat": seat, "share": share, "error": 0}
            for seat, share in ((2, 0.3), (1, 0.7))
        ],
        unsolved=[{"game": "g[target=20]", "players": players} for players in (2, 3)],
    )


def test_a_sweep_of_a_game_that_has_no_results_of_its_own(written):
    tables = sweep(written, [3, 2])
    assert sweeps.sweeps(tables, "e").rows() == [("G", "g", "target")]
    assert sweeps.swept_means(tables, "e", "g").rows() == [(5, 2), (20, 3)]
    assert sweeps.swept_means(sweep(written, [3, 3]), "e", "g") is None
    (two,) = sweeps.swept_seats(tables, "e", "g")
    assert two.by_setting.to_dicts() == [{"target": 5, "1": 0.7, "2": 0.3}]
    assert sweeps.swept_unsolved(tables, "e", "g").select("setting", "players").rows() == [(20, 2)]


def test_strategies_across_a_sweep(kitchen):
    found = sweeps.swept_strategies(kitchen, "fewer-dice", "low", 1)
    assert found.rankings.select("setting", "value").rows() == [(2, 39 / 16), (2, 39 / 16 + 9 / 64)]
    assert found[1:] == (2, "under:limit=2", [2], True)


def swept_turns(written, ones):
    """`ones` has, by target and strategy, how many of 10,000 simulated turns scored 1."""
    games = {target: f"g[target={target}]" for target in ones}
    played = [(games[target], name, n) for target in ones for name, n in ones[target].items()]
    tables = written(
        games=[
            {"game": game, "swept_from": "g", "swept_value": target, "rules": "{}"}
            for target, game in games.items()
        ],
        experiment_games=[{"game": game} for game in games.values()],
        solutions=[{"game": game, "mean": 1} for game in games.values()],
        entries=[{"game": game, "strategy": name, "name": name} for game, name, _ in played],
        turn_counts=[
            {"game": game, "strategy": name, "score": score, "games": count}
            for game, name, n in played
            for score, count in ((1, n), (0, 10_000 - n))
        ],
    )
    return sweeps.swept_strategies(tables, "e", "g", 1)


@pytest.mark.parametrize(
    ("ones", "expected"),
    [
        ({5: {"a": 2500}, 20: {"a": 2500}}, (None, [], False)),
        ({5: {"a": 2500, "b": 2520}, 20: {"a": 2500, "b": 2540}}, (None, [], False)),
        ({5: {"a": 4000, "b": 2500}, 20: {"a": 2500, "b": 2540}}, ("a", [5], False)),
        ({20: {"a": 2500, "b": 4000}, 5: {"a": 2500, "b": 3000}}, ("b", [5, 20], True)),
    ],
)
def test_a_strategy_leads_a_sweep_only_where_it_clearly_beats_others(written, ones, expected):
    assert swept_turns(written, ones)[2:] == expected


def test_games_whose_intervals_overlap_are_not_ranked(written):
    turns = {"a": 20.0, "b": 20.1, "c": 10.0}
    tables = written(
        games=[{"game": game, "name": game} for game in turns],
        solutions=[{"game": game, "mean": 1} for game in turns],
        profiles=[
            row | {"game": game, "n": 1000}
            for game, mean in turns.items()
            for row in (
                {"measure": "turns", "mean": mean, "low": mean - 0.2, "high": mean + 0.2},
                {"measure": "skill", "mean": 0.7 + mean / 1000},
            )
        ],
    )
    compared = comparison.compare_games(tables, list(turns))
    assert comparison.extremes(compared, "turns") == (10, 20.1, ["c"], ["a", "b"])
    assert comparison.extremes(compared[:2], "turns") is None
    assert comparison.extremes(compared, "skill") is None
