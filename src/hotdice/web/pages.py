"""What a page at the site's root includes to become one of those that run in the browser."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from hotdice.web import lab
from hotdice.web.scripts import as_json, scripts_in

_SHARED = (
    *scripts_in("play", "data dom turn link race sweep stakes last-turns certainty press"),
    *scripts_in("play", "pot-stakes keep"),
    *scripts_in("play", "storage page words controls match log review record"),
)
_OWN = {
    "advisor": (*lab.SHARED, *scripts_in("play", "form position companion advisor")),
    "practice": (*lab.SHARED, *scripts_in("play", "duel practice")),
    "lab": (*lab.SHARED, *lab.PAGE),
    "class": (
        "vega",
        *scripts_in("class", "cells sheets rows rolls keeps values seating following refereeing"),
        *scripts_in("class", "totals numerics statistics words grading sample report class"),
    ),
}


@dataclass(frozen=True)
class PlayableGame:
    id: str  # as in a link
    slug: str  # its folder under play/
    name: str
    family: str
    players: Sequence[int]  # as given to `export_game`


def manifest_script(games: Sequence[PlayableGame]) -> str:
    """The text of `play/games.js`. The first game is the default."""
    listed = [asdict(game) | {"players": list(game.players)} for game in games]
    return f"Hotdice.games = {as_json(listed)};\n"


def page_tags(page: Literal["advisor", "practice", "lab", "class"]) -> str:
    """The tags that fill the element whose id is the page's name."""
    *library, main = (f"assets/{name}.js" for name in (*_SHARED, *_OWN[page]))
    scripts = [f'<script defer src="{src}"></script>' for src in (*library, "play/games.js", main)]
    return "\n".join(['<link rel="stylesheet" href="assets/play/play.css">', *scripts])
