"""A program that uses every public name. It runs in the study, and writes what it saw as JSON.

What depends on the random stream is written as its type, or as a statement that must hold.
"""

import contextlib
import json
import sys
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import altair as alt
import polars as pl

import hotdice
from hotdice import (
    Hand,
    HotdiceError,
    Turn,
    advise,
    build,
    evaluate,
    list_games,
    list_strategies,
    open_results,
    replay,
    simulate,
    solve,
    strategy,
)

STUDY = Path.cwd()
STEP = "game turn seat roll keep points action score"
seen = {}


def kind(value):
    """The plainest type that a value passes for."""
    kinds = (bool, int, float, str, Fraction, tuple, list, dict, Path, type(None))
    return next(each.__name__ for each in kinds if isinstance(value, each))


def attributes(found, exact="", typed=""):
    values = {name: getattr(found, name) for name in f"{exact} {typed}".split()}
    return {
        "types": {name: kind(value) for name, value in values.items()},
        **{name: values[name] for name in exact.split()},
    }


def bounded(found, exact, typed=""):
    return attributes(found, exact, f"error {typed}") | {"error is small": found.error < 1e-8}


def turn(found):
    likely = sorted((score, chance) for score, chance in found.pdf.items() if chance > 1e-6)
    return bounded(found, "mean sd fraction", "pdf") | {"pdf": likely}


def game(found):
    return bounded(found, "win unfinished")


def plays(found):
    """Plays of equal value may come in any order."""
    ordered = sorted(found, key=lambda play: (play.keep, play.action))
    return {
        "type": kind(found),
        "values": [play.value for play in found],
        "plays": [attributes(play, "keep action value points") for play in ordered],
    }


def near(estimate, stderr, exact):
    return 0 < stderr < 0.1 and abs(estimate - exact) < 6 * stderr


def refused(function, *args, **keywords):
    try:
        function(*args, **keywords)
    except HotdiceError as error:
        return bool(str(error))
    return False


def dice_in_hand(turn: Turn, die: int = 2) -> float:
    return turn.points + die * turn.dice


@strategy(family="press-your-luck", name="in-a-notebook", rate=dice_in_hand, endgame="race")
def inline(turn: Turn, base: int = 5) -> bool:
    """Bank at `base` points."""
    return turn.points >= base


@strategy("keep-and-reroll")
def one_at_a_time(hand: Hand):
    return hand.roll[:1]


@strategy(family="press-your-luck", endgame="own")
def every_field(turn: Turn) -> bool:
    extra = turn.rolls + (turn.hot >> 4 & 1) + turn.busts + turn.players + turn.to_come
    lead = turn.score + turn.points - turn.best_rival
    if turn.last_turn:
        return lead > 0
    return turn.can_bank and turn.points + extra + lead >= turn.target // 2 + turn.dice


@strategy(family="keep-and-reroll")
def every_hand_field(hand: Hand):
    room = hand.rolls + hand.to_come + hand.players + hand.tied + (hand.goal == "lowest")
    room += hand.die[1] - hand.points - (hand.to_beat or 0)
    return hand.roll if sum(hand.values) < room else hand.roll[:1]


def names():
    public = "Hand HotdiceError Turn advise build evaluate list_games list_strategies "
    public += "open_results replay simulate solve strategy"
    seen["names"] = {name: name in hotdice.__all__ for name in public.split()}
    seen["version"] = kind(hotdice.__version__)
    seen["error"] = issubclass(HotdiceError, Exception)


def solving():
    games = ("dash", "debt", "low", "games/low.yaml", Path("games/dash.yaml"), "pig", "threes")
    for name in games:
        seen[f"solve {name}"] = bounded(solve(name), "mean fraction")
    shares = "win converged unsettled gain_from_start gain_from_worst"
    seen["solve for two"] = bounded(solve("dash", 2), shares)
    done = []
    three = solve(game="low", players=3, cores=1, study=STUDY, progress=done.append)
    seen["solve for three"] = bounded(three, shares)
    seen["solve refuses"] = [refused(solve, "no-such-game"), refused(solve, "dash", 0)]


