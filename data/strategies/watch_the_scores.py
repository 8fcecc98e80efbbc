from _limits import limit_for

from hotdice import Turn, strategy

POINTS = (10, 35, 200)


def wants_to_bank(turn: Turn, points: tuple[int, ...], chase: int, sprint: int, lead: int) -> bool:
    total = turn.score + turn.points
    if turn.last_turn:
        if turn.to_come == 0 or total <= turn.best_rival:
            return total > turn.best_rival
    elif turn.players > 1 and total >= turn.target:
        return lead == 0 or (
            turn.dice <= len(points) and total - turn.best_rival >= lead * turn.dice
        )
    elif turn.players > 1 and max(turn.score, turn.best_rival) > turn.target - sprint:
        return False
    behind = (turn.best_rival - turn.score) * 10 / turn.target
    return turn.points >= limit_for(turn.dice, points) * max(0.1, 1 + behind * chase / 100)


def points_and_dice(
    turn: Turn,
    points: tuple[int, ...] = POINTS,
    die: int = 10,
    chase: int = 5,
    sprint: int = 0,
    lead: int = 0,
) -> float:
    banks = turn.can_bank and wants_to_bank(turn, points, chase, sprint, lead)
    return turn.points + (0 if banks else die * (turn.dice - 1))


@strategy(family="press-your-luck", rate=points_and_dice)
def watch_the_scores(
    turn: Turn, points: tuple[int, ...] = POINTS, chase: int = 5, sprint: int = 0, lead: int = 0
) -> bool:
    """Play as leave-combos, with limits `chase` percent higher for each tenth of the target that
    you are behind, and lower when ahead. Once anybody is less than `sprint` from the target, do
    not bank short of it. Past the target, bank with a lead of `lead` for each die to roll."""
    return wants_to_bank(turn, points, chase, sprint, lead)
