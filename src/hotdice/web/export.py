"""One game's folder of data scripts."""

from collections.abc import Sequence
from pathlib import Path

from hotdice.engine import Engine
from hotdice.rules import rules_in_words
from hotdice.solver.transitions import Table
from hotdice.web import pot, race
from hotdice.web.scripts import write_script


def export_game(engine: Engine, solved: Sequence[int], folder: Path) -> None:
    """Write the tables for points, and those to win that follow from the `solved` player counts."""
    rules, table = engine.game.rules, engine.table
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(rules.face_weights)
    summary: dict[str, object] = {
        "dice": rules.dice,
        "chances": [weight / total for weight in rules.face_weights],
        "rules": rules_in_words(rules),
    }
    if isinstance(table, Table):
        summary |= race.export(table, solved, folder)
    else:
        summary |= pot.export(table, solved, folder)
    write_script(folder, "game", summary)