def evaluating():
    for each in (
        *(
            "steady",
            "steady:limit=6,dice=0",
            "echo",
            "choosy",
            "optimal-points",
            "bank-at:points=5",
        ),
        *("choosy:limits=3/5/9,heat=false,mood=bold,die=0.75", "strategies/watchful.py"),
    ):
        seen[f"turn of {each}"] = turn(evaluate("dash", each))
    seen["turn of a function"] = turn(evaluate("dash", inline))
    seen["turn after a bust"] = turn(evaluate("debt", "steady", busts=1, study=str(STUDY)))
    seen["turn of under"] = turn(evaluate("low", "under:limit=3"))
    seen["turn of a keeping function"] = turn(evaluate("low", one_at_a_time))
    for each in ("watchful", "racer", "stubborn", "steady:limit=30,dice=0", "choosy"):
        seen[f"game of {each}"] = game(evaluate("dash", each, "optimal-win"))
    seen["game of every field"] = game(evaluate("dash", inline, every_field))
    seen["game of three"] = game(evaluate("low", "under", "optimal-win", every_hand_field))
    seen["evaluate refuses"] = [
        refused(evaluate, "dash", each) for each in ("coin", "moody", "under", "steady:limt=1")
    ]


def simulating():
    one = simulate("dash", "steady")
    seen["simulated turn"] = attributes(one, "n seed", "mean stderr pdf") | {
        "near": near(one.mean, one.stderr, evaluate("dash", "steady").mean),
        "pdf": [kind(next(iter(one.pdf))), sum(one.pdf.values())],
    }
    owing = simulate("debt", "steady", n=20_000, busts=1, study=STUDY)
    seen["simulated after a bust"] = near(
        owing.mean, owing.stderr, evaluate("debt", "steady", busts=1).mean
    )

    seats, done = ("dash", "watchful", "optimal-win"), []
    two = simulate(*seats, n=70_000, seed=5, cores=2, turn_limit=500, progress=done.append)
    seen["simulated game"] = attributes(two, "n seed unfinished turn_limit", "win stderr") | {
        "near": list(map(near, two.win, two.stderr, evaluate(*seats).win)),
        "on one core": simulate(*seats, n=70_000, seed=5, cores=1, turn_limit=500).win == two.win,
        "progress": bool(done) and all(0 <= share <= 1 for share in done),
    }
    seen["seeds differ"] = simulate("dash", "steady", seed=1).pdf != one.pdf
    cut = simulate("pig", "never-bank", "never-bank", n=50, turn_limit=1)
    seen["unfinished games"] = cut.unfinished > 40

    always = simulate("dash", "coin:chance=1", n=2000)
    seen["rng"] = near(always.mean, always.stderr, evaluate("dash", "steady:limit=0").mean)
    moods = simulate("dash", "moody", n=4000, seed=2)
    means = [evaluate("dash", f"steady:limit={limit},dice=0").mean for limit in range(2, 8)]
    seen["memory"] = near(moods.mean, moods.stderr, sum(means) / len(means))
    seen["rng is seeded"] = simulate("dash", "moody", n=4000, seed=2).pdf == moods.pdf
    seen["simulate refuses"] = refused(simulate, "dash", "steady", n=0)


def replaying():
    steps = replay("low", "under", one_at_a_time, number=3, seed=4, turn_limit=50, study=STUDY)
    seen["replay"] = attributes(steps[0], "game turn seat", STEP) | {
        "type": kind(steps),
        "dice": len(steps[0].roll),
        "last action": steps[-1].action,
        "seats": sorted({step.seat for step in steps}),
    }
    scores = [replay("debt", "steady", number=k, seed=4, busts=1)[-1].score for k in range(1, 9)]
    simulated = simulate("debt", "steady", n=8, seed=4, busts=1)
    seen["replay shows the simulated games"] = abs(sum(scores) / 8 - simulated.mean) < 1e-9


