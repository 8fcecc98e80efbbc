"""A program that uses what this release's docs added. It runs in the study, and writes JSON."""

import json
import sys
from pathlib import Path

import altair as alt

import hotdice

seen = {}


def attributes(found, names):
    return {name: getattr(found, name) for name in names.split()}


def likely(pdf):
    return sorted((score, chance) for score, chance in pdf.items() if chance > 1e-6)


def playing():
    for game in "gems", "house":
        seen[f"solve {game}"] = hotdice.solve(game).mean
        seen[f"solve {game} for two"] = hotdice.solve(game, 2).win
        seen[f"turn of fussy in {game}"] = likely(hotdice.evaluate(game, "fussy").pdf)
    plays = hotdice.advise("gems", "gem,gem", turn=1, state="one skull")
    seen["advise in a state"] = [attributes(play, "keep action value") for play in plays]
    plays = hotdice.advise("house", "gem,4,4", scores=[2, 4], seat=2)
    seen["advise by seat"] = [play.value for play in plays]
    seen["outlook"] = hotdice.advise("dash", scores=[2, 7]).value


def researching():
    tuned = hotdice.tune("dash", "steady:dice=0", ranges={"limit": "1..8"})
    seen["tune"] = attributes(tuned, "strategy value proven edges tried failed players opponent")
    compared = hotdice.compare("dash", "fussy", "steady")
    seen["compare"] = attributes(compared, "share seats winner unfinished")
    graded = hotdice.grade("dash", "records/dash.csv", aim="points")
    seen["grade"] = {
        each.player: attributes(each, "turns points decisions mistakes cost luck")
        for each in graded.players
    }


def reading():
    """All of it comes from the stored results, so even the simulated columns are fixed."""
    results = hotdice.open_results()
    frames = {
        "seats": results.seats("ours", "gems").select("strategy", "seat", "exact", "simulated"),
        "grid": results.grid("grid", "dash", "steady").select("param_limit", "param_dice", "value"),
        "league": results.league("league", "dash").select("strategy"),
        "pairings": results.pairings("league", "dash").select("strategy", "rival", "share"),
        "losses": results.losses("grid", "dash", "steady:limit=5,dice=0").select("visits", "loss"),
        "claims": results.claims().select("claim", "verdict"),
    }
    seen["frames"] = {name: frame.to_dict(as_series=False) for name, frame in frames.items()}
    charts = results.grid_chart("grid", "dash", "steady"), results.league_chart("league", "dash")
    seen["charts"] = [isinstance(chart, alt.TopLevelMixin) for chart in charts]


for part in playing, researching, reading:
    part()
Path(sys.argv[1]).write_text(json.dumps(seen))
