"""A keep-and-reroll rule of thumb as steps, a table and a worked roll."""

from hotdice.engines.policy import Policy
from hotdice.engines.pot import best_mean
from hotdice.engines.pot.seat import NOBODY, blank_hand, chosen_move
from hotdice.engines.pot.table import PotTable
from hotdice.engines.thumb_rule import Parameters, Wording, by_dice
from hotdice.model.rows import Row


def wording(table: PotTable, name: str, given: Parameters) -> Wording:
    lowest, others = table.nodes.sign < 0, max(1, table.dice - 1)
    best, good, bad = ("least", "or less", "more") if lowest else ("most", "or more", "less")
    better = "less" if lowest else "more"
    ideal, rows = min(table.hands.die) if lowest else max(table.hands.die), {}
    reminder = _worth_apart_from_face(table)
    # A die that may yet be put back is only picked.
    keep, kept = ("pick", "picked") if name == "beat-the-score" else ("keep", "kept")
    steps = [f"{keep.capitalize()} the die that is worth {best}.{reminder}"]
    last = "Roll the dice that are left, if any."
    if name == "keep-value":
        steps.append(f"Keep every other die that is worth {given['value']} {good}.")
    elif name == "memory-aid":
        rows["Total"] = given["totals"]
        steps = [
            f"Think of keeping the one die that is worth {best}, then the two, and so on."
            f"{reminder}",
            "For each, add up what those dice are worth, and add the total for the dice not kept. "
            "With all kept, add nothing.",
            f"Choose the sum that is {best}. Of equal sums, choose that which keeps "
            f"{'more' if given['ties'] == 'keep' else 'fewer'} dice. But keep every die that is "
            f"worth {ideal}.",
        ]
    else:
        rows["Limit"] = (*given["values"], *given["values"][-1:] * others)
        steps.append(
            f"Count the dice of this roll that are not {kept}, and look up the limit for that "
            f"many. If the best of them is worth the limit {good}, {keep} it too, and do this step "
            "again."
        )
    if name == "beat-the-score":
        steps = [
            f"The score to beat is the {'lowest' if lowest else 'highest'} so far in this round. "
            f"If you play last, and keeping every die makes your turn's total {better} than that, "
            "do so and stop. A tie is not enough.",
            *steps,
            "If there is a score to beat, add up the dice that you kept earlier and those that you "
            f"have picked, and add {given['room']:,} for each die not picked. If that is {bad} "
            "than the score to beat, put back the last die that you picked, and do this step "
            f"again. Never put back the only one picked, nor one that is worth {ideal}.",
        ]
        last = f"Keep the dice that you have picked. {last}"
    return Wording([*steps, last], by_dice(f"Dice not {kept}", range(1, others + 1), rows))


def _worth_apart_from_face(table: PotTable) -> str:
    """Or the die that is "worth least" would be taken for the lowest face."""
    odd = [(face, worth) for face, worth in enumerate(table.hands.die, 1) if face != worth]
    if not odd:
        return ""
    face, worth = odd[0]
    return f" Go by worth, not by face: a {table.turn.names.spell([face])} is worth {worth:,}."


def worked_roll(table: PotTable, policy: Policy, given: Parameters) -> list[Row]:
    """A roll played with no score to beat, and with one if that changes the keep."""
    turn, means = table.turn, best_mean.best_keeps(table)[0]
    ranks = [NOBODY, *range(len(table.scores) // 3 * ("room" in given))]

    def played(dice: int, roll: int, rank: int) -> Row:
        held = round(means[-1] - means[dice])
        blank = blank_hand(table, 2, rank, tied=False, to_come=int(rank == NOBODY))
        move = turn.move(chosen_move(table, policy, blank, turn.state_of(roll), roll, held, 1))
        kept = sorted(move.keep, key=table.hands.faces[roll].index)
        found = {"roll": turn.names.spell(turn.faces[roll]), "keep": turn.names.spell(kept)}
        return found | {
            "turn": held,
            "dice": dice - len(kept),
            "to_beat": blank.to_beat,
            "chosen": True,
        }

    def shown(dice: int, roll: int) -> list[Row]:
        alone, *against = (played(dice, roll, rank) for rank in ranks)
        return [alone, *[row for row in against if row["dice"] > alone["dice"]][-1:]]

    def lesson(rows: list[Row]) -> tuple[object, ...]:
        kept, roll = rows[0]["keep"].split("-"), rows[0]["roll"].split("-")
        return 1 < len(kept) < len(roll), len(rows), len(set(kept)), len(set(roll)), len(roll)

    sizes = range(max(1, table.dice - 2), table.dice + 1)
    return max((shown(dice, roll) for dice in sizes for roll in table.rolls_of(dice)), key=lesson)
