"""One game's folder of data scripts."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from hotdice.rules import rules_in_words
from hotdice.web.scripts import write_script

if TYPE_CHECKING:
    from hotdice.engines import Engine


def export_game(engine: "Engine", players: Sequence[int], folder: Path) -> None:
    """Write the tables for points, and to win with those of `players` that a browser can take."""
    from hotdice.engines import PACKAGES  # Listing games must not wait for Numba.

    rules = engine.game.rules
    family = import_module(f"hotdice.web.{PACKAGES[rules.family]}")
    counts = sorted(set(players) & set(family.PLAYERS))
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(rules.face_weights)
    summary = {
        "dice": rules.dice,
        "chances": [weight / total for weight in rules.face_weights],
        "rules": rules_in_words(rules),
        "players": counts,
    }
    write_script(folder, "game", summary | family.export(engine.table, counts, folder))