def advising():
    seen["advise"] = plays(advise("dash", [1, 4, 4]))
    seen["advise on text"] = plays(advise(game="dash", roll="1-4", turn=3, hot="4", study=STUDY))
    seen["advise to win"] = plays(advise("dash", (1, 4), turn=3, hot=[4], scores=[2, 7], players=2))
    seen["advise at the start"] = plays(advise("dash", "123", players=2))
    seen["advise after a bust"] = plays(advise("debt", "1,2,4", turn=2, busts=1))
    seen["advise on a bust"] = plays(advise("dash", "2 3 4"))
    seen["advise the middle seat"] = plays(advise("low", [1, 2], turn=1, scores=[3], players=3))
    seen["advise on Greed"] = plays(advise("greed", [3, 5, 5, 5], turn=10))
    seen["advise refuses"] = refused(advise, "dash", [1, 9])


def listing():
    seen["games"] = {each.id: attributes(each.rules, "name family") for each in list_games()}
    seen["strategies"] = {
        each.name: attributes(each, "family defaults", "description") for each in list_strategies()
    }
    seen["lists of a named study"] = [
        "dash" in [each.id for each in found]
        for found in (list_games(STUDY), list_games(study="."))
    ] + [
        "moody" in [each.name for each in found]
        for found in (list_strategies(STUDY), list_strategies(study="."))
    ]


def frame(found, rows=None):
    """All of it comes from the stored results, so even the simulated columns are fixed."""
    columns = found[:rows].to_dict(as_series=False)
    return {"is Polars": isinstance(found, pl.DataFrame), "columns": columns}


def ranked(found):
    """The method of the intervals may be corrected, so they need only be sensible."""
    ends = found.select("low", "simulated", "high").rows()
    sensible = [0.9 * middle < low < middle < high < 1.1 * middle for low, middle, high in ends]
    return frame(found.drop("low", "high")) | {"intervals": sensible}


def chart(found):
    return isinstance(found, alt.TopLevelMixin) and "vega-lite" in found.to_dict()["$schema"]


def reading():
    results, steady = open_results(), "steady:limit=5,dice=0"
    query = "SELECT seat, share FROM wins WHERE game = $game AND players = $n ORDER BY seat"
    seen["sql"] = frame(results.sql(query, game="dash", n=2))
    seen["table"] = frame(open_results("results").table("stages"))
    seen["table by keyword"] = frame(open_results(folder=STUDY / "results").table(name="sources"))
    seen["ranking"] = ranked(results.ranking("grid", "dash"))
    seen["ranking for two"] = ranked(results.ranking("league", "dash", 2))
    seen["ranking by keyword"] = ranked(
        results.ranking(experiment="fewer-dice", game="low[dice=2]", players=2)
    )
    seen["distribution"] = frame(results.distribution("grid", "dash", steady), 6)
    seen["distribution by keyword"] = frame(
        results.distribution(experiment="baseline", game="low", strategy="optimal-points"), 6
    )
    seen["charts"] = [
        chart(results.ranking_chart("grid", "dash")),
        chart(results.ranking_chart("league", "dash", 2)),
        chart(results.ranking_chart(experiment="league", game="dash", players=2)),
        chart(results.distribution_chart("grid", "dash", steady)),
        chart(results.distribution_chart(experiment="grid", game="dash", strategy=steady)),
    ]
    seen["results refuse"] = [
        refused(open_results, "nowhere"),
        refused(results.table, "nothing"),
        refused(results.sql, "DELETE FROM wins"),
        refused(results.ranking, "grid", "low"),
    ]


def building():
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        page = build(STUDY, quick=True, full=False, cores=1, slurm=False, snakemake=["-n"])
        seen["dry run"] = [kind(page), page.relative_to(Path.cwd()), page.exists()]
        seen["build refuses"] = refused(build, study=str(STUDY), quick=True, full=True)


for part in (
    *(names, solving, evaluating, simulating, replaying),
    *(advising, listing, reading, building),
):
    part()
Path(sys.argv[1]).write_text(json.dumps(seen, default=str))
