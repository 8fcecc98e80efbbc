"""Who an experiment's strategies play against."""

from collections.abc import Callable, Iterable

from hotdice.errors import HotdiceError

UnsolvableReason = Callable[
    [int], str | None
]  # why the game is not solved for this many, if it is not


def opponent_for(
    game: str,
    strategies: Iterable[str],
    given: str | None,
    players: int,
    unsolvable_reason: UnsolvableReason,
) -> str:
    """Nobody in a lone turn. Refuses a solver's play where there is no solution to play."""
    opponent = ""
    if players > 1:
        opponent = given or ("optimal-points" if unsolvable_reason(players) else "optimal-win")
    for name in sorted({label.partition(":")[0] for label in (*strategies, opponent)}):
        needs = {"optimal-win": players, "duel-the-leader": 2, "near-best": 2}.get(name)
        if needs and (why := unsolvable_reason(needs) if players > 1 else "it needs a rival."):
            raise HotdiceError(f"{name} cannot play {game} with `players: {players}`: {why}")
    return opponent
