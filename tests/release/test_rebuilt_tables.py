"""Today's build, over the stored results, finds the same answers."""

import json
import math
from collections import defaultdict

import polars as pl
import pytest

from tests.release.frozen import LATEST, TOLERANCE, differences, recorded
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
STORED = recorded("tables", LATEST)
ABOUT_THE_BUILD = {"notes", "checks", "provenance", "unsolved"}
# A class's tests and the strategies that it is set beside may be improved. Its grades may not move.
VERDICTS_ON_RECORDS = {"record_findings", "record_strategies", "record_scores"}
WITH_ROWS = {name for name, (height, _) in STORED.items() if height}
EXACT = sorted(WITH_ROWS - {*COUNTS, "samples", *ABOUT_THE_BUILD, *VERDICTS_ON_RECORDS})
# Wording, hashes and bounds.
MAY_CHANGE = {
    "games": ["rules", "words", "rule_hash"],
    "entries": ["description"],
    "solutions": ["error"],
    "wins": ["error"],
    "turns": ["error"],
    "turn_losses": ["position"],
    "matches": ["error"],
    "tunings": ["ranges"],
    "claims": ["reason"],
    "record_means": ["low", "high"],
}


@pytest.fixture(scope="module")
def old(stored):
    return database(stored)


@pytest.fixture(scope="module")
def new(rebuilt):
    return database(rebuilt)


@pytest.fixture(scope="module")
def both(old, new):
    """`both(table)`, in the stored columns."""
    return lambda name: [tables[name].select(old[name].columns) for tables in (old, new)]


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
    assert not list(parquet_faults(rebuilt, STORED))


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
    assert was["gems"].pop("code") and now["gems"].pop("code")  # a hash
    assert not list(differences(was, now))
    assert "Bank later the further behind you are." in new["entries"]["description"]
    assert "The almanac guessed." in " ".join(new["claims"]["reason"])
    assert ("league", "dash") in distinct(new["notes"], "experiment", "game")
    assert all(new[name].height for name in VERDICTS_ON_RECORDS)
    assert new["checks"].height
    assert set(new["provenance"]["format"]) == {1}


def test_the_study_holds_each_kind_of_thing(old):
    assert {"gems", "house"} <= set(old["wins"]["game"])
    assert {"record_players", "record_mistakes", "tunings", "claims", "advice"} <= set(EXACT)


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
