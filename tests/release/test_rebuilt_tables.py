"""Today's build, over the stored results, finds the same answers."""

import json
import math
from collections import defaultdict

import polars as pl
import pytest

import hotdice
from tests.release.frozen import TOLERANCE, differences, recorded
from tests.release.tables import database, parquet_faults

pytestmark = pytest.mark.xdist_group("release")

# Standard errors. Of the thousand or so comparisons, chance fails one in under 1 in 10,000 streams.
SPREAD = 6
# Counts of simulated games, and the columns that say how a game ended.
COUNTS = {
    "turn_counts": ["score"],
    "match_counts": ["share", "finished"],
    "league_counts": ["first_share", "second_share"],
}
OTHER_SIMULATED = {"samples", "profiles", "convergence", "streak_counts"}
ABOUT_THE_BUILD = {"notes", "checks", "provenance", "unsolved"}
EXACT = sorted({*recorded("tables")} - {*COUNTS, *OTHER_SIMULATED, *ABOUT_THE_BUILD})
# Wording, bounds, searched rules of thumb, and a test statistic that is wrong for small samples.
MAY_CHANGE = {
    "games": ["rules", "words", "rule_hash"],
    "entries": ["description"],
    "solutions": ["error"],
    "thresholds": ["checked_to"],
    "wins": ["error"],
    "thumbs": ["strategy", "numbers", "words", "value", "cost"],
    "turns": ["error"],
    "turn_losses": ["position"],
    "matches": ["error"],
    "match_losses": ["position"],
    "fits": ["chi_square", "freedom", "p_value", "mean_z"],
    "claims": ["reason"],
}


@pytest.fixture(scope="module")
def old(stored):
    return database(stored)


@pytest.fixture(scope="module")
def new(rebuilt):
    return database(rebuilt)


@pytest.fixture(scope="module")
def both(old, new):
    """`both(table)`, in the stored columns.

    A game that the release could not solve to win may be solved now. That adds to its rows, and
    changes the opponent in its whole games, so these are left out.
    """
    solved = list({*old["unsolved"]["game"]} & {*new["wins"]["game"]})
    whole_games = pl.col("game").is_in(solved)
    left_out = {
        **dict.fromkeys(("wins", "lengths", "head_starts", "frontier", "profiles"), whole_games),
        **dict.fromkeys(("matches", "match_losses", "match_counts", "unsolved"), whole_games),
        "samples": whole_games & (pl.col("players") > 1),
        "thumbs": whole_games & (pl.col("aim") == "win"),
    }

    def pair(name):
        kept = ~left_out.get(name, pl.lit(False))
        return [tables[name].select(old[name].columns).filter(kept) for tables in (old, new)]

    return pair


def grouped(frame, keys, values):
    groups = defaultdict(list)
    for row in frame.to_dicts():
        groups[tuple(row[key] for key in keys)].append([row[value] for value in values])
    return groups


def distinct(frame, *columns):
    return set(frame.select(columns).iter_rows())


def compatible(a, n, b, m):
    """Whether `a` in `n` and `b` in `m` could be samples of one chance."""
    return abs(a / n - b / m) <= SPREAD * math.sqrt((a + b) / (n * m))


def test_every_table_keeps_its_columns_and_their_types(old, new):
    schemas = [
        {name: {c: str(kind) for c, kind in table.schema.items()} for name, table in each.items()}
        for each in (old, new)
    ]
    assert not list(differences(*schemas))


def test_the_parquet_files_hold_the_rows_once(rebuilt):
    assert not list(parquet_faults(rebuilt, recorded("tables")))


def test_the_parquet_files_say_their_format(rebuilt):
    files = list(rebuilt.glob("tables/*/*.parquet"))
    stamps = [pl.read_parquet_metadata(path) for path in files]
    assert {stamp["hotdice_format"] for stamp in stamps} == {"1"}
    assert all(stamp["hotdice_version"] for stamp in stamps)
    assert {"1", "2", "3"} <= {stamp.get("hotdice_seed") for stamp in stamps}
    assert any("hotdice_rule_hash" in stamp for stamp in stamps)


