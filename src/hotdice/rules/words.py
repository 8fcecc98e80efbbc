"""A game's rules as plain sentences that a teacher could read out."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from hotdice.rules.format import Combo, KeepRules, PressRules, Rules

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def rules_in_words(rules: Rules) -> list[str]:
    """One item a rule, in the order of play. Plain text: escape it before it goes into markup."""
    play = _press_your_luck(rules) if isinstance(rules, PressRules) else _keep_and_reroll(rules)
    return [*_equipment(rules), *play]


def _equipment(rules: Rules) -> Iterator[str]:
    yield f"Play with {_dice(rules.dice)}, numbered 1 to {rules.sides}."
    weights = rules.face_weights
    if len(set(weights)) > 1:
        chances = (
            f"{Fraction(weight, sum(weights))} for {_a(face)}"
            for face, weight in enumerate(weights, start=1)
        )
        subject = "The die is" if rules.dice == 1 else "The dice are"
        yield f"{subject} loaded: the chance is {_listed(chances)}."


def _press_your_luck(rules: PressRules) -> Iterator[str]:
    combos = {name: combo for name, combo in rules.combos.items() if _can_match(combo, rules)}
    if rules.dice == 1:
        yield "On your turn, roll the die. If it scores, add its points to your turn's total."
    else:
        yield (
            "On your turn, roll all the dice. Set aside at least one scoring combination, and add "
            "its points to your turn's total. You need not take them all, and you may take the "
            "same kind twice. Each die counts in only "
            "one combination, and a combination must come from a single roll."
        )
    yield from (_combo(name, combo) for name, combo in combos.items())
    if any(combo.hot for combo in combos.values()):
        yield (
            "While a number is hot, each further die that shows it, in the same roll or a later "
            "one, may be set aside alone for the full points of the combination that made it hot. "
            "A number stays hot as long as it shows in every roll, and cools when your turn ends."
        )
    yield (
        "Then choose: bank your turn's total, which adds it to your score and ends your turn, "
        f"or roll {'again' if rules.dice == 1 else 'the dice that are left'}."
    )
    if rules.dice > 1:
        yield "Once every die is set aside, you may roll them all again and keep adding points."
    yield from _limits_on_banking(rules)
    yield "A roll in which nothing scores is a bust: your turn ends and you lose its points."
    yield from _penalties(rules)
    if rules.ending == "first-to-target":
        yield f"The first player to bank a score of {rules.target:,} or more wins."
    else:
        yield (
            f"Once somebody banks a score of {rules.target:,} or more, each other player has one "
            "last turn. Then the highest score wins, and equal highest scores share the win."
        )


def _can_match(combo: Combo, rules: PressRules) -> bool:
    size = len(combo.faces or ()) or sum(combo.alike or ()) or combo.dice or combo.nothing or 0
    return size <= rules.dice and len(combo.alike or ()) <= rules.sides


def _combo(name: str, combo: Combo) -> str:
    label = name.replace("-", " ").replace("_", " ")
    text = f"{label[0].upper()}{label[1:]}: {_scoring(combo)}."
    if combo.hot:
        text += " That number becomes hot."
    if combo.must_roll:
        text += " If you take this, you must roll again, and score, before you may bank."
    return text


def _scoring(combo: Combo) -> str:
    if combo.points == "sum":
        return f"score the sum of the pips for {_pattern(combo)}"
    if isinstance(combo.points, int):
        return f"score {_points(combo.points)} for {_pattern(combo)}"
    size = sum(combo.alike or ())
    awards = (
        f"{points:,} for {_of_face(size, face)}" for face, points in sorted(combo.points.items())
    )
    return f"score {_listed(awards)}"


def _pattern(combo: Combo) -> str:
    if combo.faces:
        if len(set(combo.faces)) == 1:
            return _of_face(len(combo.faces), combo.faces[0])
        return f"{_listed(map(str, combo.faces))} together"
    if combo.alike == (1,):
        return "any one die"
    if combo.alike:
        groups = _listed(_groups(combo.alike.count(n), n) for n in dict.fromkeys(combo.alike))
        return groups if len(combo.alike) == 1 else f"{groups}, each of a different number"
    if combo.dice == 1:
        return _a(combo.total or 0)
    if combo.dice:
        return f"any {_dice(combo.dice)} that add up to {combo.total}"
    return f"a roll of {_dice(combo.nothing or 0)} in which nothing else scores, all set aside"


def _groups(count: int, size: int) -> str:
    many = NUMBERS[count]
    if size == 1:
        return "a single die" if count == 1 else f"{many} single dice"
    if size == 2:
        return "a pair" if count == 1 else f"{many} pairs"
    return f"{NUMBERS[size]} of a kind" if count == 1 else f"{many} sets of {NUMBERS[size]} alike"


def _limits_on_banking(rules: PressRules) -> Iterator[str]:
    if rules.min_bank:
        yield f"You may not bank less than {_points(rules.min_bank)}: below that, you must roll."
    if rules.opening > rules.min_bank:
        yield f"The first time that you bank, your turn must be worth at least {rules.opening:,}."


def _penalties(rules: PressRules) -> Iterator[str]:
    penalties = [
        f"A bust when rolling {_dice(dice)} also takes {_points(penalty)} from your score."
        for dice, penalty in sorted(rules.bust_penalty.items())
        if penalty and dice <= rules.dice
    ]
    if (streak := rules.bust_streak) and streak.penalty:
        cost = f"{'a further ' if penalties else ''}{_points(streak.penalty)}"
        penalties.append(
            f"Every bust takes {cost} from your score."
            if streak.busts == 1
            else f"If you bust {streak.busts} turns in a row, you lose {cost} from your score. "
            "The count starts again after that, and whenever you bank."
        )
    yield from penalties
    if penalties:
        yield _floor(rules.floor)


def _floor(floor: int | None) -> str:
    if floor is None:
        return "Your score can fall below zero."
    return f"Your score cannot fall below {f'−{-floor:,}' if floor else 'zero'}."


def _keep_and_reroll(rules: KeepRules) -> Iterator[str]:
    if rules.dice == 1:
        yield "On your turn, roll the die once and keep it."
    else:
        yield (
            "On your turn, roll all the dice. Keep at least one, whichever you like, and roll the "
            "rest. Go on until you have kept them all. A kept die is never rolled again."
        )
    special = [
        f"{_a(face)} counts as {value:,}"
        for face, value in sorted(rules.values.items())
        if value != face
    ]
    exceptions = f", except that {_listed(special)}" if special else ""
    yield f"Your score is the sum of the numbers that you kept{exceptions}."
    yield (
        "Everybody puts the same stake in the pot and takes one turn, knowing the scores so far. "
        f"The {rules.goal} score takes the pot."
    )
    yield (
        f"If the {rules.goal} score is shared, everybody adds another stake and plays again: the "
        "worst score goes first and the best last, with equal scores in random order."
    )


def _dice(count: int) -> str:
    return "one die" if count == 1 else f"{NUMBERS[count]} dice"


def _points(points: int) -> str:
    return "1 point" if points == 1 else f"{points:,} points"


def _a(face: int) -> str:
    return f"an {face}" if face in (8, 11, 18) else f"a {face}"


def _of_face(count: int, face: int) -> str:
    return _a(face) if count == 1 else f"{NUMBERS[count]} {face}s"


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
