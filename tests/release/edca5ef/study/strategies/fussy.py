from hotdice import Choice, Turn, strategy


def leave_a_lone_one(choice: Choice):
    return [move for move in choice.moves if "one" not in move.combos]


@strategy(family="press-your-luck", choose=leave_a_lone_one, title="Fussy from {points}")
def fussy(turn: Turn, points: int = 3) -> bool:
    """Leave a lone 1 if anything else scores, and bank from `points`."""
    return turn.points >= points
