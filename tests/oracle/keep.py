"""Keep-and-reroll by plain recursion over every subset of every roll."""

from functools import cache

from tests.oracle.press import SETTLED, TIE, NotSettledError
from tests.oracle.scorer import roll_chances, subsets


def worth(rules, dice):
    return sum(rules.values.get(face, face) for face in dice)


def best_mean(rules, dice=None):
    """The best expected score from this many dice (by default all of them), as a Fraction."""
    return _best_mean(rules, rules.dice if dice is None else dice)


@cache
def _best_mean(rules, dice):
    if dice == 0:
        return 0
    best = max if rules.goal == "highest" else min
    rolls = roll_chances(rules.face_weights, dice)
    return sum(chance * best(keep_values(rules, roll).values()) for roll, chance in rolls.items())


def keep_values(rules, roll):
    """Each legal keep -> the expected score of the whole roll's dice, with best play after it."""
    return {
        keep: worth(rules, keep) + _best_mean(rules, len(roll) - len(keep))
        for keep in subsets(tuple(sorted(roll)))
    }


def win_shares(rules, players):
    """Each seat's chance of taking the pot in the end, when everybody plays to win."""
    shares = [1 / players] * players
    for _ in range(1000):
        before, shares = shares, round_shares(rules, shares)
        if all(abs(old - new) < SETTLED for old, new in zip(before, shares, strict=True)):
            return shares
    raise NotSettledError


def round_shares(rules, replay):
    """The seats' shares of one round, given what each seat is worth in a replay."""
    # Scores are signed here so that higher is always better.
    sign = 1 if rules.goal == "highest" else -1
    rolls = {
        dice: [
            (
                float(chance),
                sorted({(dice - len(k), sign * worth(rules, k)) for k in subsets(roll)}),
            )
            for roll, chance in roll_chances(rules.face_weights, dice).items()
        ]
        for dice in range(1, rules.dice + 1)
    }

    @cache
    def shares_after(scores):
        if len(scores) == len(replay):
            return _payout(scores, replay)
        seat = len(scores)

        @cache
        def play(dice, kept):
            """Every seat's share, followed by the roller's expected score."""
            if dice == 0:
                return (*shares_after((*scores, kept)), kept)
            mean = [0.0] * (len(replay) + 1)
            for chance, keeps in rolls[dice]:
                results = [play(left, kept + gain) for left, gain in keeps]
                best_share = max(result[seat] for result in results)
                equals = [result for result in results if result[seat] >= best_share - TIE]
                best_score = max(result[-1] for result in equals)
                chosen = next(result for result in equals if result[-1] >= best_score - TIE)
                mean = [total + chance * part for total, part in zip(mean, chosen, strict=True)]
            return mean

        return play(rules.dice, 0)[:-1]

    return list(shares_after(()))


def _payout(scores, replay):
    if scores.count(max(scores)) == 1:
        return [float(score == max(scores)) for score in scores]
    # The worst score plays first, and equal scores draw lots for the seats that they span.
    order = sorted(scores)
    return [
        sum(share for share, seated in zip(replay, order, strict=True) if seated == score)
        / scores.count(score)
        for score in scores
    ]