@pytest.mark.parametrize("name", EXACT)
def test_an_exact_table_is_the_same(name, both):
    frames = [frame.drop(MAY_CHANGE.get(name, ())) for frame in both(name)]
    figures = [column for column, kind in frames[0].schema.items() if kind.is_float()]
    keys = [column for column in frames[0].columns if column not in figures]
    was, now = (grouped(frame, keys, figures) for frame in frames)
    assert was
    for key in was.keys() ^ now.keys():  # An endless tail may be cut at another place.
        found = [*was.pop(key, ()), *now.pop(key, ())]
        assert "chance" in figures, f"a row came or went: {key}"
        assert all(row[figures.index("chance")] < TOLERANCE for row in found), key
    for rows in (*was.values(), *now.values()):
        rows.sort(key=lambda row: [round(figure or 0, 7) for figure in row])
    assert not list(differences(was, now))


def test_what_may_change_is_still_given(both, new):
    for name, columns in MAY_CHANGE.items():
        was, now = (frame.select(columns) for frame in both(name))
        assert all(was[c].has_nulls() for c in columns if now[c].has_nulls()), name
        if "error" in columns:
            assert now["error"].max() < 1e-8, name
    was, now = ({g: json.loads(r) for g, r in f["game", "rules"].rows()} for f in both("games"))
    assert not list(differences(was, now))
    assert distinct(both("unsolved")[0], "game", "players") == distinct(
        new["unsolved"], "game", "players"
    )
    assert "Bank later the further behind you are." in new["entries"]["description"]
    assert "The almanac guessed." in " ".join(new["claims"]["reason"])
    assert ("league", "dash") in distinct(new["notes"], "experiment", "game")
    assert new["checks"].height
    assert set(new["provenance"]["format"]) == {1}


def test_a_rule_of_thumb_is_worth_what_it_says(new, rebuilt):
    for row in new["thumbs"].filter(aim="points", game="dash").to_dicts():
        mean = hotdice.evaluate("dash", row["strategy"], study=rebuilt.parent).mean
        assert row["value"] == pytest.approx(mean, abs=TOLERANCE)


@pytest.mark.parametrize("name", COUNTS)
def test_simulated_counts_are_as_many_and_alike(name, both):
    frames, outcome = both(name), COUNTS[name]
    keys = [column for column in frames[0].columns if column not in (*outcome, "games")]
    was, now = (grouped(frame, keys, [*outcome, "games"]) for frame in frames)
    assert was.keys() == now.keys()
    for run in was:
        a, b = ({tuple(row[:-1]): row[-1] for row in each[run]} for each in (was, now))
        n, m = sum(a.values()), sum(b.values())
        by_a_pilot = name == "turn_counts" and "fewer-dice" in run
        assert m == (pytest.approx(n, rel=0.15) if by_a_pilot else n), run
        for ending in a.keys() | b.keys():
            assert compatible(a.get(ending, 0), n, b.get(ending, 0), m), (run, ending)


def test_the_same_games_are_sampled(both):
    columns = "experiment", "game", "players", "strategy", "opponent", "number"
    was, now = (distinct(frame, *columns) for frame in both("samples"))
    assert was == now


def test_profiles_are_alike(both):
    keys, values = ["game", "strategy", "measure", "n"], ["mean", "stderr"]
    was, now = (grouped(frame, keys, values) for frame in both("profiles"))
    assert was.keys() == now.keys()
    for key in was:
        [(a, a_error)], [(b, b_error)] = was[key], now[key]
        assert abs(a - b) <= SPREAD * math.hypot(a_error, b_error), key


def test_turns_of_never_banking_are_alike(both, old):
    was, now = both("convergence")
    assert distinct(was, "game", "n") == distinct(now, "game", "n")
    for game in set(was["game"]):
        a, b = (frame.filter(game=game).sort("n").row(-1, named=True) for frame in (was, now))
        for column, exact in (
            ("rolls", old["streaks"].filter(game=game).select("roll", "bust")),
            ("points", old["bust_points"].filter(game=game).select("points", "chance")),
        ):
            variance = sum((value - a[column]) ** 2 * chance for value, chance in exact.rows())
            assert abs(a[column] - b[column]) <= SPREAD * math.sqrt(2 * variance / a["n"]), game
        for column in "rolls", "busts":
            x, y = (
                {(roll, dice): count for roll, dice, count in frame["roll", "dice", column].rows()}
                for frame in (each.filter(game=game) for each in both("streak_counts"))
            )
            for key in x.keys() | y.keys():
                assert compatible(x.get(key, 0), a["n"], y.get(key, 0), b["n"]), (game, key)
